package bench

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"flavium/app/e2e/rig"
)

// loadPages asks for the contest page 50 times a second until it is stopped.
func (s server) loadPages() (stop func()) {
	done, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for ticker := time.Tick(20 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticker:
				s.Get("/sat/")
			}
		}
	}()
	return func() {
		close(done)
		<-ended
	}
}

func BenchmarkJobBesideViewers(b *testing.B) {
	newServer := func() server {
		folder := withLoad(b, rig.NewFolder(b, rig.Shell("sat", "workFolder: work")))
		seed(b, folder, course{submissions: 1000})
		return serve(b, folder)
	}
	alone, crowded := newServer(), newServer()
	crowded.keepOffTheJobsCPUs()
	crowded.viewers(5000, "")
	job := fmt.Sprint("./load work ", int(200*1000/alone.Judge("sat", "./load work 200").TimeMS)) // about a second
	took := func(s server) time.Duration { return time.Duration(s.Judge("sat", job).TimeMS * 1e6) }
	times := medians(9, func() time.Duration {
		defer crowded.loadPages()()
		return took(crowded)
	}, idle, idle, idle, func() time.Duration { return took(alone) })
	against("A CPU-bound job beside 5,000 viewers and 50 page loads a second (floor: alone)", times[0], times[4], 1.03)
}

// BenchmarkRanking uploads two programs that differ by 5%, and counts the pairs of their entries that are in the right order.
func BenchmarkRanking(b *testing.B) {
	const pairs = "Pairs 5% apart that rank rightly"
	newFolder := func(b *testing.B, timing string) *rig.Folder {
		return withLoad(b, rig.NewFolder(b, rig.Shell("sat", "workFolder: work", timing)))
	}
	b.Run("one sample", func(b *testing.B) {
		share, _, _ := serve(b, newFolder(b, "timing: {repeats: 1}")).rankPairs(false)
		rows = append(rows, row{work: pairs + ", with one sample", figure: percent(share)})
	})
	b.Run("defaults", func(b *testing.B) {
		share, took, plain := serve(b, newFolder(b, "timing: {}")).rankPairs(false)
		within(pairs+", with the defaults", percent(share), "≥ 97%", share >= 97)
		against("The machine's time for them (floor: five runs for each contender)", took, plain, 1.1)
	})
	for _, server := range []struct {
		user  string
		serve func(*testing.B, *rig.Folder) server
	}{{"root", serveAsRoot}, {"an ordinary user", serveAsUser}} {
		b.Run("neighbour/"+server.user, func(b *testing.B) {
			share, _, _ := server.serve(b, newFolder(b, "timing: {}")).rankPairs(true)
			within(pairs+" beside a busy neighbour, as "+server.user, percent(share), "≥ 97%", share >= 97)
		})
	}
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", share) }

// rankPairs also returns how long the uploads took, and what all their repeats would have without any rerun.
func (s server) rankPairs(besideNeighbour bool) (share float64, took, plain time.Duration) {
	const uploads, repeats = 40, 5
	s.keepOffTheJobsCPUs()
	gauge := s.Judge("sat", "./load work 200")
	s.Act(s.StaffPath(gauge) + "/delete")
	steps := 20 * max(int(10*200/gauge.TimeMS), 1) // about 200 ms
	s.viewers(2000, "")
	if besideNeighbour {
		s.startNeighbours()
	}
	judge := func(steps int) (result rig.Submission) {
		took += timed(func() { result = s.Judge("sat", fmt.Sprint("./load work ", steps)) })()
		once := time.Duration(result.TimeMS * 1e6)
		if plain += once; result.Runs > 1 {
			plain += (repeats - 1) * once
		}
		return result
	}
	var fast, slow []rig.Submission
	for range uploads {
		slow, fast = append(slow, judge(steps/20*21)), append(fast, judge(steps))
	}
	rank := map[string]int{}
	for _, entry := range s.Leaderboard("sat").Entries {
		rank[entry.Pseudonym] = entry.Rank
	}
	right := 0
	for i, f := range fast {
		s.b.Logf("%.1f ms in %d runs, and %.1f ms in %d", f.TimeMS, f.Runs, slow[i].TimeMS, slow[i].Runs)
		for _, s := range slow {
			if rank[f.Pseudonym] < rank[s.Pseudonym] {
				right++
			}
		}
	}
	return 100 * float64(right) / (uploads * uploads), took, plain
}

// startNeighbours puts a process on each of the jobs' CPUs that takes it for about a second, 40% of the time.
func (s server) startNeighbours() {
	var servers unix.CPUSet
	rig.Must(s.b, unix.SchedGetaffinity(s.pid(), &servers))
	for cpu := range runtime.NumCPU() {
		if servers.IsSet(cpu) {
			continue
		}
		neighbour := exec.CommandContext(s.b.Context(), program(s.b, "load"), "bursts", "600")
		neighbour.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		rig.Must(s.b, neighbour.Start())
		s.b.Cleanup(func() { _ = neighbour.Wait() }) // it is killed
		var one unix.CPUSet
		one.Set(cpu)
		rig.Must(s.b, unix.SchedSetaffinity(neighbour.Process.Pid, &one))
	}
}

func BenchmarkOutputBesideReaders(b *testing.B) {
	folder := withLoad(b, rig.NewFolder(b, rig.Shell("past", "keepUploadsUntil: 2099-01-01T00:00:00Z"), rig.Shell("sat", "workFolder: work")))
	seed(b, folder, course{submissions: 2000, students: 100})
	s := serve(b, folder)
	s.keepOffTheJobsCPUs()
	longLog := s.Judge("sat", "./load lines 2; ./load lines 2 >&2")
	took := func() time.Duration { return time.Duration(s.Judge("sat", "./load lines 23").TimeMS * 1e6) }
	times := medians(9, took, func() time.Duration {
		ctx, stop := context.WithCancel(b.Context())
		var clients, started sync.WaitGroup
		keepLoading := func(path string, headers ...string) {
			started.Add(1)
			clients.Go(func() {
				for started.Done(); ctx.Err() == nil; {
					s.Get(path, headers...).Is(http.StatusOK)
				}
			})
		}
		for range 32 {
			keepLoading(longLog.Page())
		}
		keepLoading("/api/v1/admin/contests/past/uploads.zip", "Authorization", "Bearer "+rig.Token)
		started.Wait()
		defer clients.Wait()
		defer stop()
		return took()
	})
	against("A run that prints 23 MB beside 32 clients of a large log and an export (floor: alone)", times[1], times[0], 1.1)
}
