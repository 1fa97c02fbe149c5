package bench

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
	"flavium/app/store"
)

func (s server) reportPeak(work string) {
	peak := s.PeakMemory()
	within(work, peak.String(), "≤ 512 MiB", peak <= 512*contest.MiB)
}

func BenchmarkMemoryLongLog(b *testing.B) {
	for _, load := range []struct{ name, path string }{
		{"a result page", "/sat/results?id="}, {"a log's download", "/sat/results/log?id="}, {"a submission's JSON", "/api/v1/submissions/"},
	} {
		b.Run(load.name, func(b *testing.B) {
			s := serve(b, rig.NewFolder(b, rig.Shell("sat")))
			path := load.path + s.Judge("sat", rig.Chatty).ID
			health := slowest(func() { s.Get("/healthz").Is(http.StatusOK) })
			took := timed(func() {
				crowd(600, 600, func() {
					answer, err := s.HTTP.Get(s.URL + path)
					rig.Must(b, err)
					defer answer.Body.Close()
					_, err = io.Copy(io.Discard, answer.Body)
					rig.Must(b, err)
					rig.Equal(b, "a status", answer.StatusCode, http.StatusOK)
				})
			})()
			s.reportPeak(fmt.Sprintf("600 loads at once of %s with 2 MiB of log, in %s; `/healthz` within %s", load.name, show(took), show(health())))
		})
	}
}

func BenchmarkMemoryLargeUploads(b *testing.B) {
	s := serve(b, rig.NewFolder(b, rig.Shell("sat", "limits: {upload: 100MiB}")))
	body, contentType := rig.Multipart(rig.Padded(100 * contest.MiB))
	var taken atomic.Int64
	took := timed(func() {
		crowd(30, 30, func() {
			if s.Do(http.MethodPost, "/api/v1/contests/sat/submissions", body, "Content-Type", contentType).Status == http.StatusCreated {
				taken.Add(1)
			}
		})
	})()
	s.reportPeak(fmt.Sprintf("30 uploads of 100 MiB at once, %d taken in %s", taken.Load(), show(took)))
}

func BenchmarkMemoryUnfinishedBodies(b *testing.B) {
	s, source := serve(b, rig.NewFolder(b, rig.Shell("sat"))), rig.Padded(contest.MiB)
	for range 3000 {
		s.BeginUpload("sat", source)
	}
	s.reportPeak("3,000 unfinished bodies of 1 MiB; another is taken in " + show(timed(func() { s.Submit("sat", source) })()))
}

func BenchmarkMemoryNewLeader(b *testing.B) {
	const pages, instances = 600, 2000
	folder := rig.NewFolder(b, rig.Instances("sat"))
	for i := range instances {
		folder.Write(fmt.Sprintf("instances/%d.in", i), fmt.Sprintln(i)).Write(fmt.Sprintf("instances/%d.ans", i), fmt.Sprintln(i))
	}
	s := serve(b, folder)
	weak, leader := s.Judge("sat", "exec sed 's/^1$/wrong/'"), s.Judge("sat", "exec cat")
	// The pages are of copies of one result, since running them all would take an hour.
	secrets := s.copyResult(folder, weak, pages)
	s = serve(b, folder)
	path := s.StaffPath(leader)
	s.Staff(http.MethodPost, path+"/hide", `{"reason":"measuring"}`).Is(http.StatusOK)
	viewers := newAudience(b)
	for i := range pages {
		viewers.join(s, "/sat/results/events?id="+secrets[i], "", `"#comparison"`)
		viewers.await(1)
	}
	time.Sleep(time.Second) // the last round's pause
	took := timed(func() {
		s.Act(path + "/restore")
		viewers.await(pages)
	})()
	within("A new leader to 600 result pages, with 2,000 instances", show(took), "≤ 200 ms", took <= longestWait)
	s.reportPeak("The same: memory")
}

// copyResult stops the server, stores a submission n more times, and returns the copies' secrets.
func (s server) copyResult(folder *rig.Folder, original rig.Submission, n int) (secrets []string) {
	rig.Must(s.b, s.End(syscall.SIGTERM))
	db, err := sql.Open("sqlite3", filepath.Join(folder.Data, store.FileName))
	rig.Must(s.b, err)
	defer db.Close()
	for id := 100; id < 100+n; id++ {
		secrets = append(secrets, uuid.NewString())
		_, err := db.Exec(strings.NewReplacer("@id", fmt.Sprint(id), "@old", original.ID, "@new", secrets[len(secrets)-1]).Replace(`
			CREATE TEMP TABLE s AS SELECT * FROM submissions WHERE secret = '@old';
			CREATE TEMP TABLE j AS SELECT * FROM jobs WHERE submission_id = (SELECT id FROM s);
			INSERT INTO reports SELECT @id, instances FROM reports WHERE job_id = (SELECT id FROM j);
			UPDATE s SET id = @id, secret = '@new', pseudonym = 'Copy @id';
			UPDATE j SET id = @id, submission_id = @id;
			INSERT INTO submissions SELECT * FROM s;
			INSERT INTO jobs SELECT * FROM j;
			DROP TABLE s; DROP TABLE j`))
		rig.Must(s.b, err)
	}
	return secrets
}
