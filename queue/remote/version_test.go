package remote_test

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"flavium/app/e2e/rig"
)

// otherVersion returns a copy of this program that is stamped with another version.
func otherVersion(t *testing.T) (path, version string) {
	info, _ := debug.ReadBuildInfo()
	version = "v" + strings.Repeat("9", len(info.Main.Version)-1)
	program, err := os.ReadFile(rig.Command(t).Path)
	rig.Must(t, err)
	stamp := "\nmod\t" + info.Main.Path + "\t"
	// A file that this process had open for writing could stay busy in a child of another test.
	path = filepath.Join(t.TempDir(), "flavium")
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, path)
	write.Stdin = bytes.NewReader(bytes.ReplaceAll(program, []byte(stamp+info.Main.Version), []byte(stamp+version)))
	rig.Must(t, write.Run())
	return path, version
}

func TestAWorkerOfAnotherVersionGetsNoJobs(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	s := a.Submit("c", rig.Score(1))
	other := workerCommand(t, "--nats", b.URL, "--name", "ada")
	path, version := otherVersion(t)
	other.Path = path
	other.start()
	now := awaitCrew(t, a.Client, "staff are told", func(c crew) bool { return len(c.Broker.Ignored) > 0 })
	rig.Equal(t, "its place among the workers", now.member("ada").Name, "")
	a.SignIn()
	a.Get("/admin/workers").Is(http.StatusOK, "ada runs Flavium "+version, "binary to it")
	rig.Equal(t, "the job's state", a.Read(s).State, "waiting")

	startWorker(t, b.URL, "ada")
	rig.Equal(t, "the verdict with the server's binary", a.Await(s).Verdict, "scored")
	rig.Equal(t, "the other version fetched the kit", rig.FilesHold(other.cache, "solution.sh"), false)
}
