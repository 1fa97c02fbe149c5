package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"flavium/app"
	"flavium/app/cli"
	"flavium/app/e2e/rig"
)

// transcript is what a command has printed so far.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func (t *transcript) await(test *testing.T, text string) {
	test.Helper()
	rig.Eventually(test, "it prints "+text, func() bool { return strings.Contains(t.String(), text) })
}

// submitRun is a "flavium submit" under way.
type submitRun struct {
	t              *testing.T
	stdout, stderr transcript
	interrupt      func()
	code           chan int
}

func startSubmit(t *testing.T, source, address string, flags ...string) *submitRun {
	t.Helper()
	file := filepath.Join(t.TempDir(), "my solution.sh")
	rig.Must(t, os.WriteFile(file, []byte(source), 0o644))
	ctx, interrupt := context.WithTimeout(t.Context(), rig.Patience)
	r := &submitRun{t: t, interrupt: interrupt, code: make(chan int, 1)}
	go func() {
		r.code <- cli.Run(ctx, append([]string{"submit", file, "--url", address}, flags...), &r.stdout, &r.stderr)
	}()
	return r
}

// ends waits for the exit code, and looks for parts in stderr.
func (r *submitRun) ends(code int, parts ...string) *submitRun {
	r.t.Helper()
	if got := <-r.code; got != code {
		r.t.Fatalf("exit code %d, want %d: %s", got, code, r.stderr.String())
	}
	rig.Contains(r.t, r.stderr.String(), parts...)
	return r
}

func (r *submitRun) submission() rig.Submission {
	r.t.Helper()
	r.stderr.await(r.t, "results?id=")
	return rig.Submission{ID: rig.Between(r.stderr.String(), "results?id=", "\n"), Contest: "a"}
}

func underPath(path string) func(*app.Options) {
	return func(o *app.Options) { o.Site.BaseURL = &url.URL{Scheme: "http", Host: "127.0.0.1", Path: path} }
}

// meddlingProxy passes requests on to an arena, and lets a test spoil the answers.
func meddlingProxy(t *testing.T, a *rig.Arena, meddle func(*http.Response) error) string {
	t.Helper()
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: a.Server.Address()})
	proxy.ModifyResponse = meddle
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

func TestSubmitShowsTheQueueTheOutputAndTheRank(t *testing.T) {
	a := rig.Start(t, rig.Shell("a"))
	a.AwaitRunning(a.Submit("a", rig.Gate("first")+rig.Score(9)))
	a.Submit("a", rig.Score(1))

	// The euro sign is split over two writes.
	r := startSubmit(t, `echo oops >&2; printf 'price \342\202'`+"\n"+rig.Gate("rest")+`printf '\254\r\nscore 7'`, a.URL+"/a/")
	r.stderr.await(t, "Number 2 in the queue")
	rig.Contains(t, r.stderr.String(), a.URL+r.submission().Page())
	a.OpenGate("first")
	r.stdout.await(t, "price ")
	a.OpenGate("rest")

	r.ends(0, "oops\n", "Verdict:   scored\n", "Score:     7\n", "Rank:      2 of 3\n")
	rig.Equal(t, "stdout", r.stdout.String(), "price €\r\nscore 7")
	rig.Lacks(t, r.stderr.String(), "price")
}

func TestSubmitTakesAddressesAsPeoplePasteThem(t *testing.T) {
	one := rig.Start(t, rig.Shell("a"))
	two := rig.NewFolder(t, rig.Shell("a"), rig.Shell("b")).Start(underPath("/cs/arena"))
	moved := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+two.Server.Address()+r.URL.Path, http.StatusMovedPermanently)
	}))
	defer moved.Close()

	for _, address := range []string{
		one.URL, one.URL + "/?lang=de", one.URL + "/a", one.URL + "/results?id=x", one.Server.Address() + "/a/", " '" + one.URL + "/a/' ",
	} {
		startSubmit(t, rig.Score(1), address).ends(0, "Contest a")
	}
	for _, address := range []string{
		two.URL + "/b", two.URL + "//b/?lang=de#top", two.URL + "/b/results?id=x", two.URL + "/b/projector",
		two.URL + "/api/v1/contests/b/submissions", moved.URL + "/cs/arena/b/",
	} {
		startSubmit(t, rig.Score(1), address).ends(0, "Contest b", "/cs/arena/b/results?id=")
	}

	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Sign in</p>") }))
	startSubmit(t, rig.Score(1), elsewhere.URL+"/a/").ends(1, "no arena answers")
	elsewhere.Close()
	startSubmit(t, rig.Score(1), elsewhere.URL+"/a/").ends(1, "cannot reach")
	startSubmit(t, rig.Score(1), two.URL).ends(1, "names no contest", two.URL+"/a/", two.URL+"/b/")
	startSubmit(t, rig.Score(1), one.URL+"/aa/").ends(1, `no contest "aa"`, one.URL+"/a/")
	startSubmit(t, rig.Score(1), "not an address").ends(1, "not a web address")
	rig.Equal(t, "entries", []int{one.Leaderboard("a").Total, two.Leaderboard("a").Total, two.Leaderboard("b").Total}, []int{6, 0, 6})
}

func TestSubmitGivesRefusalsAndFailuresInTheArenasWords(t *testing.T) {
	a := rig.Start(t, rig.Shell("a", "limits: {upload: 1KiB}"), rig.Shell("b", "tickets: self-service"))
	startSubmit(t, "", a.URL+"/a/").ends(1, "Your file is empty.")
	startSubmit(t, strings.Repeat("#", 1025), a.URL+"/a/").ends(1, "larger than the limit of 1")
	startSubmit(t, rig.Score(1)+strings.Repeat("#", 1024-len(rig.Score(1))), a.URL+"/a/").ends(0)
	startSubmit(t, "exit 3", a.URL+"/a/").ends(1, "Verdict:   run-failed", "Message: ")

	refusal := rig.Decode[struct{ Message string }](a.Upload("/api/v1/contests/b/submissions", rig.Score(1)))
	startSubmit(t, rig.Score(1), a.URL+"/b/").ends(1, "flavium: "+refusal.Message+"\n")
	ticket := rig.Decode[struct{ Ticket, Pseudonym string }](a.Post("/api/v1/contests/b/tickets", nil))
	startSubmit(t, rig.Score(2), a.URL+"/b/", "--ticket", ticket.Ticket).ends(0, ticket.Pseudonym)
	startSubmit(t, rig.Score(1), a.URL+"/b/?ticket="+ticket.Ticket).ends(0, "another result holds your ticket's row")
}

func TestSubmitPrintsOneJSONObject(t *testing.T) {
	a := rig.Start(t, rig.Shell("a"))
	r := startSubmit(t, "echo oops >&2\n"+rig.Score(7), a.URL, "--json").ends(0, "results?id=")
	var printed rig.Submission
	rig.Must(t, json.Unmarshal([]byte(r.stdout.String()), &printed))
	rig.Equal(t, "the submission", printed, a.Read(printed))
	rig.Equal(t, "its output", printed.Stdout+printed.Stderr, "score 7\noops\n")

	rig.Contains(t, startSubmit(t, "", a.URL, "--json").ends(1).stdout.String(), `{"code":"upload_empty","message":"Your file`)
	rig.Contains(t, startSubmit(t, "x", a.URL+"/b/", "--json").ends(1).stdout.String(), `{"code":"upload_failed"`)
}

func TestSubmitLosesAndRepeatsNothingWhenTheConnectionDrops(t *testing.T) {
	a := rig.Start(t, rig.Shell("a"))
	var streams atomic.Int64
	address := meddlingProxy(t, a, func(r *http.Response) error {
		if strings.HasSuffix(r.Request.URL.Path, "/events") {
			r.Body = struct {
				io.Reader
				io.Closer
			}{io.LimitReader(r.Body, 700+211*streams.Add(1)), r.Body}
		}
		return nil
	})
	r := startSubmit(t, `for i in $(seq 30); do printf "out $i"; echo "err $i" >&2; sleep 0.01; echo .; done; echo score 1`, address).ends(0)

	stored := a.Read(r.submission())
	rig.Equal(t, "stdout", r.stdout.String(), stored.Stdout)
	var stderr string
	for line := range strings.Lines(r.stderr.String()) {
		if strings.HasPrefix(line, "err ") {
			stderr += line
		}
	}
	rig.Equal(t, "stderr", stderr, stored.Stderr)
	if streams.Load() < 3 || strings.Count(stderr, "\n") != 30 {
		t.Errorf("%d connections brought: %s", streams.Load(), stderr)
	}
}

func TestSubmitMarksWhatALongLogLeavesOut(t *testing.T) {
	a := rig.Start(t, rig.Shell("a", "limits: {log: 4KiB}"))
	r := startSubmit(t, "seq 200000; echo score 1", a.URL).ends(0)
	rig.Contains(t, r.stdout.String(), "1\n2\n3\n", "output left out", "\n200000\nscore 1\n")
}

func TestSubmitNeverUploadsTwice(t *testing.T) {
	a := rig.Start(t, rig.Shell("a"))
	var uploads atomic.Int64
	address := meddlingProxy(t, a, func(r *http.Response) error {
		if r.Request.Method == http.MethodPost {
			return fmt.Errorf("the answer to upload %d is lost", uploads.Add(1))
		}
		return nil
	})
	startSubmit(t, rig.Score(1), address).ends(1, "may be in the queue", address+"/a/")
	rig.Equal(t, "uploads", uploads.Load(), 1)
}

func TestSubmitFollowsAcrossARestart(t *testing.T) {
	a := rig.Start(t, rig.Shell("a"))
	r := startSubmit(t, "echo begun\n"+rig.Gate("end")+rig.Score(3), a.URL)
	r.stdout.await(t, "begun\n")
	a.Stop()
	r.stderr.await(t, "Reconnecting")
	a.OpenGate("end")
	a.Restart()
	r.ends(0, "starts again", "Rank:      1 of 1")
	rig.Equal(t, "stdout", r.stdout.String(), "begun\nbegun\nscore 3\n")
}

func TestSubmitEndsWhenInterruptedDeletedOrCancelled(t *testing.T) {
	a := rig.Start(t, rig.Shell("a"))
	left := startSubmit(t, rig.Gate("end")+rig.Score(3), a.URL)
	a.AwaitRunning(left.submission())
	left.interrupt()
	left.ends(130, "carries on")

	deleted := startSubmit(t, rig.Score(1), a.URL)
	a.Do(http.MethodDelete, "/api/v1/submissions/"+deleted.submission().ID, "").Is(http.StatusNoContent)
	deleted.ends(1, "There is no such submission.")

	cancelled := startSubmit(t, rig.Score(1), a.URL)
	a.Act(a.StaffPath(a.Read(cancelled.submission())) + "/cancel")
	cancelled.ends(1, "The staff took this upload out")

	a.OpenGate("end")
	rig.Equal(t, "the score of the one left alone", a.Await(left.submission()).Score, 3)
}

func TestTheJSONStreamResumesEndsAndKeepsSecrets(t *testing.T) {
	a := rig.NewFolder(t, rig.Instances("a")).
		Write("instances/sample/1.in", "public\n").Write("instances/sample/1.ans", "public\n").
		Write("instances/secret/hidden-name.in", "classified\n").Write("instances/secret/hidden-name.ans", "classified\n").Start()
	s := a.Submit("a", `tee /dev/stderr; printf '\n\nevent: result\r\n' >&2`)
	path := "/api/v1/submissions/" + s.ID + "/events"
	whole := a.Get(path).Is(http.StatusOK, `"text":"public\n"`, `"verdict":"scored"`).Body
	rig.Lacks(t, whole, "classified", "hidden-name")
	rig.Equal(t, "results", strings.Count(whole, "\nevent: result\n"), 1)

	cursor := rig.Between(whole, "event: result\nid: ", "\n")
	rig.Lacks(t, a.Get(path+"?from="+cursor).Is(http.StatusOK, "event: result").Body, "event: output", "event: restart")
	a.Get(path, "Last-Event-ID", "nonsense").Is(http.StatusBadRequest, "bad_cursor")
	a.Get("/api/v1/submissions/nonsense/events").Is(http.StatusNotFound, "malformed_id")
}
