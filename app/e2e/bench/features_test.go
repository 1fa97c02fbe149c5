package bench

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
	"flavium/app/store"
)

// BenchmarkFeatures times everything else on a usual course, and on one ten times its size.
func BenchmarkFeatures(b *testing.B) {
	usual, large := timeFeatures(b, course{submissions: 10_000, students: 600}), timeFeatures(b, course{submissions: 100_000, students: 6000})
	for i, f := range usual.times {
		growths = append(growths, fmt.Sprintf("| %s\t| %s\t| %s\t| %.1fx\t|", f.name, show(f.took), show(large.times[i].took), float64(large.times[i].took)/float64(f.took)))
	}
	growths = append(growths, fmt.Sprintf("| The server's peak memory over all of this\t| %s\t| %s\t| %.1fx\t|", usual.peak, large.peak, float64(large.peak)/float64(usual.peak)))
}

type feature struct {
	name string
	took time.Duration
}

// tour goes through the features of one arena.
type tour struct {
	server
	folder *rig.Folder
	times  []feature
	peak   contest.Bytes
}

func (t *tour) time(name string, runs int, work func()) {
	t.times = append(t.times, feature{name, medians(runs, timed(work))[0]})
}

func (t *tour) get(name string, runs int, path string) {
	t.time(name, runs, func() { t.Get(path, "Authorization", "Bearer "+rig.Token, "Accept-Encoding", "gzip").Is(http.StatusOK) })
}

func (t *tour) act(name, path, body string) {
	t.time(name, 1, func() { t.Staff(http.MethodPost, path, body).Is(http.StatusOK) })
}

func (t *tour) command(name string, args ...string) {
	t.time(name, 1, func() {
		command := exec.Command(program(t.b, "flavium"), args...)
		command.Dir = t.b.TempDir()
		if output, err := command.CombinedOutput(); err != nil {
			t.b.Fatalf("%s: %v: %s", name, err, output)
		}
	})
}

func courseSettings(more ...string) string {
	return rig.Shell("sat", append(more, "tickets: self-service", "keepUploadsUntil: "+time.Now().Add(time.Hour).Format(time.RFC3339))...)
}

func timeFeatures(b *testing.B, size course) *tour {
	t := &tour{folder: rig.NewFolder(b, courseSettings())}
	seed(b, t.folder, size)
	t.server = serve(b, t.folder)
	t.SignIn()
	t.studentSide()
	t.staffSide()
	t.dataInAndOut(size.students)
	t.changes()
	t.peak = t.PeakMemory()
	rig.Must(b, t.End(syscall.SIGTERM))
	return t
}

func (t *tour) studentSide() {
	t.Post("/sat/ticket/new", nil).Is(http.StatusSeeOther)
	var own rig.Submission
	t.time("Upload to result, JSON", 9, func() { own = t.Await(t.SubmitForm("sat", rig.Score(50))) })
	file := filepath.Join(t.b.TempDir(), "solution.sh")
	rig.Must(t.b, os.WriteFile(file, []byte(rig.Score(50)), 0o600))
	t.command("`flavium submit`", "submit", file, "--url", t.URL+"/sat/", "--ticket", rig.Between(t.Get("/sat/").Body, `id="ticket-code">`, "<"))
	t.get("Contest page with a ticket", 9, "/sat/?page=20")
	t.get("Projector, after a change", 1, "/sat/projector")
	t.get("Result page", 9, own.Page())
	t.get("A submission, JSON", 9, "/api/v1/submissions/"+own.ID)
	t.get("A receipt", 9, "/api/v1/submissions/"+own.ID+"/receipt")
	t.get("500 rows of the leaderboard, JSON", 9, "/api/v1/contests/sat/leaderboard?limit=500")
}

func (t *tour) staffSide() {
	t.get("Contest overview with fresh charts", 1, "/admin/contests/sat")
	t.get("Dashboard", 9, "/admin")
	t.get("Metrics", 9, "/metrics")
	t.get("List of submissions", 9, "/admin/submissions?page=20")
	t.get("Search that finds nothing, page", 5, "/admin/submissions?pseudonym=nobody")
	t.get("Search by verdict that finds nothing, JSON", 5, "/api/v1/admin/submissions?verdict=time-limit")
	t.get("One submission with its logs", 9, "/admin/submissions/5000")
	t.get("True leaderboard", 9, "/admin/contests/sat/results")
	number := 5000
	for _, action := range []string{"hide", "delete"} {
		t.time("To "+action+" a submission", 9, func() {
			number++
			t.Staff(http.MethodPost, fmt.Sprintf("/submissions/%d/%s", number, action), `{"reason":"measuring"}`).Is(http.StatusOK)
		})
	}
	t.act("Issue 600 tickets", "/contests/sat/tickets", `{"count":600}`)
}

func (t *tour) dataInAndOut(students int) {
	const admin = "/api/v1/admin/contests/sat/"
	t.get("Export as CSV", 3, admin+"export.csv")
	t.get("Export as JSON", 3, admin+"export.json")
	t.get("Static archive", 3, admin+"leaderboard.html")
	t.get("Kept uploads as ZIP", 1, admin+"uploads.zip")

	db, err := store.Open(t.b.Context(), t.folder.Data)
	rig.Must(t.b, err)
	var secrets []string
	rig.Must(t.b, errors.Join(db.Read().Table("submissions").Limit(students).Pluck("secret", &secrets).Error, db.Close()))
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for i, secret := range secrets {
		if receipt := t.Get("/api/v1/submissions/" + secret + "/receipt"); receipt.Status == http.StatusOK {
			file, err := archive.Create(fmt.Sprintf("student %d/receipt.txt", i))
			rig.Must(t.b, err)
			_, err = io.WriteString(file, receipt.Body)
			rig.Must(t.b, err)
		}
	}
	files := t.b.TempDir()
	rig.Must(t.b, errors.Join(archive.Close(), os.WriteFile(files+"/hand-ins.zip", zipped.Bytes(), 0o600)))
	body, contentType := rig.Multipart(zipped.String())
	t.time("Check every student's receipt, JSON call", 3, func() {
		t.Do(http.MethodPost, admin+"receipts", body, "Content-Type", contentType, "Authorization", "Bearer "+rig.Token).Is(http.StatusOK, "valid")
	})

	t.command("`flavium receipts`", "receipts", files+"/hand-ins.zip", "--data", t.folder.Data)
	t.command("`flavium backup`", "backup", files+"/backup.db", "--data", t.folder.Data)
	t.command("`flavium restore`", "restore", files+"/backup.db", "--data", files+"/restored")
	rig.Must(t.b, os.RemoveAll(files))
}

func (t *tour) changes() {
	t.act("Freeze", "/contests/sat/freeze", "")
	t.Act("/contests/sat/close")
	t.act("Start a reveal", "/contests/sat/reveal", "")
	t.time("A step of it, until the projector has it", 9, func() {
		t.Act("/contests/sat/reveal/next")
		t.Get("/sat/projector").Is(http.StatusOK)
	})
	t.Act("/contests/sat/reveal/end")
	t.Act("/contests/sat/open")
	t.act("Unfreeze", "/contests/sat/unfreeze", "")
	t.folder.Configure(courseSettings("limits: {runTime: 4m}"))
	t.act("Reload with a new revision", "/reload", "")
	t.act("Keep the older results", "/contests/sat/outdated/keep", "")
	t.act("Queue a rejudge of all", "/contests/sat/rejudge", "")
	t.time("Upload to result during it", 9, func() { t.Await(t.SubmitForm("sat", rig.Score(50))) })
	t.get("Its old and new results", 5, "/admin/contests/sat/results")
	t.act("Discard it", "/contests/sat/rejudge/discard", "")
	t.folder.Configure(rig.Shell("sat", "purges: 2020-01-01T00:00:00Z"))
	t.act("Purge", "/reload", "")
}
