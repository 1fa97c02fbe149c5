// Package languages holds the built-in languages, and finds their toolchains.
//
// Each is a folder under builtin, with the scripts that a lecturer's own language
// has: reset.sh, run.sh and perhaps setup.sh. What setup.sh leaves only saves time,
// so the other two work without it. Beside them, language.yaml describes the
// language, find.sh asks the toolchain where it is, and starter is the least program.
package languages

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
)

//go:embed builtin checker
var embedded embed.FS

// Language is a built-in language.
type Language struct {
	Name           string   `yaml:"-"`
	Title          string   `yaml:"title"`
	Extensions     []string `yaml:"extensions"`
	UploadFilename string   `yaml:"uploadFilename"`
	Flags          []string `yaml:"flags"`
	// Commands say how to build and start an upload at home. FLAGS stands for the flags.
	Commands []string `yaml:"commands"`
	// OutOfMemory is what a program prints on stderr when it is refused memory.
	OutOfMemory string `yaml:"outOfMemory"`
	Program     string `yaml:"program"` // the compiler or interpreter
	Package     string `yaml:"package"` // that has it in Debian
}

// All returns the built-in languages. Callers must not change them.
var All = sync.OnceValue(func() (all []Language) {
	for _, name := range []string{"c", "cpp", "java", "python", "rust", "go"} {
		language := Language{Name: name}
		if err := yaml.UnmarshalWithOptions(read("builtin", name, "language.yaml"), &language, yaml.Strict()); err != nil {
			panic(err)
		}
		all = append(all, language)
	}
	return all
})

// Names returns the names of all built-in languages.
func Names() (names []string) {
	for _, language := range All() {
		names = append(names, language.Name)
	}
	return names
}

// Named returns the language with a name or title, in any case.
func Named(name string) (Language, bool) {
	return first(func(l Language) bool { return strings.EqualFold(name, l.Name) || strings.EqualFold(name, l.Title) })
}

// OfFile returns the language that a file's extension stands for.
func OfFile(name string) (Language, bool) {
	return first(func(l Language) bool { return slices.Contains(l.Extensions, strings.ToLower(path.Ext(name))) })
}

func first(matches func(Language) bool) (Language, bool) {
	if i := slices.IndexFunc(All(), matches); i >= 0 {
		return All()[i], true
	}
	return Language{}, false
}

// Starter returns a program that reads its input and prints nothing.
func (l Language) Starter() []byte { return read("builtin", l.Name, "starter") }

// The scripts in the folders that Files and CheckerFiles describe.
const (
	SetupScript = "setup.sh"
	ResetScript = "reset.sh"
	RunScript   = "run.sh"

	CheckerSetupScript = ".setup.sh"
	CheckerRunScript   = ".check.sh"
)

// Files returns the folder that jobs get, by file name.
func (l Language) Files() map[string][]byte {
	files := map[string][]byte{"sources.sh": read("builtin", "sources.sh")}
	entries, _ := fs.ReadDir(embedded, path.Join("builtin", l.Name)) // it is embedded
	for _, entry := range entries {
		if name := entry.Name(); !slices.Contains([]string{"language.yaml", "find.sh", "starter"}, name) {
			files[name] = read("builtin", l.Name, name)
		}
	}
	return files
}

// CheckerFiles returns what makes a checker's folder build and start a source
// in the language. The names start with a dot, as none of a lecturer's files does.
func (l Language) CheckerFiles() map[string][]byte {
	files := map[string][]byte{CheckerSetupScript: read("checker", "setup.sh"), CheckerRunScript: read("checker", "check.sh")}
	for name, content := range l.Files() {
		files[".language/"+name] = content
	}
	return files
}

func read(elements ...string) []byte {
	content, err := embedded.ReadFile(path.Join(elements...))
	if err != nil {
		panic(err)
	}
	return content
}
