package languages

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// install makes a stand-in for a toolchain in prefix/bin, and a PATH that holds
// only a proxy for it. The proxy prints reply, with PREFIX filled in.
func install(t *testing.T, prefix, program, reply string) {
	t.Helper()
	proxies := t.TempDir()
	for _, dir := range []string{proxies, filepath.Join(prefix, "bin")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\necho '"+strings.ReplaceAll(reply, "PREFIX", prefix)+"'\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", proxies)
}

func TestAToolchainOutsideTheSystemIsMounted(t *testing.T) {
	for _, test := range []struct{ rule, language, prefix, reply, mount string }{
		{"pyenv", "python", ".pyenv/versions/3.13.1", "PREFIX\nPython 3.13.1", ".pyenv/versions/3.13.1"},
		{"SDKMAN", "java", ".sdkman/java 21", "Property settings:\n    java.home = PREFIX\n    java.version = 21", ".sdkman/java 21"},
		{"rustup", "rust", ".rustup/stable", "PREFIX", ".rustup/stable"},
		{"a gcc of one's own", "cpp", "gcc", "PREFIX/bin/../lib/gcc/x86_64-linux-gnu/15/libgcc.a", "gcc"},
		{"the rest of ~/.local stays private", "go", ".local", "PREFIX\ngo1.26", ".local/bin"},
		{"so does the rest of a home", "python", ".", "PREFIX\nPython 3.13.1", "bin"},
	} {
		t.Run(test.rule, func(t *testing.T) {
			home, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv("HOME", home)
			language, _ := Named(test.language)
			install(t, filepath.Join(home, test.prefix), language.Program, test.reply)
			if got, err := language.Find(t.Context()); err != nil || !slices.Equal(got.Mounts, []string{filepath.Join(home, test.mount)}) {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestABrokenProxyIsQuoted(t *testing.T) {
	install(t, t.TempDir(), "python3", "pyenv: version 3.99 is not installed")
	python, _ := Named("python")
	if _, err := python.Find(t.Context()); err == nil || !strings.Contains(err.Error(), "version 3.99 is not installed") {
		t.Errorf("got %v", err)
	}
}
