package bench

import (
	"fmt"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
)

const longestWait = 200 * time.Millisecond

// slowest repeats a request every 10 ms until stop is called, which returns the longest that one took.
func slowest(request func()) (stop func() time.Duration) {
	var longest time.Duration
	var probe sync.WaitGroup
	stopped := make(chan struct{})
	probe.Go(func() {
		for {
			longest = max(longest, timed(request)())
			select {
			case <-stopped:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() time.Duration {
		close(stopped)
		probe.Wait()
		return longest
	}
}

// crowd does some work n times, so many at once.
func crowd(n, atOnce int, work func()) {
	var workers sync.WaitGroup
	for worker := range atOnce {
		workers.Go(func() {
			for i := worker; i < n; i += atOnce {
				work()
			}
		})
	}
	workers.Wait()
}

// waiting starts an arena whose paused contest "bulk" holds so many uploads of 1 MiB, beside the contest "sat".
func waiting(b *testing.B, folder *rig.Folder, uploads int) server {
	folder.Configure(bulk, rig.Shell("sat", "limits: {waiting: 100000}"), rig.Shell("old"))
	s, source := serve(b, folder), rig.Padded(contest.MiB)
	s.Judge("old", rig.Score(1))
	s.Act("/contests/bulk/pause")
	crowd(uploads, 4, func() { s.Submit("bulk", source) })
	syscall.Sync()
	return s
}

var bulk = rig.Shell("bulk", "limits: {waiting: 100000}")

// housekeeping is what uploads met while some work was done, and until the database's size had settled.
type housekeeping struct {
	wait, settled time.Duration
	refused, sent int
	grew, size    contest.Bytes
}

func (s server) during(folder *rig.Folder, work func()) (h housekeeping) {
	before, start := folder.DatabaseSize(), time.Now()
	uploads := slowest(func() {
		if h.sent++; s.Upload("/api/v1/contests/sat/submissions", rig.Score(1)).Status != http.StatusCreated {
			h.refused++
		}
	})
	sizes := slowest(func() { h.grew = max(h.grew, folder.DatabaseSize()-before) })
	work()
	h.settled, h.size = time.Since(start), folder.DatabaseSize()
	for last := time.Now(); time.Since(last) < 3*time.Second; time.Sleep(100 * time.Millisecond) {
		if size := folder.DatabaseSize(); size < h.size-contest.MiB {
			last, h.settled, h.size = time.Now(), time.Since(start), size
		}
	}
	h.wait, h.size = uploads(), folder.DatabaseSize()
	sizes()
	return h
}

func (s server) purge(folder *rig.Folder) {
	folder.Configure(bulk, rig.Shell("sat", "limits: {waiting: 100000}"), rig.Shell("old", "purges: 2020-01-01T00:00:00Z"))
	s.Staff(http.MethodPost, "/reload", "")
}

func BenchmarkDiskPurgeWhenFull(b *testing.B) {
	folder := rig.NewFolder(b).OnSmallDisk(500 * contest.MiB)
	s := waiting(b, folder, 300)
	h := s.during(folder, func() { s.purge(folder) })
	within("A purge on a disk of 500 MiB that is 60% full: uploads refused", fmt.Sprintf("%d of %d", h.refused, h.sent), "0", h.refused == 0)
	within("The same: more disk at the worst moment", h.grew.String(), "≤ 16 MiB", h.grew <= 16*contest.MiB)
}

func BenchmarkDiskPurgeAndCancel(b *testing.B) {
	folder := rig.NewFolder(b)
	s := waiting(b, folder, 1900)
	h := s.during(folder, func() { s.purge(folder) })
	within("A purge beside 1,900 uploads of 1 MiB: an upload's longest wait", show(h.wait), "≤ 200 ms", h.wait <= longestWait)
	within("The same: more disk at the worst moment", h.grew.String(), "≤ 16 MiB", h.grew <= 16*contest.MiB)

	h = s.during(folder, func() { s.Act("/contests/bulk/cancel-waiting") })
	within("Cancelling those uploads: an upload's longest wait", show(h.wait), "≤ 200 ms", h.wait <= longestWait)
	backup, err := s.HTTP.Do(s.request("/api/v1/admin/backup"))
	rig.Must(b, err)
	defer backup.Body.Close()
	within(fmt.Sprintf("The same: the database after %s, and a backup", show(h.settled)),
		fmt.Sprintf("%s, %s", h.size, contest.Bytes(backup.ContentLength)), "≤ 16 MiB", h.size <= 16*contest.MiB)
}

func (s server) request(path string) *http.Request {
	request, err := http.NewRequest(http.MethodGet, s.URL+path, nil)
	rig.Must(s.b, err)
	request.Header.Set("Authorization", "Bearer "+rig.Token)
	return request
}

func BenchmarkDiskLogs(b *testing.B) {
	const jobs = 300
	folder := rig.NewFolder(b, rig.Shell("sat")).OnSmallDisk(256 * contest.MiB)
	s := serve(b, folder)
	first, taken := s.Judge("sat", rig.Chatty), 1
	for ; taken < jobs; taken++ {
		answer := s.Upload("/api/v1/contests/sat/submissions", rig.Chatty)
		if answer.Status != http.StatusCreated || !s.ends(rig.Decode[rig.Submission](answer)) {
			break
		}
	}
	size := folder.DatabaseSize()
	within(fmt.Sprintf("One sender's %d jobs with 2 MiB of log, on a disk of 256 MiB: results, and disk used", jobs),
		fmt.Sprintf("%d, %s", taken, size), "all, ≤ 64 MiB", taken == jobs && size <= 64*contest.MiB)

	worked := 0
	for _, act := range []func() rig.Answer{
		func() rig.Answer { return s.Staff(http.MethodPost, "/announcements", `{"text":"The disk is full."}`) },
		func() rig.Answer { return s.Staff(http.MethodPost, "/queue/pause", "") },
		func() rig.Answer { return s.Do(http.MethodDelete, "/api/v1/submissions/"+first.ID, "") },
	} {
		if folder.FillDisk(); act().Status < http.StatusBadRequest {
			worked++
		}
	}
	within("Announcing, pausing and deleting with no byte free", fmt.Sprintf("%d of 3 work", worked), "3", worked == 3)
}

// ends reports whether a job gets its result within a few seconds.
func (s server) ends(job rig.Submission) bool {
	for start := time.Now(); time.Since(start) < 5*time.Second; time.Sleep(10 * time.Millisecond) {
		if s.Read(job).State == "finished" {
			return true
		}
	}
	return false
}
