package e2e

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

// kitsOf lists all that is among a folder's kits, finished or not.
func kitsOf(t *testing.T, folder *rig.Folder) (names []string) {
	entries, err := os.ReadDir(filepath.Join(folder.Data, "kits"))
	rig.Must(t, err)
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestStoppingInAReloadLeavesNoHalfKit(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat"))
	server := folder.Serve()
	for i := range 2 {
		name := fmt.Sprint("scripts/large", i)
		rig.Must(t, os.Truncate(filepath.Join(folder.Write(name, name).Dir, name), 100<<20))
	}
	rig.Must(t, server.Command.Process.Signal(syscall.SIGHUP))
	rig.Eventually(t, "the copying has begun", func() bool {
		return len(kitsOf(t, folder)) > 1 || strings.Contains(server.Log(), "was reloaded")
	})
	rig.Must(t, server.End(syscall.SIGTERM))
	rig.Equal(t, "kits", len(kitsOf(t, folder)), 1)
	rig.Lacks(t, server.Log(), "ERROR")
}

func TestAnOldKitGoesWithItsLastJob(t *testing.T) {
	t.Parallel()
	a := rig.NewFolder(t, rig.Shell("sat", "workFolder: work")).Write("work/n", "1").Start()
	s := a.AwaitRunning(a.Submit("sat", rig.Gate("end")+"echo score $(cat n)"))
	a.Write("work/n", "2")
	a.Act("/reload")
	rig.Equal(t, "kits during the job", len(kitsOf(t, a.Folder)), 2)
	a.OpenGate("end")
	rig.Equal(t, "its score", a.Await(s).Score, 1)
	rig.Eventually(t, "the old kit is gone", func() bool { return len(kitsOf(t, a.Folder)) == 1 })
	rig.Equal(t, "the next score", a.Judge("sat", "echo score $(cat n)").Score, 2)
}

func TestARefusedReloadLeavesNoKit(t *testing.T) {
	t.Parallel()
	a := finaleFolder(t, "closes: 2090-01-01T00:00Z").Start()
	a.Judge("sat", scoring(1, "echo 1"))
	a.SetTime(time.Date(2090, 1, 2, 0, 0, 0, 0, time.UTC))
	a.Act("/contests/sat/final")
	awaitFinal(t, a)
	a.Act("/contests/sat/reveal")
	before := kitsOf(t, a.Folder)
	a.Write("config.yaml", strings.Replace(readPage(t, a.Config()), "2090-", "2091-", 1)).Write("final/2.in", "more\n")
	a.Staff(http.MethodPost, "/reload", "").Is(http.StatusConflict, "cannot apply now")
	rig.Equal(t, "kits", kitsOf(t, a.Folder), before)
}

func TestTheSamplesArchiveFollowsAReload(t *testing.T) {
	t.Parallel()
	a := rig.NewFolder(t, rig.Instances("sat")).Write("instances/sample/1.in", "first").Write("instances/sample/1.ans", "1").Start()
	input := func() string {
		packed := a.Get("/sat/samples.zip").Is(http.StatusOK).Body
		archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
		rig.Must(t, err)
		content, err := fs.ReadFile(archive, "samples/1.in")
		rig.Must(t, err)
		return string(content)
	}
	rig.Equal(t, "two downloads", input()+" "+input(), "first first")
	a.Write("instances/sample/1.in", "second")
	a.Act("/reload")
	rig.Equal(t, "after a reload", input(), "second")
}

func TestAHangupWhileStartingIsAReload(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat", "title: First"))
	first := readPage(t, folder.Config())
	edited := folder.Write("edited.yaml", strings.Replace(first, "First", "Second", 1)).Dir + "/edited.yaml"
	// The server waits in its first load until the pipe is written to.
	rig.Must(t, os.Remove(folder.Config()))
	rig.Must(t, syscall.Mkfifo(folder.Config(), 0o600))
	command := folder.ServeCommand()
	server := &rig.Process{}
	command.Stdout, command.Stderr = server, server
	rig.Must(t, command.Start())
	defer func() { rig.Must(t, errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait())) }()
	var pipe *os.File
	rig.Eventually(t, "the server reads its configuration", func() bool {
		pipe, _ = os.OpenFile(folder.Config(), os.O_WRONLY|syscall.O_NONBLOCK, 0) // it fails while nobody reads
		return pipe != nil
	})
	rig.Must(t, errors.Join(os.Rename(edited, folder.Config()), command.Process.Signal(syscall.SIGHUP)))
	_, err := pipe.WriteString(first)
	rig.Must(t, errors.Join(err, pipe.Close()))
	rig.Eventually(t, "it has reloaded", func() bool { return strings.Contains(server.Log(), "was reloaded") })
	rig.NewClient(t, "http://"+rig.Between(server.Log(), "listening on ", ". ")).Get("/sat/").Is(http.StatusOK, "Second")
}
