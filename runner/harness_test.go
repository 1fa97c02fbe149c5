//go:build linux

package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

// box is shared because opening a sandbox probes the host.
var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	var err error
	if box, err = sandbox.Open(sandbox.Options{CPUs: -1}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	box.Close()
	os.Exit(code)
}

// stage is a contest whose uploads are shell scripts.
type stage struct {
	t   testing.TB
	kit *contest.Kit
	job contest.Job
}

// classic returns a contest that takes its score from a line "score: N".
func classic(t testing.TB) *stage {
	s := &stage{t: t, kit: &contest.Kit{
		Dir:        t.TempDir(),
		Languages:  []contest.Language{{UploadFilename: "upload.sh"}},
		RegexScore: `score: (\S+)`,
		Order:      contest.Highest,
		Limits: contest.Limits{
			ResetTime: time.Minute, RunTime: time.Minute, JobTime: 10 * time.Minute, CheckTime: time.Minute,
			Memory: contest.GiB, Processes: 256, Disk: 64 * contest.MiB, Output: 64 * contest.MiB, Log: contest.MiB,
		},
	}}
	s.kit.Languages[0].ResetScript = s.script("reset/reset.sh", "")
	s.kit.Languages[0].RunScript = s.script("run/run.sh", `exec sh "$1/upload.sh"`)
	return s
}

// echo returns a contest in which the answer to each instance is its input.
// A name that starts with "sample" makes a sample.
func echo(t testing.TB, names ...string) *stage {
	s := classic(t)
	s.kit.RegexScore = ""
	s.kit.Instances = s.instances(names...)
	return s
}

func (s *stage) instances(names ...string) []contest.Instance {
	var instances []contest.Instance
	for _, name := range names {
		text := "text-of-" + name + "\n"
		instances = append(instances, contest.Instance{
			Name:   name,
			Input:  s.file("instances/"+name+".in", text),
			Answer: s.file("instances/"+name+".ans", text),
			Sample: strings.HasPrefix(name, "sample"),
		})
	}
	return instances
}

func (s *stage) file(name, text string) string {
	s.t.Helper()
	path := filepath.Join(s.kit.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		s.t.Fatal(err)
	}
	return name
}

func (s *stage) script(name, body string) string { return s.file(name, "#!/bin/sh\n"+body+"\n") }

func (s *stage) reset(body string) *stage {
	s.script(s.kit.Languages[0].ResetScript, body)
	return s
}

func (s *stage) checker(body string) *stage {
	s.kit.RegexScore, s.kit.CheckScript = "", s.script("check/check.sh", body)
	return s
}

// evaluated is a result with what could be watched.
type evaluated struct {
	contest.Result
	t        testing.TB
	progress *contest.Progress
	steps    []contest.Step
}

func (s *stage) upload(source string) evaluated {
	s.t.Helper()
	job := s.job
	job.Kit, job.Upload = s.kit, []byte(source)
	e := evaluated{t: s.t}
	changes := make(chan contest.Step)
	e.progress = contest.NewProgress(s.kit.Limits.Log, func() {
		step, _ := e.progress.Now()
		changes <- step
	})
	var err error
	go func() {
		e.Result, err = New(box).Evaluate(s.t.Context(), job, e.progress)
		close(changes)
	}()
	for step := range changes {
		if len(e.steps) == 0 || e.steps[len(e.steps)-1] != step {
			e.steps = append(e.steps, step)
		}
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return e
}

// is checks the verdict, and that the student's message has all the parts.
func (e evaluated) is(verdict contest.Verdict, parts ...string) evaluated {
	e.t.Helper()
	if e.Verdict != verdict {
		e.t.Fatalf("verdict %s, want %s\nmessage: %s\ncause: %s\nlog: %.2000s\nstaff: %.2000s",
			e.Verdict, verdict, e.Message, e.Cause, text(e.progress.Log), text(e.progress.StaffLog))
	}
	contains(e.t, e.Message.String(), parts...)
	return e
}

func (e evaluated) scores(score float64) evaluated {
	e.t.Helper()
	if e.is(contest.Scored); e.Score != score {
		e.t.Errorf("score %v, want %v", e.Score, score)
	}
	return e
}

func (e evaluated) stream(stream contest.Stream) string {
	return string(contest.StreamText(e.progress.Log.Read(0).Chunks, stream))
}

func (e evaluated) verdicts() string {
	var verdicts []string
	for _, instance := range e.Instances {
		verdicts = append(verdicts, string(instance.Verdict))
	}
	return strings.Join(verdicts, " ")
}

func text(log *contest.Log) string {
	var all []byte
	for _, chunk := range log.Read(0).Chunks {
		all = append(all, chunk.Data...)
	}
	return string(all)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.2000q", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in %.2000q", part, text)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
