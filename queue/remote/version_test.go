package remote_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"flavium/app/e2e/rig"
)

// otherBuild returns a copy of this program with one more byte. A shell writes it,
// because a file that this process had open could stay busy in another test's child.
func otherBuild(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "flavium")
	rig.Must(t, exec.Command("sh", "-c", `cp "$0" "$1" && echo >>"$1"`, rig.Command(t).Path, path).Run())
	return path
}

func TestAWorkerOfAnotherVersionGetsNoJobs(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	s := a.Submit("c", rig.Score(1))
	other := workerCommand(t, "--nats", b.URL, "--name", "ada")
	other.Path = otherBuild(t)
	other.start()
	now := awaitCrew(t, a.Client, "staff are told", func(c crew) bool { return len(c.Broker.Ignored) > 0 })
	rig.Equal(t, "its place among the workers", now.member("ada").Name, "")
	a.SignIn()
	a.Get("/admin/workers").Is(http.StatusOK, "ada runs Flavium", "binary to it")
	rig.Equal(t, "the job's state", a.Read(s).State, "waiting")

	startWorker(t, b.URL, "ada")
	rig.Equal(t, "the verdict with the server's binary", a.Await(s).Verdict, "scored")
	rig.Equal(t, "the other version fetched the kit", rig.FilesHold(other.cache, "solution.sh"), false)
}
