package config_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"flavium/app/config"
	"flavium/app/contest"
)

const script = "#!/bin/sh\n"

// files maps names to contents. "-> TARGET" is a link, and a file with #! in it is executable.
type files map[string]string

// site is a folder with a configuration and a data directory.
type site struct {
	testing.TB
	dir string
}

func newSite(t testing.TB, more files) site {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := site{t, dir}
	s.write(files{"reset.sh": script, "run.sh": script})
	s.write(more)
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) write(all files) {
	s.Helper()
	for name, content := range all {
		must(s, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
		must(s, os.RemoveAll(s.path(name)))
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			must(s, os.Symlink(target, s.path(name)))
			continue
		}
		mode := fs.FileMode(0o600)
		if strings.Contains(content, "#!") {
			mode = 0o700
		}
		must(s, os.WriteFile(s.path(name), []byte(content), mode))
	}
}

// oneContest makes a configuration whose given lines start at line 3.
func oneContest(lines ...string) string {
	return "tenants:\n  - id: sat\n    " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n    ") + "\n"
}

func (s site) try(yaml string) (*config.Config, error) {
	s.write(files{"config.yaml": yaml})
	return config.Load(s.Context(), s.path("config.yaml"), config.Options{DataDir: s.path("state")})
}

func (s site) load(yaml string) *config.Config {
	s.Helper()
	loaded, err := s.try(yaml)
	must(s, err)
	return loaded
}

func (s site) contest(lines ...string) *contest.Contest {
	s.Helper()
	return s.load(oneContest(lines...)).Contests[0]
}

// listing returns the files in a folder of a kit.
func listing(t testing.TB, kit *contest.Kit, folder string) []string {
	t.Helper()
	var names []string
	must(t, fs.WalkDir(os.DirFS(filepath.Join(kit.Dir, folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	slices.Sort(names)
	return names
}

func read(t testing.TB, kit *contest.Kit, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(kit.Dir, name))
	must(t, err)
	return string(data)
}

func TestDefaults(t *testing.T) {
	c := newSite(t, nil).contest()
	equal(t, "title", c.Title, "sat")
	equal(t, "timing", c.Timing, contest.Timing{Repeats: 5, Top: 10, Budget: 30 * time.Second})
	equal(t, "tickets", c.Tickets, contest.NoTickets)
	equal(t, "zone", c.Zone, time.UTC)
	kit := *c.Kit
	if memory := kit.Limits.Memory; memory < 64*contest.MiB || memory > 6*contest.GiB {
		t.Errorf("memory is %s", memory)
	}
	equal(t, "kit", kit, contest.Kit{
		Dir: kit.Dir, Digest: filepath.Base(kit.Dir), Revision: kit.Revision, FinalRevision: kit.FinalRevision,
		Submission: contest.FileSubmission, Languages: []contest.Language{{UploadFilename: "MyKuromasuSolver.java", ResetScript: "reset/reset.sh", RunScript: "run/run.sh"}},

		RegexScore: "success (.*?) %", Order: contest.Highest, Ranking: usualRanking,
		Limits: contest.Limits{
			Upload: contest.MiB, ResetTime: 2 * time.Minute, RunTime: 5 * time.Minute, JobTime: 10 * time.Minute,
			CheckTime: 30 * time.Second, Memory: kit.Limits.Memory, Processes: 512, Disk: contest.GiB,
			Output: 64 * contest.MiB, Log: contest.MiB, Waiting: 2000,
		},
	})
}

func TestEveryKey(t *testing.T) {
	s := newSite(t, files{
		"data/sample/1.in": "1\n", "data/sample/1.ans": "2\n", "data/secret/1.in": "3\n", "final/9.in": "9\n",
		"checker/check.py": script, "solutions/naive.c": "naive", "start.c": "start", "tools/solver": script, "keep/lib.h": "lib",
	})
	loaded := s.load(oneContest(`title: 2027
introduction: Solve *it*.
leaderboardHints: <b>Fast</b> wins.
privacyNote: No names.
uploadFilename: main.c
starter: start.c
workFolder: keep
instances: data
finalInstances: final
checkScript: checker/check.py
checkArgs: [float_tolerance, 1e-6, 007, yes]
scoreOrder: lowest
mounts: [tools]
env: {B: 1.10, A: x y}
limits: {upload: 2KiB, resetTime: 1s, jobTime: 3s, checkTime: 4s, memory: 5MiB, processes: 6, disk: 7MiB, output: 8MiB, log: 9KiB, waiting: 10}
timing: {repeats: 3, top: 4, budget: 5s}
columns: [{key: clauses, title: Clauses}, {key: moves}]
baselines:
  - name: Naive
    file: solutions/naive.c
    score: 0
timezone: Europe/Berlin
opens: 2027-01-11
freezes: 2027-01-31 20:00
closes: 2027-01-31
keepUploadsUntil: 2027-02-15
purges: 2027-04-01
tickets: issued
uploadsPerDay: 20`) + "operator: {name: KIT, contact: a@example.edu, imprintUrl: 'https://example.edu/imprint'}\n")

	equal(t, "operator", loaded.Operator, contest.Operator{Name: "KIT", Contact: "a@example.edu", ImprintURL: "https://example.edu/imprint"})
	c := loaded.Contests[0]
	utc := func(month time.Month, day, hour int) time.Time {
		return time.Date(2027, month, day, hour, 0, 0, 0, time.UTC).In(c.Zone)
	}
	equal(t, "contest", *c, contest.Contest{
		ID: "sat", Title: "2027", Kit: c.Kit, Zone: c.Zone, Starters: []contest.Source{{Content: []byte("start")}},
		Introduction: "<p>Solve <em>it</em>.</p>", LeaderboardHints: "<p><b>Fast</b> wins.</p>", PrivacyNote: "<p>No names.</p>",
		Timing:           contest.Timing{Repeats: 3, Top: 4, Budget: 5 * time.Second},
		Columns:          []contest.Column{{Key: "clauses", Title: "Clauses"}, {Key: "moves", Title: "moves"}},
		Baselines:        []contest.Baseline{{Name: "Naive", Upload: []byte("naive"), Score: &contest.Range{}}},
		Schedule:         contest.Schedule{Opens: utc(1, 10, 23), Freezes: utc(1, 31, 19), Closes: utc(1, 31, 23)},
		KeepUploadsUntil: utc(2, 15, 23), Purges: utc(3, 31, 22),
		Tickets: contest.IssuedTickets, UploadsPerDay: 20,
	})
	equal(t, "kit", *c.Kit, contest.Kit{
		Dir: s.path("state/kits/" + c.Kit.Digest), Digest: c.Kit.Digest, Revision: c.Kit.Revision, FinalRevision: c.Kit.FinalRevision,
		Submission: contest.FileSubmission, Languages: []contest.Language{{UploadFilename: "main.c", ResetScript: "reset/reset.sh", RunScript: "run/run.sh"}},
		CheckScript: "check/check.py",
		CheckArgs:   []string{"float_tolerance", "1e-6", "007", "yes"}, WorkFolder: "work",
		Instances: []contest.Instance{
			{Name: "sample/1", Input: "instances/0001.in", Answer: "instances/0001.ans", Sample: true},
			{Name: "secret/1", Input: "instances/0002.in"},
		},
		FinalInstances: []contest.Instance{{Name: "9", Input: "final/0001.in"}},
		Ranking:        usualRanking, Order: contest.Lowest, Mounts: []string{s.path("tools")}, Env: []string{"A=x y", "B=1.10"},
		Limits: contest.Limits{
			Upload: 2 * contest.KiB, ResetTime: time.Second, RunTime: 10 * time.Second, JobTime: 3 * time.Second,
			CheckTime: 4 * time.Second, Memory: 5 * contest.MiB, Processes: 6, Disk: 7 * contest.MiB,
			Output: 8 * contest.MiB, Log: 9 * contest.KiB, Waiting: 10,
		},
	})
	equal(t, "work folder", listing(t, c.Kit, "work"), []string{"lib.h"})
	equal(t, "final instance", read(t, c.Kit, "final/0001.in"), "9\n")

	source := loaded.Sources["sat"]
	equal(t, "checker", source.CheckScript, s.path("checker/check.py"))
	equal(t, "originals", source.Instances, []config.InstanceSource{
		{Input: s.path("data/sample/1.in"), Answer: s.path("data/sample/1.ans")}, {Input: s.path("data/secret/1.in")},
	})
	for key, line := range map[string]int{"title": 3, "baselines.0.score": 23, "limits.runTime": 17, "regexScore": 2} {
		equal(t, "line of "+key, source.Line(key), line)
	}
}

func TestAnchorsShareSettings(t *testing.T) {
	loaded := newSite(t, nil).load(`tenants:
  - &first
    id: a
    title: Shared
    limits: &limits {runTime: 20m}
  - <<: *first
    id: b
  - id: c
    limits: *limits
`)
	equal(t, "merged", []string{loaded.Contests[1].ID, loaded.Contests[1].Title}, []string{"b", "Shared"})
	equal(t, "a job has time for one run", loaded.Contests[2].Kit.Limits.JobTime, 20*time.Minute)
}

var usualRanking = contest.Ranking{
	By: contest.ByScore, Combine: contest.Sum, Require: contest.AnyAccepted, Penalty: 1, Ties: contest.TiesByTime, Entry: contest.BestEntry,
}
