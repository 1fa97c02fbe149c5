package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

func TestOneResultHasRankOneEverywhere(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	s := a.Await(a.SubmitForm("sat", "echo warning >&2\n"+rig.Score(87.5)))
	rig.Equal(t, "the result", fmt.Sprint(s.Verdict, " ", s.Score, s.Rank), "scored 87.5 1")
	rig.Equal(t, "stdout", s.Stdout, "score 87.5\n")
	rig.Equal(t, "stderr", s.Stderr, "warning\n")
	rig.Equal(t, "the url", s.URL, a.URL+s.Page())
	rig.Equal(t, "the rank in JSON", a.Leaderboard("sat").Entries[0].Rank, 1)
	a.Get(s.Page()).Is(http.StatusOK, `class="figure giant">1<`, "<title>Rank 1 · "+s.Pseudonym)
	a.Get("/results?id="+s.ID).Is(http.StatusOK, s.Pseudonym)
	a.Get("/").Is(http.StatusOK, `class="rank figure">1<`, ">Rank 1<")
	a.Get("/sat/results/log?id="+s.ID).Is(http.StatusOK, "stdout =====\nscore 87.5\n", "stderr =====\nwarning\n")
	a.Get("/healthz").Is(http.StatusOK)

	a.Restart()
	rig.Equal(t, "the submission after a restart", a.Read(s), s)
}

func TestWhatDoesNotApplyIsNull(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.Act("/queue/pause")
	s := a.Submit("sat", "exit 3")
	nulls := []string{`"score":null`, `"time_ms":null`, `"rank":null`, `"instances":null`}
	a.Get("/api/v1/submissions/"+s.ID).Is(http.StatusOK, append(nulls, `"state":"waiting"`, `"position":1`, `"verdict":null`, `"stdout":null`)...)
	a.Act("/queue/resume")
	a.Await(s)
	a.Get("/api/v1/submissions/"+s.ID).Is(http.StatusOK, append(nulls, `"position":null`, `"verdict":"run-failed"`)...)
	a.Get("/api/v1/contests/sat/leaderboard").Is(http.StatusOK, `"total":0,"entries":[]`)
}

func TestFiftyUploadsAtOnceRunOnceEachAndOneAtATime(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("one"), rig.Shell("two"))
	submissions := make([]rig.Submission, 50)
	var students sync.WaitGroup
	for i := range submissions {
		students.Go(func() {
			submissions[i] = a.Submit([]string{"one", "two"}[i%2], "date +%s%N; "+rig.Score(float64(i))+"date +%s%N")
		})
	}
	students.Wait()
	var runs [][]string
	names := map[string]bool{}
	for i, s := range submissions {
		s = a.Await(s)
		rig.Equal(t, "a score", s.Score, float64(i))
		runs, names[s.Contest+s.Pseudonym] = append(runs, strings.Split(s.Stdout, "\n")), true
	}
	slices.SortFunc(runs, slices.Compare)
	for i := 1; i < len(runs); i++ {
		if runs[i][0] < runs[i-1][2] {
			t.Errorf("two runs overlap: %v and %v", runs[i-1], runs[i])
		}
	}
	rig.Equal(t, "pseudonyms", len(names), 50)
	rig.Equal(t, "rows", []int{a.Leaderboard("one").Total, a.Leaderboard("two").Total}, []int{25, 25})
}

func TestEachFormLeadsToItsOwnContest(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("one"), rig.Shell("two"))
	a.Get("/").Is(http.StatusOK, `href="/one/"`, `href="/two/"`)
	action := rig.Between(a.Get("/two/").Body, `enctype="multipart/form-data" action="`, `"`)
	rig.Contains(t, a.Upload(action, rig.Score(1)).Is(http.StatusSeeOther).Header.Get("Location"), "/two/results?id=")
	body, contentType := rig.Multipart(rig.Score(1))
	short := a.Do(http.MethodPost, "/submit", strings.Replace(body, `name="file"`, `name="solution"`, 1), "Content-Type", contentType)
	rig.Contains(t, short.Is(http.StatusSeeOther).Header.Get("Location"), "/one/results?id=")
}

func TestTheScriptGetsTheSameBytes(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat", "uploadFilename: Solver.java"))
	a := folder.Write("scripts/run.sh", "#!/bin/sh\nsha256sum Solver.java\n").Start()
	source := "// Gr\xfc\xdfe, 5 \x80\r\nclass Solver {}\r\n\r\n"
	rig.Contains(t, a.Judge("sat", source).Stdout, fmt.Sprintf("%x", sha256.Sum256([]byte(source))))
}

func TestScoresAreRankedAsShown(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("high"), rig.Shell("low", "scoreOrder: lowest"))
	for id, want := range map[string][]float64{"high": {0.12344, 0.12341}, "low": {0.12341, 0.12344}} {
		for _, score := range []string{"0.12341", "0.12344", "NaN", "Inf", "-Inf", "1e999", ""} {
			a.Judge(id, "echo score "+score)
		}
		rig.Equal(t, id, a.Leaderboard(id).Scores(), want)
		a.Get("/"+id+"/").Is(http.StatusOK, ">0.12341<", ">0.12344<")
	}
}

func TestNothingOfAnUploadStaysOnDisk(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.Act("/queue/pause")
	small, large := a.Submit("sat", "# small-canary\n"+rig.Score(1)), a.Submit("sat", strings.Repeat("# large-canary\n", 20_000)+"echo printed-canary")
	rig.Equal(t, "a waiting upload is found by the search", rig.FilesHold(a.Data, "small-canary"), true)
	a.Act("/queue/resume")
	a.Await(small)
	a.Await(large)
	rig.Eventually(t, "the uploads are erased", func() bool {
		return !rig.FilesHold(a.Data, "small-canary") && !rig.FilesHold(a.Data, "large-canary")
	})
	rig.Equal(t, "the file's name or the sender is stored",
		rig.FilesHold(a.Data, "original-name") || rig.FilesHold(a.Data, "127.0.0.1") || rig.FilesHold(a.Data, "Go-http-client"), false)

	rig.Equal(t, "the log is stored", rig.FilesHold(a.Data, "printed-canary"), true)
	a.Do(http.MethodDelete, "/api/v1/submissions/"+large.ID, "").Is(http.StatusNoContent)
	rig.Eventually(t, "a deleted submission is erased", func() bool {
		return !rig.FilesHold(a.Data, "printed-canary") && !rig.FilesHold(a.Data, large.ID)
	})
}

// sleeping reports whether a process runs "sleep" with this argument.
func sleeping(seconds string) bool {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is sound
	return slices.ContainsFunc(lines, func(path string) bool {
		line, _ := os.ReadFile(path) // it may have ended
		return string(line) == "sleep\x00"+seconds+"\x00"
	})
}

// ownSeconds is a long sleep that no other test, here or in another process, asks for.
func ownSeconds(test int) string { return fmt.Sprintf("600.%d%07d", test, os.Getpid()) }

func TestStoppingARunningJobEndsItsProcessAndStartsTheNext(t *testing.T) {
	t.Parallel()
	a, seconds := rig.Start(t, rig.Shell("sat")), ownSeconds(1)
	deleted, stopped := a.Submit("sat", "sleep "+seconds), a.Submit("sat", "echo begun; sleep "+seconds)
	next := a.Submit("sat", rig.Score(1))
	rig.Eventually(t, "the job sleeps", func() bool { return sleeping(seconds) })
	page := a.Stream(deleted.Events())
	a.Do(http.MethodDelete, "/api/v1/submissions/"+deleted.ID, "").Is(http.StatusNoContent)
	page.Until("reload")
	a.Get("/api/v1/submissions/" + deleted.ID).Is(http.StatusNotFound)

	a.Stream(stopped.Events()).Until("begun")
	a.Act(a.StaffPath(stopped) + "/cancel")
	rig.Equal(t, "the next job", a.Await(next).Rank, 1)
	stopped = a.Read(stopped)
	rig.Equal(t, "the stopped job", stopped.State+" "+stopped.Stdout, "cancelled begun\n")
	rig.Equal(t, "a process is left", sleeping(seconds), false)
}

func TestHiddenInstancesShowOnlyVerdictAndTime(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat", "checkScript: checker/check.sh", "starter: starter.sh"))
	folder.Write("starter.sh", "# start here\n").
		Write("instances/sample/open.in", "public-input\n").Write("instances/secret/hidden-name.in", "hidden-input\n").
		Write("checker/check.sh", "#!/bin/sh\necho \"said <b>$(cat)</b>\" >\"$3/teammessage.txt\"\nexit 42\n")
	a := folder.Start()
	a.Act("/queue/pause")
	s := a.Submit("sat", "tee /dev/stderr")
	stream := a.Stream(s.Events())
	a.Act("/queue/resume")
	stream.Until(`id="rank"`)
	for _, shown := range []string{
		stream.Seen.String(), a.Get(s.Page()).Body, a.Get("/api/v1/submissions/" + s.ID).Body, a.Get("/sat/results/log?id=" + s.ID).Body,
	} {
		rig.Contains(t, shown, "public-input")
		rig.Lacks(t, shown, "hidden-input", "hidden-name", "<b>public")
	}
	a.Staff(http.MethodGet, a.StaffPath(s), "").Is(http.StatusOK, "hidden-input", "hidden-name")
	a.Get("/sat/starter").Is(http.StatusOK, "# start here")
	rig.Lacks(t, a.Get("/sat/samples.zip").Is(http.StatusOK, "samples/open.in").Body, "hidden-name")
}

func TestAHiddenInstanceSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat", "limits: {output: 1MiB}"))
	for i, input := range []string{"right", "divide", "divide", "chatty", "exit"} {
		folder.Write(fmt.Sprintf("instances/%d.in", i), input+"\n").Write(fmt.Sprintf("instances/%d.ans", i), "ok\n")
	}
	a := folder.Start()
	const source = `read x; case $x in divide) kill -FPE $$;; chatty) yes >&2;; exit) exit 77;; esac; echo ok`
	s := a.Judge("sat", source)
	page := a.Get(s.Page()).Is(http.StatusOK, "2, 3:</b> Your program most likely divided", "limit of 1 MiB, and stderr counts", "ended with an error").Body
	rig.Lacks(t, page, "status 77")
	rig.Contains(t, s.Instances[4].Message, "ended with an error")
	a.Staff(http.MethodGet, a.StaffPath(s), "").Is(http.StatusOK, "status 77")
	startSubmit(t, source, a.URL+"/sat/").ends(0, "Instance 2: Your program most likely divided", "Instance 4: The run printed more")
}

func TestARunDoesNotWaitForAServerThatIsStopped(t *testing.T) {
	t.Parallel()
	const limit = 8 * time.Second
	folder := rig.NewFolder(t, rig.Shell("sat", fmt.Sprintf("limits: {runTime: %v}", limit)))
	server := folder.Serve()
	s := server.Submit("sat", "echo started\n"+rig.Gate("go")+"head -c 5000000 /dev/zero >&2\n"+rig.Score(1))
	stream := server.Stream(s.Events())
	defer stream.Close()
	stream.Until("started")
	rig.Must(t, server.Command.Process.Signal(syscall.SIGSTOP))
	folder.OpenGate("go")
	time.AfterFunc(limit, func() { _ = server.Command.Process.Signal(syscall.SIGCONT) })
	rig.Equal(t, "the verdict", server.Await(s).Verdict, "scored")
}

func TestContendersAreMeasuredAgainAndBaselinesStandUnranked(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat", "timing: {repeats: 3, top: 1, budget: 5m}", "baselines: [{name: Naive, file: solutions/naive.sh}]"))
	a := folder.Write("solutions/naive.sh", rig.Score(5)).Start()
	leader, trailer := a.Judge("sat", rig.Score(9)), a.Judge("sat", rig.Score(1))
	rig.Equal(t, "runs", []int{leader.Runs, trailer.Runs}, []int{3, 1})
	rig.Equal(t, "ranks", []int{leader.Rank, trailer.Rank}, []int{1, 2})
	rig.Equal(t, "the output of three runs", leader.Stdout, "score 9\n")
	a.Get(leader.Page()).Is(http.StatusOK, "Naive beaten", "median of 3", "ahead of 100%")
	a.Get(trailer.Page()).Is(http.StatusOK, "Still to beat: Naive")
	rig.Contains(t, rig.Between(a.Get("/sat/").Body, leader.Pseudonym, trailer.Pseudonym), "Naive")

	a.Restart()
	rig.Equal(t, "baselines after a restart", len(a.Leaderboard("sat").Baselines), 1)
	a.Write("solutions/naive.sh", rig.Score(10))
	a.Act("/reload")
	a.Stream(leader.Events()).Until("Still to beat: Naive, score 10")
}
