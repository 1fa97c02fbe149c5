package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flavium/app/contest"
)

const maxDocument = contest.MiB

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
	file, err := parser.ParseBytes([]byte(strings.Join(lines, "\n")+"\n"), 0, parser.AllowDuplicateMapKey())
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

// cleanLines undoes what editors add: a byte order mark, their kind of line end, and trailing blanks.
func cleanLines(data []byte) []string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // bad bytes become U+FFFD
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	lines := strings.Split(strings.ReplaceAll(string(text), "\r", "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\u00a0")
	}
	return lines
}

func explainSyntax(err error, lines []string) (line int, cause string) {
	line, message := 1, err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, message = min(max(syntax.GetToken().Position.Line, 1), len(lines)), syntax.GetMessage()
	}
	for i := max(line-2, 0); i < min(line+1, len(lines)); i++ {
		indent := strings.TrimSuffix(lines[i], strings.TrimLeft(lines[i], " \t\u00a0"))
		if strings.Contains(indent, "\t") {
			return i + 1, "this line is indented with a tab, which YAML forbids; indent with spaces"
		}
		if strings.Contains(indent, "\u00a0") {
			return i + 1, "this line is indented with no-break spaces, as text copied from a web page is; indent with plain spaces"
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
