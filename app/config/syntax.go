package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"flavium/app/contest"
)

const (
	maxDocument = contest.MiB
	maxKeys     = 5000
	maxDepth    = 32
	maxContests = 500
)

func readDocument(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf(`%s: %w; name the configuration with --config, or make one with "flavium init DIR"`, path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, fmt.Errorf("read the configuration: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(maxDocument)+1))
	if err != nil {
		return nil, fmt.Errorf("%w; name the configuration file itself, such as config.yaml", err)
	}
	if contest.Bytes(len(data)) > maxDocument {
		return nil, fmt.Errorf("%s is larger than %s, the limit for a configuration; check that it is the right file", path, maxDocument)
	}
	return data, nil
}

// parse returns the file's one YAML document, which is nil if the file is empty.
func parse(data []byte, report *report) (body ast.Node, ok bool) {
	lines := cleanLines(data)
	for i, line := range lines {
		if strings.ContainsAny(line, "\x00"+string(utf8.RuneError)) {
			report.fault(i+1, "this line is not UTF-8; save the file with the encoding UTF-8")
			return nil, false
		}
	}
	tokens := lexer.Tokenize(strings.Join(lines, "\n") + "\n")
	if !withinBounds(tokens, report) {
		return nil, false
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		line, cause := explainSyntax(err, lines)
		report.fault(line, "%s", cause)
		return nil, false
	}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if body != nil {
			report.fault(lineOf(doc.Body), `a second YAML document starts here; remove the "---" and list all contests under one "tenants"`)
			return nil, false
		}
		body = doc.Body
	}
	return body, true
}

// withinBounds guards the parser, whose time and memory grow with the square of a file's width and depth.
func withinBounds(tokens token.Tokens, report *report) bool {
	keys, brackets, dashes := 0, 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.MappingValueType:
			keys++
		}
		if dashes++; t.Type != token.SequenceEntryType && t.Type != token.MappingKeyType {
			dashes = 0
		}
		if keys > maxKeys || brackets+dashes > maxDepth {
			report.fault(t.Position.Line, "the file has more than %d keys or %d levels; check that it is the right file", maxKeys, maxDepth)
			return false
		}
	}
	return true
}

var indentAndKey = regexp.MustCompile(`^[ \x{a0}-]*(\w+:[ \x{a0}]*)?`)

// cleanLines undoes what editors add: a byte order mark, their kind of line end,
// trailing blanks, and the no-break spaces of text copied from a web page.
func cleanLines(data []byte) []string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(contest.DecodeText(data)), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, " \t\u00a0")
		lead := indentAndKey.FindString(line)
		lines[i] = strings.ReplaceAll(lead, "\u00a0", " ") + line[len(lead):]
	}
	return lines
}

func explainSyntax(err error, lines []string) (line int, cause string) {
	line, message := 1, err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, message = min(max(syntax.GetToken().Position.Line, 1), len(lines)), syntax.GetMessage()
	}
	for i := max(line-2, 0); i < min(line+1, len(lines)); i++ {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " "), "\t") {
			return i + 1, "this line is indented with a tab, which YAML forbids; indent with spaces"
		}
	}
	if strings.Contains(message, "escape") {
		return line, "a backslash between double quotes starts a YAML escape; put the value in 'single quotes'"
	}
	return line, fmt.Sprintf(`this is not valid YAML (%s); check the indentation, and put a value that holds ": " or starts with a sign in 'single quotes'`, message)
}

func lineOf(node ast.Node) int {
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 {
		node = mapping.Values[0].Key
	}
	return node.GetToken().Position.Line
}
