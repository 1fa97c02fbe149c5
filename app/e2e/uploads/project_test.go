package uploads

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

func decodeSubmission(t *testing.T, answer rig.Answer) (s rig.Submission) {
	t.Helper()
	if err := json.Unmarshal([]byte(answer.Body), &s); err != nil || s.ID == "" {
		t.Fatalf("no submission: %s", answer.Body)
	}
	return s
}

func TestAFolderIsSubmittedWithoutWhatGitIgnoresAndTheStaffsFilesWin(t *testing.T) {
	t.Parallel()
	need.Program(t, "git")
	need.Program(t, "make")
	a := rig.NewFolder(t, rig.Plain("p", "submission: project", "requires: [Makefile]", "keepUploadsUntil: 2099-01-01T00:00:00Z",
		"resetScript: scripts/reset.sh", "runScript: scripts/run.sh", `regexScore: 'score (\d)'`)).
		Write("scripts/reset.sh", "#!/bin/sh\nmake -s\n").Write("scripts/run.sh", "#!/bin/sh\nfind . -type f | sort; cat lib/score program\n").
		Write("work/lib/score", "score 1\n").Write("work/data", "").Start()
	home := rig.NewFolder(t).Write("sheet/Makefile", "program: main.txt\n\tcp main.txt program\n").Write("sheet/main.txt", "built afresh\n").
		Write("sheet/program", "stale\x00").Write("sheet/lib/score", "score 9\n").Write("sheet/lib/mine", "").Write("sheet/data/x", "").
		Write("sheet/.gitignore", "*.log\nbig/\n").Write("sheet/lib/a.log", "").Write("sheet/big/x", "").Write("sheet/.DS_Store", "").
		Write(".gitignore", "private\n").Write("sheet/private", "")
	sheet := filepath.Join(home.Dir, "sheet")

	s := decodeSubmission(t, submitPath(t, sheet, a.URL+"/p/"))
	rig.Equal(t, "outside a repository", s.Stdout, "./Makefile\n./data\n./lib/mine\n./lib/score\n./main.txt\n./private\n./program\nscore 1\nbuilt afresh\n")
	rig.Must(t, exec.Command("git", "init", "-q", home.Dir).Run())
	inRepository := decodeSubmission(t, submitPath(t, sheet, a.URL+"/p/"))
	rig.Equal(t, "in one", inRepository.Stdout, strings.Replace(s.Stdout, "./private\n", "", 1))

	exported := a.Staff(http.MethodGet, "/contests/p/uploads.zip", "").Is(http.StatusOK).Body
	archive, err := zip.NewReader(strings.NewReader(exported), int64(len(exported)))
	rig.Must(t, err)
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	rig.Contains(t, strings.Join(names, "\n")+"\n", "p-uploads/submissions/", "-1/lib/mine\n", "-2/Makefile\n")

	rig.Must(t, os.Symlink("main.txt", filepath.Join(sheet, "link")))
	rig.Contains(t, submitPath(t, sheet, a.URL+"/p/").Body, "project_link", "“link”")
	rig.Contains(t, submitPath(t, filepath.Join(sheet, "lib"), a.URL+"/p/").Body, "project_incomplete", "Makefile")
}

func TestAnswersAreJudgedWithoutATimeAndTheEarlierWinsATie(t *testing.T) {
	t.Parallel()
	need.Program(t, "python3")
	folder := rig.NewFolder(t)
	rig.Must(t, os.Remove(folder.Config()))
	if output, err := rig.Command(t, "init", folder.Dir, "--kind", "predict").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	a := folder.Start()
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(a.Dir, name))
		rig.Must(t, err)
		return string(content)
	}
	// This one knows the public split by heart, and is far off on the private one.
	overfitted := read("instances/public.ans")
	for _, line := range strings.Fields(read("final/private.ans"))[1:] {
		id, _, _ := strings.Cut(line, ",")
		overfitted += id + ",0\n"
	}
	mean := read("solutions/mean.csv")
	var fromExcel strings.Builder
	for _, r := range "\uFEFF" + strings.NewReplacer(",", "\t", ".", ",", "\n", "\r\n").Replace(mean) {
		fromExcel.Write([]byte{byte(r), byte(r >> 8)})
	}
	first, leader := a.Judge("rent", mean), a.Judge("rent", overfitted)
	rig.Contains(t, first.Message, "The root mean squared error is 283.5834")
	for _, same := range []string{mean, fromExcel.String(), mean} {
		later := a.Judge("rent", same)
		rig.Equal(t, "the same answer again", []float64{later.Score, float64(later.Rank)}, []float64{first.Score, float64(a.Leaderboard("rent").Total)})
	}
	short := a.Judge("rent", "id,rent\n61,700\n")
	rig.Contains(t, short.Verdict+short.Message+short.Instances[0].Message, "no-score", "39 of 40 predictions are missing")
	rig.Contains(t, a.Get("/api/v1/submissions/"+first.ID).Body, `"time_ms":null`, `"language":null`)
	rig.Lacks(t, a.Get(first.Page()).Body+a.Get("/rent/").Body+a.Get("/rent/projector").Body, "0.0 ms", "Wall time", ">Time<")
	for _, path := range []string{"/api/v1/submissions/" + first.ID, "/api/v1/contests/rent/leaderboard"} {
		rig.Lacks(t, a.Get(path).Is(http.StatusOK).Body, `_ms":0`)
	}

	rig.Equal(t, "the leader", a.Read(leader).Rank, 1)
	a.Act("/contests/rent/close")
	a.Act("/contests/rent/final")
	rig.Eventually(t, "the private split has decided", func() bool {
		board := rig.Decode[rig.Leaderboard](a.Staff(http.MethodGet, "/contests/rent/leaderboard", ""))
		return board.Entries[0].Pseudonym == first.Pseudonym && board.Entries[4].Pseudonym == leader.Pseudonym
	})
}

func TestTheBuiltInComparisonQuotesNoHiddenAnswer(t *testing.T) {
	t.Parallel()
	a := rig.NewFolder(t, "  - {id: riddle, submission: answer, instances: instances}\n").
		Write("instances/1.in", "").Write("instances/1.ans", "rumpelstiltskin\n").Start()
	rig.Equal(t, "the right answer", a.Judge("riddle", "Rumpelstiltskin\r\n").Score, 1)
	rig.Contains(t, submitPath(t, a.Dir, a.URL+"/riddle/").Body, "is a folder; name the one file")
	wrong := a.Judge("riddle", "heinz")
	rig.Contains(t, wrong.Message, "Your answer was not accepted")
	rig.Lacks(t, a.Get("/api/v1/submissions/"+wrong.ID).Body+a.Get(wrong.Page()).Body, "rumpel")
}
