package uploads

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

func TestInitCheckServeAndSubmitWorkInEachLanguage(t *testing.T) {
	t.Parallel()
	for language, tool := range map[string]string{"c": "gcc", "cpp": "g++", "java": "javac", "python": "python3", "rust": "rustc", "go": "go"} {
		t.Run(language, func(t *testing.T) {
			need.Program(t, tool)
			dir := filepath.Join(t.TempDir(), "my contest")
			rig.Must(t, os.Mkdir(dir, 0o755))
			command := func(args ...string) *exec.Cmd {
				command := rig.Command(t, args...)
				command.Dir = dir
				return command
			}
			run := func(args ...string) string {
				output, err := command(args...).CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", args, err, output)
				}
				return string(output)
			}
			baseline := strings.Fields(rig.Between(run("init", ".", "--language", language), "flavium submit ", "\n"))[0]
			run("check")
			server := rig.Launch(t, command("serve", "--listen", "127.0.0.1:0", "--unconfined", "--job-cpus=-1"))
			server.Get("/pairs/starter").Is(http.StatusOK)
			rig.Contains(t, run("submit", baseline, "--url", server.URL+"/pairs/"), "scored", "1 of 1")
			board := server.Leaderboard("pairs")
			rig.Equal(t, "the upload's score", board.Scores(), []float64{board.Baselines[0].Score})
		})
	}
}
