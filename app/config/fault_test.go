package config_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"flavium/app/config"
)

func (s site) faults(yaml string) config.Faults {
	s.Helper()
	loaded, err := s.try(yaml)
	faults, ok := errors.AsType[config.Faults](err)
	if !ok || loaded != nil {
		s.Fatalf("got %v, want faults", err)
	}
	return faults
}

func TestEachFaultHasItsLineAndRemedy(t *testing.T) {
	const berlin = "timezone: Europe/Berlin"
	tests := []struct {
		yaml string
		line int
		want string
	}{
		{"", 1, "there is no contest"},
		{"# nothing yet\n", 1, "there is no contest"},
		{"just words\n", 1, "takes keys and values"},
		{"tenant:\n  - id: a\n", 1, `did you mean "tenants"?`},
		{"tenants:\n  id: a\n", 1, "takes a list"},
		{"tenants:\n\t- id: a\n", 2, "indented with a tab"},
		{"tenants:\n  - id: a\n\ttitle: b\n", 3, "indented with a tab"},
		{"tenants:\n  - id: a\n---\ntenants: []\n", 4, "second YAML document"},
		{"tenants:\n  - id: a\ntitle: b\n", 3, `move it into a contest`},
		{"tenants:\n  - id: a\n  - id: A\n", 3, "already used on line 2"},
		{"tenants:\n  - id: Admin\n", 2, "reserved"},
		{"tenants:\n  - id: robots.txt\n", 2, "reserved"},
		{"tenants:\n  - id: a/b\n", 2, "cannot be part of a URL"},
		{"tenants:\n  - &a {id: a, <<: *a}\n", 1, "refer to themselves"},
		{oneContest() + "operator: {imprintUrl: 'javascript:x()'}\n", 4, "https://"},
		{"tenants: " + strings.Repeat("[", 10_000), 1, "32 levels"},
		{strings.Repeat("- ", 10_000), 1, "32 levels"},
		{strings.Repeat("a: b\n", 6000), 5001, "more than 5000 keys"},
		{"tenants:\n" + strings.Repeat("- {}\n", 501), 1, "more than 500 contests"},
		{oneContest("id: other"), 3, "already set on line 2"},
		{oneContest("title: Gr\xf6\xdfe"), 3, "not UTF-8"},
		{oneContest("title: SAT: part 2"), 3, "single quotes"},
		{oneContest("title: [draft]"), 3, "single quotes"},
		{oneContest("title: *bold"), 3, "single quotes"},
		{oneContest("runscript: run.sh"), 3, `unknown key "runscript"; did you mean "runScript"?`},
		{oneContest("colourScheme: red"), 3, `unknown key "colourScheme"; the nearest is`},
		{oneContest("runTime: 1s"), 3, `move it under a contest's "limits"`},
		{oneContest("limits:", "  memroy: 1GiB"), 4, `did you mean "memory"?`},
		{oneContest("limits:", "  runTime: 30"), 4, `runTime "30" has no unit; write "30s" or "30m"`},
		{oneContest("limits: {runTime: -1s}"), 3, "above zero"},
		{oneContest("limits: {runTime: 0s}"), 3, "out of range"},
		{oneContest("limits: {runTime: 99999999999h}"), 3, "out of range"},
		{oneContest("limits: {memory: 512}"), 3, "has no unit"},
		{oneContest("limits: {memory: '1,024 MB'}"), 3, "ambiguous"},
		{oneContest("limits: {memory: 1.024 MB}"), 3, "ambiguous"},
		{oneContest("limits: {waiting: 2.000}"), 3, "whole number"},
		{oneContest("uploadFilename: src/Main.java"), 3, "not a plain file name"},
		{oneContest("uploadFilename: .."), 3, "not a plain file name"},
		{oneContest("scoreOrder: best"), 3, "highest or lowest"},
		{oneContest("ranking: {by: speed}"), 3, "score or time"},
		{oneContest("relative: true"), 3, `move it under a contest's "ranking"`},
		{oneContest("ranking: {relative: 100}"), 3, "true or false"},
		{oneContest("ranking:", "  penalty: 0.5"), 4, "from 1 to 1000"},
		{oneContest("ranking: {combine: mean}"), 3, "nothing to combine"},
		{oneContest("ranking: {entry: last}"), 3, "tickets: self-service"},
		{oneContest("groups: [{folder: a, points: 1}]"), 3, "add instances"},
		{oneContest("baselines: [{name: A, file: x.c, score: {min: 3}}]"), 3, "both ends"},
		{oneContest("baselines: [{name: A, file: x.c, score: {min: 3, max: 2}}]"), 3, "the lower first"},
		{oneContest("exitCodes: [0, 256]"), 3, "from 0 to 255"},
		{oneContest("tickets: yes"), 3, "none, self-service or issued"},
		{oneContest("uploadsPerDay: 3"), 3, "tickets: self-service"},
		{oneContest("env: {A-B: 1}"), 3, "cannot be set"},
		{oneContest("columns: [{title: T}]"), 3, "no key"},
		{oneContest("columns:", "- key: a", "- key: a"), 5, "already a column"},
		{oneContest("baselines:", "- {name: A, file: x.c}", "- {name: a, file: x.c}"), 5, "already a baseline"},
		{oneContest("baselines: [{file: x.c}]"), 3, "no name"},
		{oneContest("baselines: [{name: A, file: x.c, score: .nan}]"), 3, "not a number"},
		{oneContest("limits: {upload: 1B}", "baselines: [{name: A, file: x.c}]"), 4, "raise limits.upload"},
		{oneContest("starter: y.c"), 3, `did you mean "x.c"?`},

		{oneContest("runScript: gone/away.sh"), 3, "does not exist"},
		{oneContest(`runScript: bad\crlf.sh`), 3, `separate folders with "/"`},
		{oneContest("runScript: bad"), 3, "is not a file"},
		{oneContest("runScript: bad/plain.sh"), 3, "chmod +x"},
		{oneContest("runScript: bad/crlf.sh"), 3, "CRLF"},
		{oneContest("runScript: bad/mixed.sh"), 3, "CRLF"},
		{oneContest("runScript: bad/bom.sh"), 3, "BOM"},
		{oneContest("runScript: bad/bare.py"), 3, "no #! line"},
		{oneContest("checkScript: bad/bare.sh"), 3, "no #! line"},

		{oneContest("regexScore: score .*"), 3, "has no group"},
		{oneContest("regexScore: score (.*"), 3, "not a valid pattern"},
		{oneContest(`regexScore: "score (\d+)"`), 3, "single quotes"},
		{oneContest("regexScore: “score (.*)”"), 3, "typographic quotes"},
		{oneContest(`regexScore: (?<=score )(\d+)`), 3, "only Java"},
		{oneContest(`regexScore: (\d+)(?= %)`), 3, "only Java"},
		{oneContest(`regexScore: (\d++)`), 3, "only Java"},
		{oneContest(`regexScore: (\d+) \1`), 3, "only Java"},
		{oneContest(`regexScore: (\p{Digit}+)\h`), 3, "only Java"},
		{oneContest(`regexScore: ([0-9&&[^5]]+)`), 3, "only Java"},

		{oneContest("instances: unanswered"), 3, `"1.in" and 1 more have no answer`},
		{oneContest("instances: x.c"), 3, "not a folder"},
		{oneContest("instances: answers"), 3, "holds no instance"},
		{oneContest("instances: leaving"), 3, "leads out"},
		{oneContest("instances: dangling"), 3, "leads nowhere"},
		{oneContest("instances: flagged"), 3, "checkArgs: [float_tolerance, 1e-6]"},
		{oneContest("instances: good", "checkArgs: [float_tol, 1e-6]"), 4, `nearest is "float_tolerance"`},
		{oneContest("instances: good", "checkArgs: [float_tolerance]"), 4, "needs a number"},
		{oneContest("instances: good", "checkArgs: [float_tolerance, -1]"), 4, "needs a number"},
		{oneContest("instances: good", "checkArgs: [float_tolerance 1e-6]"), 4, "[float_tolerance, 1e-6]"},
		{oneContest("checkArgs: [case_sensitive]"), 3, "no effect"},
		{oneContest("instances: good", "finalInstances: good"), 4, "set keepUploadsUntil"},

		{oneContest("timezone: Berlin"), 3, "Europe/Berlin"},
		{oneContest("closes: 2027-01-31 23:59"), 3, "in no time zone"},
		{oneContest(berlin, "closes: 2027-02-30"), 4, "not a date that exists"},
		{oneContest(berlin, "closes: 2027-02-01 24:30"), 4, "not a date that exists"},
		{oneContest(berlin, "closes: 31.01.27"), 4, "2027-01-31 23:59"},
		{oneContest(berlin, "closes: 01/02/2027"), 4, "2027-02-01 or 2027-01-02"},
		{oneContest(berlin, "closes: 2027-01-31 23:59 CET"), 4, "names the zone CET"},
		{oneContest(berlin, "closes: 2027-03-28 02:30"), 4, "does not exist in Europe/Berlin"},
		{oneContest(berlin, "closes: 2027-10-31 02:30"), 4, `"2027-10-31 02:30 +02:00" or "2027-10-31 02:30 +01:00"`},
		{oneContest(berlin, "opens: 2027-02-01", "closes: 2027-01-31"), 5, "is not after opens"},
		{oneContest(berlin, "freezes: 2027-02-02", "closes: 2027-01-31"), 5, "is not after freezes"},
		{oneContest(berlin, "closes: 2027-01-31", "purges: 2027-01-31"), 5, "is not after closes"},
		{oneContest(berlin, "closes: 2027-01-31", "keepUploadsUntil: 2027-01-31", "purges: 2027-01-31"), 6, "is not after closes"},

		{oneContest("mounts: [.]"), 3, "mount only the folder"},
		{oneContest("mounts: [/proc]"), 3, "the host's processes"},
		{oneContest("mounts: [missing]"), 3, "does not exist"},
		{oneContest("instances: good", "mounts: [alias]"), 4, `the instances of "sat"`},
		{oneContest("instances: good", "mounts: [good/1.ans]"), 4, `the instances of "sat"`},
		{oneContest("checkScript: checker/check.sh", "mounts: [checker]"), 4, `the checker of "sat"`},
		{oneContest("checkScript: checker/check.sh", "mounts: [checker/lib]"), 4, "a checker's folder"},
		{oneContest("mounts: [x.c]") + "  - id: other\n    baselines: [{name: A, file: x.c}]\n", 3, `a baseline of "other"`},
		{oneContest("workFolder: ."), 3, "overlaps the data directory"},
		{oneContest("workFolder: state/work"), 3, "overlaps the data directory"},
		{oneContest("instances: good", "workFolder: good"), 4, "must not see"},
		{oneContest("checkScript: run.sh", "runScript: run.sh"), 4, "must not see"},
		{oneContest("instances: checker", "checkScript: checker/check.sh"), 4, "among the instances"},
	}
	s := newSite(t, files{
		"x.c": "int x;", "checker/check.sh": script, "checker/lib/best.txt": "1", "alias": "-> good",
		"bad/plain.sh": script, "bad/crlf.sh": "#!/bin/sh\r\n", "bad/mixed.sh": script + "ls\r\n", "bad/bom.sh": "\ufeff" + script,
		"bad/bare.py": "print(1) #!", "bad/bare.sh": "exit 42 #!",
		"good/1.in": "", "good/1.ans": "", "unanswered/1.in": "", "unanswered/2.in": "", "answers/1.ans": "",
		"leaving/1.in": "-> ../x.c", "dangling/1.in": "-> nowhere",
		"flagged/1.in": "", "flagged/1.ans": "", "flagged/testdata.yaml": "output_validator_flags: float_tolerance 1e-6\n",
	})
	must(t, os.Chmod(s.path("bad/plain.sh"), 0o644))
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			got := site{t, s.dir}.faults(test.yaml)
			prefix := fmt.Sprintf("%s:%d: ", s.path("config.yaml"), test.line)
			if text := got.Error(); len(got) != 1 || !strings.HasPrefix(text, prefix) || !strings.Contains(text, test.want) || !strings.Contains(text, "; ") {
				t.Errorf("%s\ngot %s\nwant one fault on line %d with %q and a remedy", test.yaml, text, test.line, test.want)
			}
		})
	}
	if _, err := os.Stat(s.path("state")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a faulty configuration touched the data directory: %v", err)
	}
}

func TestAllFaultsComeAtOnce(t *testing.T) {
	faults := newSite(t, nil).faults(oneContest("runScript: none", "titel: x", "limits: {runTime: 3}", "regexScore: x") + "  - id: api\n")
	var lines []int
	for _, fault := range faults {
		lines = append(lines, fault.Line)
	}
	equal(t, "lines", lines, []int{3, 4, 5, 6, 7})
}

func TestTheFileItselfIsMissingOrHuge(t *testing.T) {
	s := newSite(t, nil)
	_, err := config.Load(s.Context(), s.path("none.yaml"), config.Options{DataDir: s.path("state")})
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "flavium init") {
		t.Errorf("missing: %v", err)
	}
	if _, err := s.try(oneContest() + strings.Repeat("#\n", 1<<20)); err == nil || !strings.Contains(err.Error(), "larger than 1 MiB") {
		t.Errorf("huge: %v", err)
	}
}

func TestScriptFolderLimits(t *testing.T) {
	expect := func(s site, want string) {
		t.Helper()
		if got := s.faults(oneContest()).Error(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
	large := newSite(t, files{"big": ""})
	must(t, os.Truncate(large.path("big"), 600<<20))
	expect(large, "more than 512 MiB")

	// Links multiply these few entries to a million.
	many := newSite(t, files{"d6/file": ""})
	for depth := range 6 {
		for i := range 10 {
			many.write(files{fmt.Sprintf("d%d/%d", depth, i): fmt.Sprintf("-> ../d%d", depth+1)})
		}
	}
	expect(many, "more than 10000 files")

	home := newSite(t, nil)
	t.Setenv("HOME", home.dir)
	expect(home, "would show its step all of")
}

func TestAMangledFileLoadsOrHasFaultsWithinIt(t *testing.T) {
	s := newSite(t, nil)
	whole := oneContest("title: &t T", "introduction: |", "  <p>x</p>", "env: {A: *t}", "limits:", "  runTime: 1s",
		"columns:", "  - key: a", "closes: 2027-01-31T10:00Z")
	pieces := []string{"", "\n", " ", "\t", "- ", ": ", "? ", "&a ", "*a", "<<: ", "!!str ", "! ", "[", "]", "{", "}", "'", `"`, "|", ">", "#", "---\n", "~", ",", "%"}
	mangled := rapid.Custom(func(t *rapid.T) string {
		text := whole
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			at := rapid.IntRange(0, len(text)).Draw(t, "at")
			text = text[:at] + rapid.SampledFrom(pieces).Draw(t, "piece") + text[min(at+rapid.IntRange(0, 12).Draw(t, "cut"), len(text)):]
		}
		return text
	})
	for seed := range 1000 {
		text := mangled.Example(seed)
		_, err := s.try(text)
		faults, ok := errors.AsType[config.Faults](err)
		if err != nil && (!ok || faults[0].Line < 1 || faults[len(faults)-1].Line > strings.Count(text, "\n")+1) {
			t.Fatalf("%q: %v", text, err)
		}
	}
}
