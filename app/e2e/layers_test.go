package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"flavium/app/e2e/rig"
)

// A package may import only from the rows below its own.
var layers = [][]string{
	{""},
	{"app/cli"},
	{"app", "app/demo", "runner/check", "app/client"},
	{"app/web"},
	{"app/api"},
	{"app/arena", "queue/remote", "runner", "components", "app/export"},
	{"queue/dispatch"},
	{"queue"},
	{"app/store"},
	{"app/scoreboard"},
	{"app/config", "app/view"},
	{"app/source", "examples"},
	{"app/contest", "app/live", "runner/sandbox", "runner/languages", "assets"},
}

// Libraries that only some packages may know.
var confined = map[string][]string{
	"github.com/gofiber/":             {"app", "app/web", "app/api"},
	"gorm.io/":                        {"app/store", "queue"},
	"github.com/nats-io/nats.go":      {"queue/remote"},
	"github.com/nats-io/nats-server/": {}, // for tests only
}

func TestImportsPointDown(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "flavium/...").Output()
	rig.Must(t, err)
	own := func(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, "flavium"), "/") }
	row := func(path string) int {
		return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, own(path)) })
	}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Fields(line)
		name := fields[0]
		if strings.HasPrefix(name, "flavium/app/e2e") {
			continue
		}
		if row(name) < 0 {
			t.Errorf("%s is in no row", name)
		}
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, "flavium/") && row(imported) <= row(name) {
				t.Errorf("%s imports %s", name, imported)
			}
			for library, users := range confined {
				if strings.HasPrefix(imported, library) && !slices.Contains(users, own(name)) {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}
