package remote_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"flavium/app/e2e/rig"
	"flavium/queue/remote"
)

func TestAJobOnAWorkerIsFollowedLive(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Instances("c"))
	for i, name := range []string{"sample/1", "secret/2", "secret/3"} {
		folder.Write("instances/"+name+".in", fmt.Sprintln(i+1)).Write("instances/"+name+".ans", fmt.Sprintln(i+1))
	}
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)
	startWorker(t, b.URL, "ada")

	s := a.Submit("c", "read n; printf 'no newline on %s' $n >&2\n"+rig.Gate("$n")+"echo $n\n")
	a.AwaitThat(s, func(s rig.Submission) bool { return s.Stderr == "no newline on 1" })
	a.OpenGate("1")
	a.OpenGate("2")
	s = a.AwaitThat(s, func(s rig.Submission) bool { return len(s.Instances) == 2 })
	rig.Equal(t, "the state", s.State, "running")
	a.OpenGate("3")
	s = a.Await(s)
	rig.Equal(t, "the score", s.Score, 2)
	rig.Equal(t, "the instances", len(s.Instances), 3)
	rig.Equal(t, "what the student reads", s.Stdout+s.Stderr, "1\nno newline on 1")
	a.Staff(http.MethodGet, a.StaffPath(s), "").Is(http.StatusOK, `"worker":"ada"`, "no newline on 3")
}

func TestStoppingAJobFreesItsWorker(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := b.serve(long, rig.Shell("c"))
	startWorker(t, b.URL, "ada")
	endless := awaitOutput(a.Client, a.Submit("c", "echo begun; sleep 600"), "begun")
	next := a.Submit("c", rig.Score(1))
	rig.Equal(t, "the position behind it", next.Position, 1)

	a.Act(a.StaffPath(endless) + "/cancel")
	rig.Equal(t, "the next job", a.Await(next).Verdict, "scored")
	endless = a.Read(endless)
	rig.Equal(t, "the stopped job", endless.State+" "+endless.Stdout, "cancelled begun\n")
	rig.Equal(t, "the worker's trouble", readCrew(a.Client).member("ada").Trouble, "")
}

func TestWhatIsLargerThanAMessageArrivesAndIsErased(t *testing.T) {
	t.Parallel()
	const canary = "canary-in-the-upload"
	b := startBroker(t)
	folder := rig.NewFolder(t, rig.Shell("c", "limits: {upload: 8MiB, log: 8MiB}", "workFolder: work"))
	folder.Write("work/data", strings.Repeat("x", 3<<20))
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)
	worker := startWorker(t, b.URL, "ada")
	upload := "echo begun\n" + rig.Gate("go") + "cat solution.sh >&2; echo score $(cat data solution.sh | wc -c); exit\n" +
		strings.Repeat("# "+canary+"\n", 150_000)
	s := awaitOutput(a.Client, a.Submit("c", upload), "begun")
	if held := b.held("OBJ_flavium-job-ada"); held < uint64(len(upload)) {
		t.Errorf("the broker holds %d bytes of the running job, so the check below could not fail", held)
	}
	for _, dir := range []string{b.options.StoreDir, worker.cache} {
		rig.Equal(t, "the upload is in "+dir, rig.FilesHold(dir, canary), false)
	}

	a.OpenGate("go")
	s = a.Await(s)
	rig.Equal(t, "the bytes that the job saw", s.Score, float64(3<<20+len(upload)))
	rig.Equal(t, "its output is whole", s.Stderr == upload, true)
	if held := b.held("OBJ_flavium-job-ada") + b.held("flavium-orders"); held > 1000 {
		t.Errorf("the broker still holds %d bytes of the job", held)
	}
	rig.Equal(t, "the output is on the broker's disk", rig.FilesHold(b.options.StoreDir, canary), false)
}

// held returns the bytes in a stream.
func (b *broker) held(stream string) uint64 {
	info, err := b.server.Jsz(&server.JSzOptions{Accounts: true, Streams: true})
	rig.Must(b.t, err)
	for _, account := range info.AccountDetails {
		for _, detail := range account.Streams {
			if detail.Name == stream {
				return detail.State.Bytes
			}
		}
	}
	b.t.Fatalf("the broker has no stream %s", stream)
	return 0
}

func TestAWorkerKeepsAKitUntilTheContestChanges(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	a := serve(t, rig.NewFolder(t, rig.Shell("c", "workFolder: work")).Write("work/n", "1"), remote.Broker{URL: b.URL}, long)
	worker := startWorker(t, b.URL, "ada")
	cached := func() os.FileInfo {
		kits, err := filepath.Glob(filepath.Join(worker.cache, "*", "kits", "*"))
		if err != nil || len(kits) != 1 {
			t.Fatalf("the cache holds %q (%v), want one kit", kits, err)
		}
		info, err := os.Stat(kits[0])
		rig.Must(t, err)
		return info
	}
	const upload = "echo score $(cat n)"
	rig.Equal(t, "the first score", a.Judge("c", upload).Score, 1)
	first := cached()
	a.Judge("c", upload)
	rig.Equal(t, "when the kit was fetched", cached().ModTime(), first.ModTime())

	a.Write("work/n", "2").Configure(rig.Shell("c", "workFolder: work"))
	a.Act("/reload")
	rig.Equal(t, "the score after a reload", a.Judge("c", upload).Score, 2)
	if cached().Name() == first.Name() {
		t.Error("the old kit is still cached")
	}
}

func TestAKitThatTheBrokerHasNoRoomForHoldsUpNoOtherContest(t *testing.T) {
	t.Parallel()
	b := startBroker(t, func(o *server.Options) { o.JetStreamMaxMemory, o.JetStreamMaxStore = 1<<20, 1<<20 })
	folder := rig.NewFolder(t, rig.Shell("large", "workFolder: bulk"), rig.Shell("small")).Write("bulk/data", strings.Repeat("x", 4<<20))
	a := serve(t, folder, remote.Broker{URL: b.URL}, long)
	startWorker(t, b.URL, "ada")
	rig.Contains(t, awaitFit(t, a.Client, "ada", "unfit", "ready").Contests[0].Fault, "max_memory_store")
	rig.Equal(t, "the other contest's score", a.Judge("small", rig.Score(3)).Score, 3)
}
