package examples

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"flavium/app/e2e/need"
)

// initialised returns a folder that holds a new contest, if its compiler is installed.
func initialised(t *testing.T, language string) string {
	t.Helper()
	need.Program(t, languages()[language].compiler.name)
	dir := t.TempDir()
	if _, err := WriteTemplate(t.Context(), dir, language); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTemplateChecker(t *testing.T) {
	need.Program(t, "awk")
	checker := filepath.Join(initialised(t, "c"), "checker/check.sh")
	const items = "5 10\n3 5 8 7 2\n"
	for _, tt := range []struct {
		rule, input, answer, output string
		exit                        int
		message                     string
	}{
		{"the answer's pair", items, "1 4", "1 4\n", accepted, "exactly"},
		{"another pair", items, "1 4", "5\r\n3", accepted, "exactly"},
		{"a wrong sum", items, "1 4", "1 2", rejected, "cost 8 together, not 10"},
		{"one item twice", items, "1 4", "2 2", rejected, "different"},
		{"counting from 0", items, "1 4", "0 3", rejected, "from 1 to 5"},
		{"a guess too many", items, "1 4", "1 4 2", rejected, "two positions"},
		{"giving up", items, "1 4", "none", rejected, "There is a pair"},
		{"no pair", "2 10\n5 6\n", "none\n", "none\n", accepted, "no such pair"},
		{"an item past the end is not free", "2 10\n10 6\n", "none\n", "1 3", rejected, "from 1 to 2"},
	} {
		got := runChecker(t, checker, tt.input, tt.answer, tt.output)
		if got.exit != tt.exit || !strings.Contains(got.message, tt.message) {
			t.Errorf("%s: got %+v, want exit %d and %q", tt.rule, got, tt.exit, tt.message)
		}
	}
	rejectsGarbage(t, checker, items, "1 4", "4 ")
}

// install makes a stand-in for a compiler in prefix/bin, and a PATH that holds
// only a shim for it. The shim prints reply, with PREFIX filled in.
func install(t *testing.T, prefix, name, reply string) {
	t.Helper()
	shims := t.TempDir()
	shim := "#!/bin/sh\necho '" + strings.ReplaceAll(reply, "PREFIX", prefix) + "'\n"
	for dir, f := range map[string]file{shims: {name, []byte(shim)}, prefix: {"bin/" + name, []byte("#!/bin/sh\n")}} {
		if err := writeTree(dir, []file{f}); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", shims)
}

func TestToolchainOutsideTheSystem(t *testing.T) {
	for _, tt := range []struct {
		rule, language, prefix, reply string
		mount, libraries              string // relative to the home directory
	}{
		{"pyenv", "python", ".pyenv/versions/3.13.1", "prefix PREFIX", ".pyenv/versions/3.13.1", ""},
		{"SDKMAN", "java", ".sdkman/java/21", "Property settings:\n    java.home = PREFIX\n    x = y", ".sdkman/java/21", ""},
		{"Java 8", "java", "jdk 8", "    java.home = PREFIX/jre", "jdk 8", ""},
		{"a gcc of one's own", "cpp", "gcc", "PREFIX/bin/../lib/gcc/x86_64-linux-gnu/15/libgcc.a", "gcc", "gcc/lib64"},
		{"the rest of ~/.local stays private", "python", ".local", "prefix PREFIX", ".local/bin", ""},
		{"so does the rest of a home", "python", ".", "prefix PREFIX", "bin", ""},
	} {
		t.Run(tt.rule, func(t *testing.T) {
			home, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv("HOME", home)
			lang := languages()[tt.language]
			install(t, filepath.Join(home, tt.prefix), lang.compiler.name, tt.reply)

			want := toolchain{
				Mounts: []string{filepath.Join(home, tt.mount)},
				Env:    map[string]string{"PATH": filepath.Join(home, tt.prefix, "bin") + ":" + jobPath},
			}
			if tt.libraries != "" {
				want.Env["LD_LIBRARY_PATH"] = filepath.Join(home, tt.libraries)
			}
			if got, err := findToolchain(t.Context(), lang); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v\nwant %+v", got, err, want)
			}
		})
	}
}

func TestSystemToolchainNeedsNoSettings(t *testing.T) {
	t.Setenv("PATH", jobPath)
	need.Program(t, "gcc")
	if got, err := findToolchain(t.Context(), languages()["c"]); err != nil || got.Mounts != nil || got.Env != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUnusableToolchainIsNamed(t *testing.T) {
	install(t, t.TempDir(), "python3", "pyenv: version 3.99 is not installed")
	for language, want := range map[string]string{
		"java":   "needs javac, which is not on your PATH; install it (sudo apt install default-jdk-headless)",
		"python": "version 3.99 is not installed",
	} {
		dir := filepath.Join(t.TempDir(), "new")
		if _, err := WriteTemplate(t.Context(), dir, language); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", language, err, want)
		}
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s: the folder was made all the same", language)
		}
	}
}

func TestMissingNamesWhatToInstall(t *testing.T) {
	e := Example{tools: []tool{{"sh", "dash"}, {"no-such-compiler", "one"}, {"/usr/share/no-such.jar", "two"}}}
	if got, want := e.Missing(), "no-such-compiler, no-such.jar (sudo apt install one two)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
