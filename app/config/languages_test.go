package config_test

import (
	"strings"
	"testing"

	"flavium/app/e2e/need"
)

func TestLanguagesThatMakeNoSenseAreRefused(t *testing.T) {
	need.Program(t, "gcc")
	s := newSite(t, files{"a.txt": "x", "one/run.sh": script, "i/1.in": "", "i/1.ans": "", "naive/a.c": "x"})
	const scripts = "resetScript: reset.sh, runScript: run.sh"
	for lines, want := range map[string]string{
		"languages: [pyton]":                                          `write "python"`,
		"languages: [c, C]":                                           "listed twice",
		"languages: [[c]]":                                            "takes a single value",
		"flags: [-O3]":                                                `move it into an entry of a contest's "languages"`,
		"runScript: run.sh\nlanguages: [c]":                           "each language has its own",
		"languages: [{name: c, uploadFilename: a.txt}]":               "end the name in .c",
		"languages: [{name: hs, resetScript: reset.sh}]":              "needs both",
		"languages: [{name: hs, " + scripts + "}]":                    "has no extensions",
		"languages: [{name: ../x, extensions: [x], " + scripts + "}]": "cannot be named",
		"languages: [{name: hs, extensions: [hs], setupScript: one/run.sh, " + scripts + "}]":                "same file name",
		"baselines: [{name: A, file: a.txt}]\nlanguages: [c, {name: hs, extensions: [hs], " + scripts + "}]": "No file name ends as",
		"baselines: [{name: A, file: naive}]\nlanguages: [c]\nsubmission: project\nrequires: [Makefile]":     "lacks Makefile",
		"requires: [Makefile]":                             `add "submission: project"`,
		"requires: [../x]\nsubmission: project":            "no project can hold",
		"uploadFilename: a.zip\nsubmission: project":       "keep their names",
		"submission: answer":                               "nothing judges the answers",
		"languages: [c]\nsubmission: answer\ninstances: i": "an answer is not run",
	} {
		if faults := s.faults(oneContest(lines)); len(faults) != 1 || faults[0].Line != 3 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s:\n got %v\nwant %s", lines, faults, want)
		}
	}
}

func TestAMissingCompilerStopsTheLoad(t *testing.T) {
	s := newSite(t, files{"checker/check.cpp": "x"})
	t.Setenv("PATH", t.TempDir())
	faults := s.faults(oneContest("languages:\n  - rust\ncheckScript: checker/check.cpp")).Error()
	for _, want := range []string{":4: Rust needs rustc", "sudo apt install rustc", ":5: C++ needs g++"} {
		if !strings.Contains(faults, want) {
			t.Errorf("%q is not in: %s", want, faults)
		}
	}
}

func TestOnlyWhatStaffWriteAboutALanguageChangesTheRevision(t *testing.T) {
	need.Program(t, "gcc")
	need.Program(t, "g++")
	s := newSite(t, nil)
	plain := s.contest("languages: [c]").Kit.Revision
	for lines, same := range map[string]bool{
		"languages: [cpp, {name: c, title: C17}]": true,
		"languages: [{name: c, flags: [-O0]}]":    false,
		"languages: [c]\nsubmission: project":     false,
		"title: Scripts of its own":               false,
	} {
		equal(t, lines, s.contest(lines).Kit.Revision == plain, same)
	}
}

func TestALanguagesFolderHoldsNoSecret(t *testing.T) {
	s := newSite(t, files{"setup.sh": script, "lib.hs": "x", "i/1.in": "1", "i/1.ans": "2", "best.hs": "y"})
	kit := s.contest("languages: [{name: hs, extensions: [.hs], setupScript: setup.sh, resetScript: reset.sh, runScript: run.sh}]",
		"instances: i", "baselines: [{name: Best, file: best.hs}]").Kit
	equal(t, "what its scripts see", listing(t, kit, "languages/hs"), []string{"lib.hs", "reset.sh", "run.sh", "setup.sh"})
}
