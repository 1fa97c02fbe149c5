package remote_test

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
	"flavium/app/source"
	"flavium/queue/remote"
)

func TestAWorkerWithoutACompilerGetsNoJobInItsLanguage(t *testing.T) {
	t.Parallel()
	gcc := need.Program(t, "gcc")
	need.Program(t, "python3")
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Plain("c", "languages: [c, python]", `regexScore: 'score (\d)'`, "baselines: [{name: Naive, file: solutions/naive.py}]"))
	a := serveAndWork(folder.Write("solutions/naive.py", "print('score 1')"), remote.Broker{URL: b.URL}, long)
	rig.Eventually(t, "the baseline stands", func() bool { return len(a.Leaderboard("c").Baselines) == 1 })
	a.Act("/workers/server/drain")
	path := t.TempDir()
	rig.Must(t, os.Symlink(gcc, filepath.Join(path, "gcc")))
	worker := workerCommand(t, "--nats", b.URL, "--name", "ada")
	worker.Env = append(worker.Env, "PATH="+path)
	worker.start()

	held := a.SubmitFiles("c", "a.py", "print('score 2')")
	inC := a.JudgeFiles("c", "a.c", "#include <stdio.h>\nint main(void) { puts(\"score 3\"); }")
	rig.Equal(t, "a later job in C", inC.Score, 3)
	rig.Equal(t, "the job in Python", a.Read(held).State, "waiting")
	a.SignIn()
	a.Get("/admin").Is(http.StatusOK, "No worker takes the waiting jobs", "sudo apt install python3")

	startWorker(t, b.URL, "bob")
	held = a.Await(held)
	rig.Equal(t, "its score", held.Score, 2)
	rig.Equal(t, "the workers", []string{workerOf(a.Client, inC), workerOf(a.Client, held)}, []string{"ada", "bob"})
}

func TestAProjectRunsOnAWorkerAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Plain("c", "submission: project", "resetScript: scripts/reset.sh", "runScript: scripts/run.sh", `regexScore: 'score (\d)'`))
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)
	name, noise := rand.Text(), make([]byte, 200<<10) // neither is changed by packing
	rand.Read(noise)
	project := source.Pack([]source.File{
		{Name: "sheet/solution.sh", Content: []byte(". lib/*.sh")}, {Name: "sheet/lib/" + name + ".sh", Content: []byte("echo score 4")}, {Name: "sheet/noise", Content: noise},
	})
	traces := func(dir string) bool {
		return rig.FilesHold(dir, name) || rig.FilesHold(dir, string(noise[5000:5040])) || rig.FilesHold(dir, string(noise[9000:9040]))
	}
	s := a.SubmitFiles("c", "sheet.zip", string(project))
	rig.Equal(t, "it is stored while it waits", traces(a.Data), true)

	worker := startWorker(t, b.URL, "ada")
	rig.Equal(t, "the score", a.Await(s).Score, 4)
	rig.Eventually(t, "it is erased", func() bool { return !traces(a.Data) && !traces(worker.cache) && !traces(b.options.StoreDir) })
}
