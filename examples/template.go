package examples

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"
	"time"

	"flavium/runner/languages"
)

// templates has a folder for each kind of new contest, which is written out with each NAME.tmpl
// filled in. Beside them, sources has a starter and a baseline of the exact kind in each language.
//
//go:embed template
var templates embed.FS

// Kind is a kind of new contest.
type Kind string

// The kinds.
const (
	Exact   Kind = "exact"   // a program is right or wrong on each instance
	Predict Kind = "predict" // a file of predictions is scored by its error
)

// Template is a new contest. A NAME.tmpl can refer to all of it.
type Template struct {
	ID        string
	Baseline  string // the file of the first
	Languages []TemplateLanguage
	NextYear  string
}

// TemplateLanguage is a language of a new contest, with its files.
type TemplateLanguage struct {
	languages.Language
	StarterFile, BaselineFile string
}

// WriteTemplate writes a small working contest into dir. Without languages, an exact one is in C.
// It writes nothing if a toolchain is missing or one of the files exists.
func WriteTemplate(ctx context.Context, dir string, kind Kind, languageNames []string) (Template, error) {
	files, err := readTree(templates, path.Join("template", string(kind)))
	if err != nil {
		return Template{}, err
	}
	t := Template{NextYear: time.Now().UTC().AddDate(1, 0, 0).Format(time.DateOnly) + "T00:00:00Z"}
	switch {
	case kind == Predict && len(languageNames) > 0:
		return t, fmt.Errorf("a %s contest runs no program; leave out --language", kind)
	case kind == Predict:
		t.ID, t.Baseline = "rent", "solutions/mean.csv"
		_, err = installed(ctx, "python") // for its checker
	default:
		if len(languageNames) == 0 {
			languageNames = []string{"c"}
		}
		var sources []file
		if sources, err = t.addLanguages(ctx, languageNames); err == nil {
			t.ID, t.Baseline, files = "pairs", t.Languages[0].BaselineFile, append(files, sources...)
		}
	}
	for i := 0; i < len(files) && err == nil; i++ {
		files[i], err = t.fillIn(files[i])
	}
	if err != nil {
		return t, err
	}
	return t, writeTree(dir, files)
}

func installed(ctx context.Context, name string) (languages.Language, error) {
	language, known := languages.Named(name)
	if !known {
		return language, fmt.Errorf("%q is no built-in language; choose from %s", name, strings.Join(languages.Names(), ", "))
	}
	_, err := language.Find(ctx)
	return language, err
}

// addLanguages returns their starters and baselines.
func (t *Template) addLanguages(ctx context.Context, names []string) (files []file, _ error) {
	for _, name := range names {
		language, err := installed(ctx, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(t.Languages, func(l TemplateLanguage) bool { return l.Name == language.Name }) {
			continue
		}
		added := TemplateLanguage{language, "starter/" + language.UploadFilename, "solutions/Baseline" + language.Extensions[0]}
		t.Languages = append(t.Languages, added)
		for source, target := range map[string]string{"starter": added.StarterFile, "baseline": added.BaselineFile} {
			content, err := templates.ReadFile(path.Join("template/sources", language.Name, source))
			if err != nil {
				return nil, err
			}
			files = append(files, file{target, content})
		}
	}
	return files, nil
}

// fillIn turns NAME.tmpl into NAME, and returns other files as they are.
func (t *Template) fillIn(f file) (file, error) {
	name, isTemplate := strings.CutSuffix(f.name, ".tmpl")
	if !isTemplate {
		return f, nil
	}
	parsed, err := template.New(name).Parse(string(f.content))
	if err != nil {
		return file{}, err
	}
	var content bytes.Buffer
	err = parsed.Execute(&content, t)
	return file{name, content.Bytes()}, err
}
