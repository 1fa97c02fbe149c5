package e2e

import (
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"flavium/app"
	"flavium/app/contest"
	"flavium/app/e2e/rig"
)

const uploadCall = "/api/v1/contests/sat/submissions"

func awaitRoom(t *testing.T, folder *rig.Folder, most contest.Bytes) {
	t.Helper()
	rig.Eventually(t, "the database takes no more than "+most.String(), func() bool { return folder.DatabaseSize() <= most })
}

func TestAPurgeNeedsNoRoomOfItsOwn(t *testing.T) {
	t.Parallel()
	purges := time.Now().Add(time.Hour).Format(time.RFC3339)
	a := rig.NewFolder(t, rig.Shell("old", "keepUploadsUntil: "+purges, "purges: "+purges), rig.Shell("kept"), rig.Shell("sat")).
		OnSmallDisk(200 * contest.MiB).Start()
	a.Act("/contests/kept/pause")
	for range 100 {
		a.Submit("kept", rig.Padded(contest.MiB))
	}
	var old rig.Submission
	for range 20 {
		old = a.Judge("old", "# old-canary\n"+rig.Padded(contest.MiB/2))
	}
	rig.Equal(t, "the upload is stored", rig.FilesHold(a.Data, "old-canary"), true)

	a.Advance(2 * time.Hour)
	rig.Eventually(t, "the purge is through", func() bool {
		rig.Equal(t, "a result meanwhile", a.Judge("sat", rig.Score(2)).Score, 2)
		return !rig.FilesHold(a.Data, "old-canary") && !rig.FilesHold(a.Data, old.ID)
	})
	awaitRoom(t, a.Folder, 106*contest.MiB)
	a.Restart()
	rig.Equal(t, "the purged contest's results", a.Leaderboard("old").Total, 20)
}

func TestCancellingGivesTheRoomBack(t *testing.T) {
	t.Parallel()
	folder, elsewhere := rig.NewFolder(t, rig.Shell("sat")), t.TempDir()
	command := folder.ServeCommand()
	command.Env = append(command.Env, "SQLITE_TMPDIR="+elsewhere)
	untouched, err := os.Stat(elsewhere)
	rig.Must(t, err)
	server := rig.Launch(t, command)
	server.Act("/queue/pause")
	for range 60 {
		server.Submit("sat", rig.Padded(contest.MiB))
	}
	if size := folder.DatabaseSize(); size < 60*contest.MiB {
		t.Fatalf("the uploads take only %s", size)
	}
	server.Act("/contests/sat/cancel-waiting").Is(http.StatusOK, "60")
	if size := contest.Bytes(len(server.Staff(http.MethodGet, "/backup", "").Is(http.StatusOK).Body)); size > contest.MiB {
		t.Errorf("a backup just afterwards has %s", size)
	}
	awaitRoom(t, folder, 2*contest.MiB)
	now, err := os.Stat(elsewhere)
	rig.Must(t, err)
	rig.Equal(t, "when SQLite's temporary folder last changed", now.ModTime(), untouched.ModTime())
}

func TestStaffAndStudentsCanStillActOnAFullDisk(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat")).OnSmallDisk(64 * contest.MiB)
	server := folder.Serve()
	chatty := server.Judge("sat", "echo printed-canary;"+rig.Chatty)
	server.Act("/queue/pause")
	waiting := 0
	for server.Upload(uploadCall, rig.Padded(contest.MiB)).Status == http.StatusCreated {
		waiting++
	}
	for _, restart := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		_ = server.End(restart) // SIGKILL is its error
		folder.FillDisk()
		server = folder.Serve()
	}
	folder.FillDisk()
	for _, source := range []string{rig.Score(1), rig.Padded(contest.MiB)} {
		server.Upload(uploadCall, source).Is(http.StatusInsufficientStorage, "disk is full", "not stored")
	}
	server.SignIn()
	server.Staff(http.MethodPost, "/announcements", `{"text":"The disk is full."}`).Is(http.StatusOK)
	server.Act("/contests/sat/pause")
	server.Do(http.MethodDelete, "/api/v1/submissions/"+chatty.ID, "").Is(http.StatusNoContent)
	rig.Eventually(t, "the log is erased", func() bool { return !rig.FilesHold(folder.Data, "printed-canary") })
	server.Act("/contests/sat/cancel-waiting").Is(http.StatusOK, fmt.Sprint(waiting))
	rig.Eventually(t, "uploads are taken again", func() bool {
		return server.Upload(uploadCall, rig.Padded(contest.MiB)).Status == http.StatusCreated
	})
}

func TestAQueueThatFilledTheDiskIsWorkedOff(t *testing.T) {
	t.Parallel()
	a := rig.NewFolder(t, rig.Shell("sat")).OnSmallDisk(40 * contest.MiB).Start()
	a.Act("/queue/pause")
	var taken []rig.Submission
	for _, source := range []string{rig.Padded(contest.MiB), rig.Padded(64 * contest.KiB)} {
		for answer := a.Upload(uploadCall, source); answer.Status == http.StatusCreated; answer = a.Upload(uploadCall, source) {
			taken = append(taken, rig.Decode[rig.Submission](answer))
		}
	}
	a.Act("/queue/resume")
	for _, s := range taken {
		rig.Equal(t, "a score", a.Await(s).Score, 1)
	}
	awaitRoom(t, a.Folder, 2*contest.MiB)
}

func TestAResultWaitsForRoomAndServiceResumes(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat")).OnSmallDisk(40 * contest.MiB)
	server := folder.Serve()
	running := server.AwaitRunning(server.Submit("sat", rig.Gate("full")+rig.Score(1)))
	var ballast []func()
	for range 4 { // another program takes whatever the reserve lets go
		ballast = append(ballast, folder.FillDisk())
		server.Staff(http.MethodPost, "/announcements", `{"text":"The disk is full."}`)
	}
	folder.OpenGate("full")
	rig.Eventually(t, "the result cannot be stored", func() bool { return strings.Contains(server.Log(), "keeps trying") })
	server.Get("/sat/").Is(http.StatusOK)

	for _, free := range ballast {
		free()
	}
	rig.Equal(t, "the result that had to wait", server.Await(running).Score, 1)
	server.Judge("sat", rig.Score(2))
	rig.Must(t, server.End(syscall.SIGTERM))
	rig.Equal(t, "the leaderboard", folder.Serve().Leaderboard("sat").Scores(), []float64{2, 1})
}

func TestAHeavySendersLogsAreCutFirst(t *testing.T) {
	t.Parallel()
	const budget, note = 8 * contest.MiB, "was cut shorter"
	a := rig.NewFolder(t, rig.Shell("sat")).Start(func(o *app.Options) {
		o.LogBudget, o.Site.TrustedProxies = budget, []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
	from := func(address, source string) rig.Submission {
		body, contentType := rig.Multipart(source)
		return a.Await(rig.Decode[rig.Submission](a.Do(http.MethodPost, uploadCall, body, "Content-Type", contentType, "X-Forwarded-For", address)))
	}
	ordinary := "seq 12000\n" + rig.Score(1) // 60 KB
	first := from("192.0.2.1", ordinary)
	var heavy rig.Submission
	for range 60 {
		heavy = from("192.0.2.1", "seq 30000\n"+rig.Score(1))
		rig.Equal(t, "the heavy sender's score", heavy.Score, 1)
	}
	if size := len(heavy.Stdout); size > 9000 || !strings.HasPrefix(heavy.Stdout, "1\n2\n") || !strings.HasSuffix(heavy.Stdout, "30000\nscore 1\n") {
		t.Errorf("the heavy sender's last log has %d bytes: %.100q", size, heavy.Stdout)
	}
	a.Get(heavy.Page()).Is(http.StatusOK, note)
	a.Stream(heavy.Events()).Until(note)
	rig.Equal(t, "what was stored before", a.Read(first).Stdout, first.Stdout)
	awaitRoom(t, a.Folder, budget/2)

	// Two addresses share a count once in some thousand times, so one of two others is asked to be whole.
	other := from("192.0.2.2", ordinary)
	if other.Stdout != first.Stdout {
		other = from("192.0.2.3", ordinary)
	}
	rig.Equal(t, "the size of another sender's log", len(other.Stdout), len(first.Stdout))
	rig.Lacks(t, a.Get(other.Page()).Body+first.Stdout, note, "[... output left out")
}

func TestLogsNeverFillTheDisk(t *testing.T) {
	t.Parallel()
	a := rig.NewFolder(t, rig.Shell("sat")).OnSmallDisk(40 * contest.MiB).Start()
	for range 30 { // 60 MiB of logs
		rig.Equal(t, "a score", a.Judge("sat", rig.Chatty).Score, 1)
	}
	awaitRoom(t, a.Folder, 8*contest.MiB)
	a.SignIn()
	rig.Lacks(t, a.Get("/admin").Body, "of their budget")
	a.FillDisk()
	a.Get("/admin").Is(http.StatusOK, "of their budget")
}

func TestALogIsNotCutForWhatHiddenInstancesPrint(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat"))
	folder.Write("instances/sample/a.in", "1500").Write("instances/sample/a.ans", "")
	for i := range 10 {
		folder.Write(fmt.Sprintf("instances/secret/%d.in", i), "10000").Write(fmt.Sprintf("instances/secret/%d.ans", i), "")
	}
	a := folder.Start(func(o *app.Options) { o.LogBudget = 64 * contest.KiB })
	s := a.Judge("sat", "seq $(cat) >&2")
	rig.Equal(t, "the sample's lines", strings.Count(s.Stderr, "\n"), 1500)
	rig.Lacks(t, a.Get(s.Page()).Body, "was cut shorter")
	a.Staff(http.MethodGet, a.StaffPath(s), "").Is(http.StatusOK, "output left out")
}
