//go:build linux

package sandbox

import (
	"os/exec"
	"slices"
	"testing"
	"time"
)

const noOp = "/bin/true"

func bareSpawn(b *testing.B, program string, args ...string) time.Duration {
	start := time.Now()
	if err := exec.Command(program, args...).Run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}

// besideBareSpawns measures work, and reports it as a multiple of so many bare
// spawns. Work returns what the sandbox said that its no-op step took.
func besideBareSpawns(b *testing.B, spawns int, work func() time.Duration) {
	var bare, whole, reported []time.Duration
	for range 200 {
		bare = append(bare, bareSpawn(b, noOp))
	}
	for b.Loop() {
		start := time.Now()
		reported = append(reported, work())
		whole = append(whole, time.Since(start))
	}
	b.ReportMetric(median(whole)/1e6, "median-ms")
	b.ReportMetric(median(bare)/1e6, "bare-ms")
	b.ReportMetric(median(whole)/median(bare)/float64(spawns), "x-bare")
	b.ReportMetric((median(reported)-median(bare))/1e6, "extra-error-ms")
}

func noOpStep(work WorkMode) Step {
	return Step{Script: noOp, ShowFolder: work != Discard, Work: work, Timed: work == Discard, Limits: probeLimits()}
}

func BenchmarkInstance(b *testing.B) {
	for name, size := range map[string]int{"empty": 0, "500MB": 500e6} {
		b.Run(name, func(b *testing.B) {
			s := openWith(b, Options{}, modes())
			w := newWorkspace(b, s, WorkspaceSpec{Disk: 1 << 30, FileName: "data", FileData: make([]byte, size)})
			check := noOpStep(Empty)
			check.Args, check.Collect = []Arg{HostFile(""), HostFile(""), WorkDir("/")}, []string{"score.txt", "teammessage.txt"}
			besideBareSpawns(b, 2, func() time.Duration {
				exit := mustRun(b, w, noOpStep(Discard))
				mustRun(b, w, check)
				return exit.Wall
			})
		})
	}
}

func BenchmarkJob(b *testing.B) {
	s := openWith(b, Options{}, modes())
	besideBareSpawns(b, 2, func() time.Duration {
		w, err := s.NewWorkspace(b.Context(), WorkspaceSpec{Disk: 1 << 30, FileName: "main.c", FileData: []byte("int x;")})
		if err != nil {
			b.Fatal(err)
		}
		defer w.Close()
		mustRun(b, w, noOpStep(Keep))
		return mustRun(b, w, noOpStep(Discard)).Wall
	})
}

func BenchmarkOutput(b *testing.B) {
	w := newWorkspace(b, openWith(b, Options{}, modes()), WorkspaceSpec{})
	step := Step{Script: "/bin/sh", Args: []Arg{Literal("-c"), Literal("head -c 67108864 /dev/zero")}, Timed: true}
	b.SetBytes(64 << 20)
	for b.Loop() {
		mustRun(b, w, step)
	}
}

func BenchmarkOpen(b *testing.B) {
	for b.Loop() {
		s, err := Open(Options{})
		if err != nil {
			b.Fatal(err)
		}
		b.StopTimer()
		s.Close()
		b.StartTimer()
	}
}
