package config_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/export"
)

func TestAKotlinDeploymentKeepsItsRevision(t *testing.T) {
	s := newSite(t, files{
		"template/frame.jar": "jar", "classCheck.py": script, "flavium-1.0-all.jar": "old server", "flavium.log": "ids",
		"flavium.2023-01-09.log": "ids", "db.h2.mv.db": "uploads", "db.h2.trace.db": "sql",
		"work/frame.jar": "jar", "work/Solver.java": "the last student's", "work/Solver.class": "", "work/Solver$1.class": "",
	})
	yaml := oneContest("introduction: >", "  <p>One", "     two.", "  </p>", "  <br />", "", `runScript: "run.sh"`,
		`regexScore: 'Your score is (\d+\.\d*)'`, "uploadFilename: Solver.java", `workFolder: "work"`)
	first := s.load(yaml).Contests[0].Kit
	equal(t, "reset sees", listing(t, first, "reset"), []string{"classCheck.py", "reset.sh", "run.sh", "template/frame.jar", "work/frame.jar"})
	equal(t, "run sees", listing(t, first, "run"), []string{"run.sh"})
	equal(t, "jobs start with", listing(t, first, "work"), []string{"frame.jar"})

	s.write(files{
		"flavium": script, "nohup.out": "started", "server.log": "", "server.log.1": "", "said.txt": "", "state/flavium.db": "",
		"config.yaml~": "", ".config.yaml.swp": "", "__pycache__/x.pyc": "", "flavium-data/key": "",
	})
	again, err := config.Load(s.Context(), s.path("config.yaml"), config.Options{DataDir: s.path("state"), Hidden: []string{s.path("said.txt")}})
	must(t, err)
	equal(t, "kit after a restart", again.Contests[0].Kit, first)

	// "flavium check" has a data directory of its own, and still must not copy the server's.
	checked, err := config.Load(s.Context(), s.path("config.yaml"), config.Options{DataDir: t.TempDir(), Hidden: []string{s.path("said.txt")}})
	must(t, err)
	equal(t, "digest in a check", checked.Contests[0].Kit.Digest, first.Digest)
}

func TestNoSecretReachesAStudentsStep(t *testing.T) {
	const secret = "canary"
	s := newSite(t, files{
		"a/1.in": secret, "a/1.ans": secret, "a/notes.txt": secret, "final/1.in": secret, "b/1.in": secret,
		"check.sh": script + secret, "check.cpp": secret, "judge/check.sh": script + secret, "judge/best.txt": secret,
		"solutions/good.c": secret, ".env": secret, ".git/config": secret, "state/key": secret,
		"lib/helper.h": "fine", "work/frame.h": "fine",
	})
	outside := newSite(t, files{"shared.jar": "fine", ".netrc": secret, ".ssh/key": secret})
	for _, folder := range []string{"lib/", "work/"} {
		s.write(files{
			folder + "answer": "-> ../a/1.ans", folder + "all": "-> ../a", folder + "up": "-> ..", folder + "self": "-> .",
			folder + "yaml": "-> ../config.yaml", folder + "env": "-> ../.env", folder + "git": "-> ../.git/config",
			folder + "key": "-> ../state/key", folder + "best": "-> ../judge/best.txt", folder + "broken": "-> nowhere",
			folder + "netrc": "-> " + outside.path(".netrc"), folder + "shared.jar": "-> " + outside.path("shared.jar"),
		})
		must(t, os.Link(s.path("a/1.ans"), s.path(folder+"hard")))
		must(t, syscall.Mkfifo(s.path(folder+"pipe"), 0o600))
	}
	loaded := s.load(oneContest("title: "+secret, "instances: a", "checkScript: check.sh") + `  - id: other
    instances: b
    finalInstances: final
    keepUploadsUntil: 2027-01-01T00:00Z
    checkScript: judge/check.sh
    baselines: [{name: Good, file: solutions/good.c}]
`)
	for _, c := range loaded.Contests {
		equal(t, "reset sees", listing(t, c.Kit, "reset"),
			[]string{"lib/helper.h", "lib/shared.jar", "reset.sh", "run.sh", "work/frame.h", "work/shared.jar"})
		equal(t, "jobs start with", listing(t, c.Kit, "work"), []string{"frame.h", "shared.jar"})
	}
	equal(t, "a checker sees its folder", listing(t, loaded.Contests[1].Kit, "check"), []string{"best.txt", "check.sh"})
	beside := listing(t, loaded.Contests[0].Kit, "check")
	for name, want := range map[string]bool{"a/notes.txt": true, "config.yaml": false, "state/key": false, ".env": false, "lib/key": false} {
		equal(t, "a checker beside the configuration sees "+name, slices.Contains(beside, name), want)
	}
}

func TestAKitIsReadableAndApartFromItsOriginals(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	s := newSite(t, files{"my run.sh": "echo ran #!\n", "template/tool": script, "template/data": "before"})
	must(t, os.Mkdir(s.path("template/empty"), 0o700))
	kit := s.contest("runScript: my run.sh").Kit
	must(t, os.WriteFile(s.path("template/data"), []byte("after"), 0))
	equal(t, "the copy", read(t, kit, "reset/template/data"), "before")
	for name, want := range map[string]fs.FileMode{
		"..": fs.ModeDir | 0o755, ".": fs.ModeDir | 0o755, "reset/template/empty": fs.ModeDir | 0o755,
		"reset/template/tool": 0o755, "reset/template/data": 0o644,
	} {
		info, err := os.Lstat(filepath.Join(kit.Dir, name))
		must(t, err)
		equal(t, name, info.Mode(), want)
	}
	equal(t, "run script", kit.Languages[0].RunScript, "run/my_run.sh")
	output, err := exec.Command(filepath.Join(kit.Dir, kit.Languages[0].RunScript)).Output()
	must(t, err)
	equal(t, "a shell script without #! runs", string(output), "ran\n")
}

func TestWhatChangesRevisionAndDigest(t *testing.T) {
	base := files{"in/1.in": "1", "in/1.ans": "2", "final/1.in": "3", "check.sh": script, "good.c": "a", "work/w": "", "tools/t": ""}
	settings := []string{
		"instances: in", "checkScript: check.sh", "finalInstances: final", "keepUploadsUntil: 2028-01-01T00:00Z",
		"baselines: [{name: Good, file: good.c}]",
	}
	tests := []struct {
		setting          string
		edit             files
		revision, digest bool
		final            bool // the final's revision changes, and the contest's does not
	}{
		{},
		{setting: "title: Other\nintroduction: x\ncloses: 2027-01-01T00:00Z\ntiming: {repeats: 1}\ntickets: issued"},
		{setting: "limits: {runTime: 10s}"},
		{setting: "limits: {upload: 2MiB}", digest: true},
		{setting: "limits: {waiting: 5}", digest: true},
		{setting: "limits: {log: 2MiB}", digest: true},
		{edit: files{"final/1.in": "4", "final/2.in": ""}, digest: true, final: true},
		{edit: files{"good.c": "b"}, digest: true},
		{edit: files{"in/1.in": "9"}, revision: true, digest: true},
		{edit: files{"in/1.ans": "9"}, revision: true, digest: true},
		{edit: files{"run.sh": script + "x"}, revision: true, digest: true},
		{edit: files{"check.sh": script + "x"}, revision: true, digest: true},
		{edit: files{"work/w": "x"}, revision: true, digest: true},
		{edit: files{"helper.py": ""}, revision: true, digest: true},
		{setting: "limits: {runTime: 9s}", revision: true, digest: true},
		{setting: "limits: {memory: 33MiB}", revision: true, digest: true},
		{setting: "checkArgs: [x]", revision: true, digest: true},
		{setting: "env: {A: b}", revision: true, digest: true},
		{setting: "mounts: [tools]", revision: true, digest: true},
		{setting: "uploadFilename: b.c", revision: true, digest: true},
	}
	before := newSite(t, base).contest(settings...).Kit
	for _, test := range tests {
		s := newSite(t, base)
		s.write(test.edit)
		after := s.contest(append(slices.Clone(settings), test.setting)...).Kit
		equal(t, fmt.Sprint("revision and digest change with ", test.setting, test.edit),
			[]bool{after.Revision != before.Revision, after.FinalRevision != before.FinalRevision, after.Digest != before.Digest},
			[]bool{test.revision, test.revision || test.final, test.digest})
	}
	classic := newSite(t, nil)
	if classic.contest().Kit.Revision == classic.contest("regexScore: (.*)").Kit.Revision {
		t.Error("the regex is not part of the revision")
	}
}

// A new revision marks every stored result, so an upgrade must not bring one.
func TestRevisionIsTheSameInEveryVersion(t *testing.T) {
	equal(t, "revision", newSite(t, nil).contest().Kit.Revision, "531b6b29220d9770e0f9dc9ba0041b01")
}

func TestKitsAreReusedMendedAndPruned(t *testing.T) {
	s := newSite(t, nil)
	stat := func(kit *contest.Kit) fs.FileInfo {
		info, err := os.Stat(kit.Dir)
		must(t, err)
		return info
	}
	oldest := s.contest().Kit
	if !os.SameFile(stat(oldest), stat(s.contest().Kit)) {
		t.Error("an unchanged kit was built again")
	}
	must(t, os.Truncate(filepath.Join(oldest.Dir, oldest.Languages[0].RunScript), 0))
	equal(t, "a damaged kit after loading", read(t, s.contest().Kit, oldest.Languages[0].RunScript), script)

	inUse := s.contest("env: {V: 2}").Kit
	current := s.load(oneContest("env: {V: 3}"))
	must(t, current.Prune(s.path("state"), inUse, nil))
	left, err := filepath.Glob(s.path("state/kits/[^.]*"))
	must(t, err)
	equal(t, "kits left", left, slices.Sorted(slices.Values([]string{inUse.Dir, current.Contests[0].Kit.Dir})))
}

func TestUnchangedFilesAreNotCopiedAgain(t *testing.T) {
	s := newSite(t, files{"in/2.in": "two\r\n", "in/2.ans": "2", "tool": script, "data": "old"})
	stat := func(kit *contest.Kit, name string) fs.FileInfo {
		info, err := os.Stat(filepath.Join(kit.Dir, name))
		must(t, err)
		return info
	}
	before := s.contest("instances: in").Kit
	must(t, os.Truncate(filepath.Join(before.Dir, before.Instances[0].Answer), 0))
	must(t, os.Chmod(s.path("tool"), 0o600))
	s.write(files{"in/1.in": "one", "in/1.ans": "1", "data": "new"})
	loaded := s.load(oneContest("instances: in"))
	after := loaded.Contests[0].Kit
	equal(t, "an instance with a new number is shared", os.SameFile(stat(before, before.Instances[0].Input), stat(after, after.Instances[1].Input)), true)
	equal(t, "a file with a new mode", []fs.FileMode{stat(before, "reset/tool").Mode(), stat(after, "reset/tool").Mode()}, []fs.FileMode{0o755, 0o644})
	equal(t, "an edited file", []string{read(t, before, "reset/data"), read(t, after, "reset/data")}, []string{"old", "new"})
	must(t, loaded.Prune(s.path("state")))
	equal(t, "a shared file once the old kit is gone", read(t, after, after.Instances[1].Input), "two\n")
	equal(t, "a file whose old copy was damaged", read(t, after, after.Instances[1].Answer), "2")
}

func TestLargeInstancesAreStreamed(t *testing.T) {
	const size = 32 << 20
	s := newSite(t, files{"in/sample/1.in": strings.Repeat("1 2 3 4\n", size/8), "in/sample/1.ans": strings.Repeat("\x00", size)})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := export.SamplesFile(s.contest("instances: in").Kit)
	runtime.ReadMemStats(&after)
	must(t, err)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/4 {
		t.Errorf("loading and packing allocated %d bytes", allocated)
	}
}

func TestAReadOnlyLoadKnowsTheRevisionAndWritesNothing(t *testing.T) {
	s := newSite(t, files{"config.yaml": oneContest()})
	loaded, err := config.Load(t.Context(), s.path("config.yaml"), config.Options{DataDir: s.path("state"), ReadOnly: true})
	must(t, err)
	_, err = os.Stat(s.path("state"))
	equal(t, "the data directory is missing", os.IsNotExist(err), true)
	equal(t, "revision", loaded.Contests[0].Kit.Revision, s.contest().Kit.Revision)
}

func TestAnEditThatKeepsSizeAndDateIsNoticed(t *testing.T) {
	t.Parallel()
	s := newSite(t, files{"data": "1"})
	original, err := os.Stat(s.path("data"))
	must(t, err)
	time.Sleep(2100 * time.Millisecond) // only the sums of files this old are remembered
	before := s.contest().Kit
	equal(t, "digest from remembered sums", s.contest().Kit.Digest, before.Digest)
	must(t, os.WriteFile(s.path("data"), []byte("2"), 0))
	must(t, os.Chtimes(s.path("data"), original.ModTime(), original.ModTime()))
	equal(t, "the copy", read(t, s.contest().Kit, "reset/data"), "2")
}

func TestCheckBackupPath(t *testing.T) {
	s := newSite(t, files{
		"scripts/reset.sh": script, "scripts/lib": "-> ../lib", "lib/x": "", "checker/check.sh": script,
		"in/1.in": "", "tools/t": "", "door": "-> scripts",
	})
	loaded := s.load(oneContest("resetScript: scripts/reset.sh", "checkScript: checker/check.sh", "instances: in", "mounts: [tools]"))
	for name, refused := range map[string]bool{
		"scripts/b.db": true, "scripts/new/b.db": true, "door/b.db": true, "lib/b.db": true, "checker/b.db": true,
		"work/b.db": true, "tools/b.db": true, "in/b.db": true,
		"b.db": false, "scripts-old/b.db": false, "state/b.db": false,
	} {
		equal(t, name+" is refused", loaded.CheckBackupPath(s.path(name)) != nil, refused)
	}
	flat := newSite(t, nil)
	must(t, flat.load(oneContest()).CheckBackupPath(flat.path("state/b.db")))
}

func BenchmarkLoadUnchanged(b *testing.B) {
	s := newSite(b, files{"config.yaml": oneContest("instances: in")})
	for i := range 1000 {
		s.write(files{fmt.Sprintf("in/%d.in", i): strings.Repeat("1 2 3 4 5\n", 10_000), fmt.Sprintf("in/%d.ans", i): "1\n"})
	}
	time.Sleep(2100 * time.Millisecond) // only the sums of files this old are remembered
	load := func() {
		_, err := config.Load(s.Context(), s.path("config.yaml"), config.Options{DataDir: s.path("state")})
		must(b, err)
	}
	load()
	for b.Loop() {
		load()
	}
}
