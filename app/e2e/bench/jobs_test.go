package bench

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

const verdictMark = `id="rank"`

// untilVerdict uploads through the form, and follows the result page's stream to the rank.
func (s server) untilVerdict(contest, source string) {
	page := s.Visitor().Upload("/"+contest+"/submit", source).Is(http.StatusSeeOther).Header.Get("Location")
	stream := s.Stream(strings.Replace(page, "/results", "/results/events", 1))
	defer stream.Close()
	stream.Until(verdictMark)
}

// idle lets the server finish what follows a job.
func idle() time.Duration {
	time.Sleep(60 * time.Millisecond)
	return 0
}

func BenchmarkUploadToVerdict(b *testing.B) {
	folder := rig.NewFolder(b, rig.Shell("sat")).Write("scripts/run.sh", noOpRun)
	s := serve(b, folder)
	bare, write, spawn := s.static("ok"), syncedWrite(b), twoSpawns(b, folder)
	times := medians(60, idle, timed(func() { s.untilVerdict("sat", "#") }), idle, timed(func() {
		bare.Visitor().Upload("/", "#")
		write()
		write()
		write()
		spawn()
	}))
	against("Upload to verdict on the stream", times[1], times[3], 4)
}

func BenchmarkFullQueue(b *testing.B) {
	const jobs = 300
	folder := rig.NewFolder(b, rig.Shell("sat")).Write("scripts/run.sh", noOpRun)
	s, spawn := serve(b, folder), twoSpawns(b, folder)
	times := medians(3, func() time.Duration {
		s.Act("/queue/pause")
		var last rig.Submission
		for range jobs {
			last = s.Submit("sat", "#")
		}
		stream := s.Stream(last.Events())
		defer stream.Close()
		return timed(func() {
			s.Act("/queue/resume")
			stream.Until(verdictMark)
		})() / jobs
	}, func() time.Duration { return medians(100, timed(spawn))[0] })
	against(fmt.Sprintf("A full queue, each job (%.0f jobs/s)", 1/times[0].Seconds()), times[0], times[1], 8)
}

func BenchmarkFurtherInstances(b *testing.B) {
	const many = 500
	checked := "checkScript: checker/check.sh"
	folder := rig.NewFolder(b, rig.Instances("many", checked), rig.Instances("one", checked, "instances: one"))
	folder.Write("scripts/run.sh", noOpRun).Write("checker/check.sh", "#!/bin/sh\nexit 42\n").Write("one/1.in", "1\n")
	for i := range many {
		folder.Write(fmt.Sprintf("instances/%d.in", i), fmt.Sprintln(i))
	}
	s := serve(b, folder)
	times := medians(3, timed(func() { s.untilVerdict("many", "#") }), timed(func() { s.untilVerdict("one", "#") }),
		func() time.Duration { return medians(100, timed(twoSpawns(b, folder)))[0] })
	against("Each further instance of 500, run and check, watched", (times[0]-times[1])/(many-1), times[2], 5)
}

func BenchmarkTimingError(b *testing.B) {
	folder := withLoad(b, rig.NewFolder(b, rig.Shell("sat", "workFolder: work"))).Write("scripts/run.sh", "#!/bin/sh\nexec ./load spin 20\n")
	s := serve(b, folder)
	s.keepOffTheJobsCPUs()
	errors := medians(60, func() time.Duration {
		result := s.Judge("sat", "#")
		return time.Duration(result.TimeMS*1e6 - result.Score)
	}, idle, func() time.Duration {
		// As in the sandbox, only the start and the wait are on the clock.
		script := filepath.Join(folder.Dir, "scripts/run.sh")
		from, to, err := os.Pipe()
		rig.Must(b, err)
		defer from.Close()
		attr := &syscall.ProcAttr{Dir: filepath.Join(folder.Dir, "work"), Files: []uintptr{0, to.Fd(), 2}}
		start := time.Now()
		pid, err := syscall.ForkExec(script, []string{script}, attr)
		rig.Must(b, err)
		_, err = syscall.Wait4(pid, nil, 0, nil)
		took := time.Since(start)
		rig.Must(b, cmp.Or(err, to.Close()))
		output, err := io.ReadAll(from)
		rig.Must(b, err)
		own, err := strconv.Atoi(rig.Between(string(output), "score ", "\n"))
		rig.Must(b, err)
		return took - time.Duration(own)
	})
	excess := errors[0] - errors[2]
	rows = append(rows, row{"Reported time minus true time", show(errors[0]), show(errors[2]), fmt.Sprintf("%+.2f ms", float64(excess)/1e6), "≤ +0.5 ms", met(excess <= 500*time.Microsecond)})
}

func BenchmarkPrintedLine(b *testing.B) {
	s := serve(b, withLoad(b, rig.NewFolder(b, rig.Shell("sat", "workFolder: work"))))
	s.Act("/queue/pause")
	stream := s.Stream(s.Submit("sat", "./load print 600").Events())
	s.Act("/queue/resume")
	var delays []time.Duration
	for line := regexp.MustCompile(`at (\d+);`); len(delays) < 600; {
		data := stream.Next().Data
		now := time.Now()
		for _, match := range line.FindAllStringSubmatch(data, -1) {
			printed, _ := strconv.ParseInt(match[1], 10, 64) // digits
			delays = append(delays, now.Sub(time.Unix(0, printed)))
		}
	}
	p99 := quantile(delays, 0.99)
	within("A printed line to its viewer, p99", show(p99), "≤ 50 ms", p99 <= 50*time.Millisecond)
}

func BenchmarkLargeJobs(b *testing.B) {
	const instances = 100
	folder := rig.NewFolder(b, rig.Shell("flood"), rig.Instances("sat", "checkScript: checker/check.sh"))
	folder.Write("checker/check.sh", "#!/bin/sh\nexit 42\n").
		Write("scripts/reset.sh", "#!/bin/sh\nif grep -q large solution.sh; then head -c 500M /dev/zero >built; fi\n")
	for i := range instances {
		folder.Write(fmt.Sprintf("instances/%d.in", i), fmt.Sprintln(i))
	}
	s := serve(b, folder)
	const flood = "yes 'a line of output that says very little' | head -c 67000000; echo; echo score 1"
	times := medians(3,
		timed(func() { s.untilVerdict("flood", flood) }),
		timed(func() { rig.Must(b, exec.Command("sh", "-c", "{ "+flood+"; } | cat >/dev/null").Run()) }),
		timed(func() { s.untilVerdict("sat", "# large") }),
		timed(func() { s.untilVerdict("sat", "#") }),
		timed(func() {
			rig.Must(b, exec.Command("sh", "-c", "f=$(mktemp -p /dev/shm); head -c 500M /dev/zero >$f; rm $f").Run())
		}))
	against("64 MiB of output, watched (floor: through a pipe)", times[0], times[1], 0)
	against("A 500 MB work directory, 100 instances (floor: an empty one, and writing 500 MB)", times[2], times[3]+times[4], 0)
}
