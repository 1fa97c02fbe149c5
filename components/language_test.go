package components

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// formatArgument says which argument of a function is a key of the translations.
var formatArgument = map[string]int{"t": 1, "Say": 0, "Refuse": 1}

// sourceFormats returns the literal formats in the program's source.
func sourceFormats(test *testing.T) map[string]bool {
	formats := map[string]bool{}
	note := func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return true
		}
		name, _ := call.Fun.(*ast.Ident)
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			name = method.Sel
		}
		if name == nil {
			return true
		}
		if i, translated := formatArgument[name.Name]; translated && i < len(call.Args) {
			if literal, ok := call.Args[i].(*ast.BasicLit); ok {
				format, _ := strconv.Unquote(literal.Value) // the parser has checked it
				formats[format] = true
			} else if _, joined := call.Args[i].(*ast.BinaryExpr); joined {
				test.Errorf("a format of %s is put together; write it as one literal: %v", name.Name, call.Args[i])
			}
		}
		return true
	}
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, note)
		}
		return err
	})
	if err != nil {
		test.Fatal(err)
	}
	return formats
}

func TestEverySentenceHasItsGerman(test *testing.T) {
	verbs := regexp.MustCompile(`%[.\d]*[a-z%]`)
	formats := sourceFormats(test)
	for format := range formats {
		translated, ok := german[format]
		if !ok {
			test.Errorf("missing: %q: \"\",", format)
		} else if !slices.Equal(verbs.FindAllString(format, -1), verbs.FindAllString(translated, -1)) {
			test.Errorf("%q has other values than %q", translated, format)
		}
	}
	for format := range german {
		if !formats[format] {
			test.Errorf("unused: %q", format)
		}
	}
}

func TestTheLanguageFollowsTheBrowser(test *testing.T) {
	for accepted, want := range map[string]Language{
		"de-DE,de;q=0.9,en;q=0.8": German, "de-CH": German, "fr,de;q=0.8,en;q=0.5": German, "en-GB,de;q=0.5": English, "ja": English, ";;;": English,
	} {
		if got := MatchLanguage(accepted); got != want {
			test.Errorf("%q: got %s, want %s", accepted, got, want)
		}
	}
}
