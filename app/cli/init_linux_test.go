package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/e2e/need"
)

func runInit(t *testing.T, args ...string) (code int, printed string) {
	t.Helper()
	need.Program(t, "gcc")
	var out strings.Builder
	code = Run(t.Context(), append([]string{"init"}, args...), &out, &out)
	return code, out.String()
}

func TestInitPrintsTheNextCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	code, printed := runInit(t, "Ada's course/week 1")
	for _, want := range []string{`cd 'Ada'\''s course/week 1'`, "flavium check", "flavium serve", "flavium submit solutions/Baseline.c"} {
		if code != 0 || !strings.Contains(printed, want) {
			t.Errorf("exit %d, want 0 and %q in:\n%s", code, want, printed)
		}
	}
	if _, err := os.Stat("Ada's course/week 1/solutions/Baseline.c"); err != nil {
		t.Error(err)
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	for _, name := range []string{"config.yaml", "solutions/Baseline.c", "starter"} {
		dir := t.TempDir()
		mine := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(mine), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(mine, []byte("mine"), 0o644); err != nil {
			t.Fatal(err)
		}
		if code, printed := runInit(t, dir); code != 1 || !strings.Contains(printed, mine) {
			t.Errorf("%s: exit %d, want 1 and its name in: %s", name, code, printed)
		}
		content, _ := os.ReadFile(mine)
		entries, _ := os.ReadDir(dir)
		if string(content) != "mine" || len(entries) != 1 {
			t.Errorf("%s: it holds %q, and the folder %v", name, content, entries)
		}
	}
}
