package examples

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"path"
	"strings"
	"text/template"
)

// templates holds the new contest: shared/ as it is written out, with each
// NAME.tmpl filled in, and in sources/ a starter file and a baseline for each language.
//
//go:embed template
var templates embed.FS

// TemplateID is the id of the contest that [WriteTemplate] writes.
const TemplateID = "pairs"

// language is what differs between the new contests.
type language struct {
	Title, Upload string
	Reset, Run    string // shell commands
	compiler      tool
	probe         probe
}

// Extension is that of the language's source files, with its dot.
func (l language) Extension() string { return path.Ext(l.Upload) }

func languages() map[string]language {
	return map[string]language{
		"c": {
			Title: "C", Upload: "solution.c",
			Reset: "gcc -O2 -Wall -o solution solution.c -lm", Run: "./solution",
			compiler: tool{"gcc", "gcc"}, probe: gccProbe(),
		},
		"cpp": {
			Title: "C++", Upload: "solution.cpp",
			Reset: "g++ -O2 -Wall -o solution solution.cpp", Run: "./solution",
			compiler: tool{"g++", "g++"}, probe: gccProbe(),
		},
		"java": {
			Title: "Java", Upload: "Main.java",
			Reset:    "javac -J-Xmx512m -J-XX:+UseSerialGC -encoding UTF-8 Main.java",
			Run:      "java -Xmx768m -Xss64m -XX:+UseSerialGC Main # keep -Xmx below limits.memory",
			compiler: tool{"javac", "default-jdk-headless"}, probe: javaProbe(),
		},
		"python": {
			Title: "Python", Upload: "solution.py",
			Reset: "python3 -m py_compile solution.py", Run: "python3 solution.py",
			compiler: tool{"python3", "python3"}, probe: pythonProbe(),
		},
	}
}

// WriteTemplate writes a small working contest into dir, set up for the toolchain
// that the caller's PATH holds for the language, and returns the baseline's file.
// It writes nothing if that toolchain is missing or one of the files exists.
func WriteTemplate(ctx context.Context, dir, languageName string) (baseline string, err error) {
	lang, ok := languages()[languageName]
	if !ok {
		return "", fmt.Errorf("there is no template for %q; choose java, c, cpp or python", languageName)
	}
	tools, err := findToolchain(ctx, lang)
	if err != nil {
		return "", err
	}
	files, err := readTree(templates, "template/shared")
	if err != nil {
		return "", err
	}
	for i, f := range files {
		if files[i], err = fillIn(f, settings{lang, tools, TemplateID}); err != nil {
			return "", err
		}
	}
	baseline = "solutions/Baseline" + lang.Extension()
	for source, name := range map[string]string{"Starter": "starter/" + lang.Upload, "Baseline": baseline} {
		content, err := templates.ReadFile("template/sources/" + source + lang.Extension())
		if err != nil {
			return "", err
		}
		files = append(files, file{name, content})
	}
	return baseline, writeTree(dir, files)
}

// settings is what a NAME.tmpl can refer to.
type settings struct {
	language
	toolchain
	ID string
}

// fillIn turns NAME.tmpl into NAME, and returns other files as they are.
func fillIn(f file, s settings) (file, error) {
	name, isTemplate := strings.CutSuffix(f.name, ".tmpl")
	if !isTemplate {
		return f, nil
	}
	parsed, err := template.New(name).Parse(string(f.content))
	if err != nil {
		return file{}, err
	}
	var content bytes.Buffer
	err = parsed.Execute(&content, s)
	return file{name, content.Bytes()}, err
}
