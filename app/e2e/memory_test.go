package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
)

// staysBounded fails the test if the server has ever held more than docs/deployment.md says.
func staysBounded(t *testing.T, server *rig.Process) {
	t.Helper()
	build, _ := debug.ReadBuildInfo()
	racing := slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // which multiplies it
	if peak := server.PeakMemory(); peak > 512*contest.MiB && !racing {
		t.Errorf("the server held %s", peak)
	}
}

func answerOn(t *testing.T, conn net.Conn) (status int, body string) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	rig.Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	rig.Must(t, err)
	return response.StatusCode, string(content)
}

func TestALongLogCostsWhatIsShownOfIt(t *testing.T) {
	t.Parallel()
	server := rig.NewFolder(t, rig.Shell("sat")).Serve()
	s := server.Judge("sat", rig.Chatty)
	page := server.Get(s.Page()).Is(http.StatusOK, ">1\n2\n3\n", "left out here", "199999\n200000\n").Body
	if len(page) > 128<<10 || len(s.Stdout)+len(s.Stderr) < 2000<<10 {
		t.Errorf("the page has %d bytes, and the call %d of output", len(page), len(s.Stdout)+len(s.Stderr))
	}
	download := "/sat/results/log?id=" + s.ID
	rig.Equal(t, "the download is the call's output", server.Get(download).Body == "===== stdout =====\n"+s.Stdout+"\n===== stderr =====\n"+s.Stderr, true)
	var followed strings.Builder
	for stream, event := server.Stream("/api/v1/submissions/"+s.ID+"/events"), (rig.Event{}); event.Name != "result"; event = stream.Next() {
		var output struct{ Stream, Text string }
		if event.Name == "output" && json.Unmarshal([]byte(event.Data), &output) == nil && output.Stream == "stderr" {
			followed.WriteString(output.Text)
		}
	}
	rig.Equal(t, "the stream is the call's output", followed.String() == strings.Replace(s.Stderr, "\n[... output left out ...]\n\n", "", 1), true)

	var unread []net.Conn
	for range 100 {
		for _, path := range []string{s.Page(), download, "/api/v1/submissions/" + s.ID} {
			unread = append(unread, server.Begin("GET "+path+" HTTP/1.1\r\n", ""))
		}
	}
	server.Get("/healthz").Is(http.StatusOK)
	var readers sync.WaitGroup
	for _, conn := range unread {
		readers.Go(func() {
			// On a slow machine, some wait too long for their turn.
			status, body := answerOn(t, conn)
			if status != http.StatusOK || !strings.Contains(body, "200000") {
				rig.Contains(t, body, "too busy")
			}
		})
	}
	readers.Wait()
	staysBounded(t, server)
}

func TestUnfinishedBodiesTakeNoMemoryAndHoldNobodyUp(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat"))
	server, source := folder.Serve(), "# body-canary\n"+rig.Padded(contest.MiB-100)
	var last net.Conn
	for range 600 {
		last = server.BeginUpload("sat", source)
	}
	rig.Equal(t, "another upload's score", server.Judge("sat", rig.Padded(contest.MiB)).Score, 1)
	rig.Equal(t, "the disk has a body's text or file name", rig.FilesHold(folder.Data, "original-name") || opened(t, server, "body-canary"), false)
	_, err := io.WriteString(last, "\n")
	rig.Must(t, err)
	status, _ := answerOn(t, last)
	rig.Equal(t, "the one that finished", status, http.StatusCreated)
	staysBounded(t, server)
}

// opened reports whether one of the first files without a name that the server has open holds a text.
func opened(t *testing.T, server *rig.Process, text string) (holds bool) {
	files := 0
	for descriptor := range 100 {
		path := fmt.Sprintf("/proc/%d/fd/%d", server.Command.Process.Pid, descriptor)
		if target, _ := os.Readlink(path); strings.Contains(target, ".scratch-") {
			content, _ := os.ReadFile(path) // it may have been closed
			files, holds = files+1, holds || strings.Contains(string(content), text)
		}
	}
	if files == 0 {
		t.Error("no body waits in a file")
	}
	return holds
}

func TestLargeUploadsAtOnceTakeTurnsInMemory(t *testing.T) {
	t.Parallel()
	server := rig.NewFolder(t, rig.Shell("sat", "uploadFilename: solution.bin", "limits: {upload: 100MiB}")).
		Write("scripts/run.sh", "#!/bin/sh\necho score $(cksum <solution.bin | cut -d' ' -f2)\n").Serve()
	source := rig.Padded(100 * contest.MiB)
	var conns []net.Conn
	for range 6 {
		conns = append(conns, server.BeginUpload("sat", source))
	}
	for _, conn := range conns {
		_, err := io.WriteString(conn, "\n")
		rig.Must(t, err)
	}
	taken := 0
	for _, conn := range conns {
		var s rig.Submission
		if status, body := answerOn(t, conn); status != http.StatusCreated { // on a slow machine
			rig.Contains(t, body, "too busy")
		} else if rig.Must(t, json.Unmarshal([]byte(body), &s)); server.Await(s).Score == float64(len(source)) {
			taken++
		} else {
			t.Errorf("the job got %v bytes", server.Read(s).Score)
		}
	}
	rig.Equal(t, "some were taken", taken > 0, true)
	staysBounded(t, server)
}

func TestABodyIsTakenOnlyWholeAndWithinItsLimit(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	for _, size := range []contest.Bytes{100, 8 * contest.KiB, 100 * contest.KiB, 2 * contest.MiB} {
		body, contentType := rig.Multipart(rig.Padded(size))
		head := "POST " + uploadCall + " HTTP/1.1\r\nContent-Type: " + contentType + "\r\n"
		const chunked = "Transfer-Encoding: chunked\r\n"
		whole, cutShort := http.StatusCreated, http.StatusBadRequest
		if size > contest.MiB {
			whole, cutShort = http.StatusRequestEntityTooLarge, http.StatusRequestEntityTooLarge
		}
		for _, test := range []struct {
			header, body string
			want         int
		}{
			{fmt.Sprintf("Content-Length: %d\r\n", len(body)), body, whole},
			{fmt.Sprintf("Content-Length: %d\r\n", len(body)+1), body, cutShort},
			{chunked, fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(body), body), whole},
			{chunked, fmt.Sprintf("%x\r\n%s\r\n", len(body), body), cutShort},
		} {
			conn := a.Begin(head+test.header, test.body)
			rig.Must(t, conn.(*net.TCPConn).CloseWrite())
			status, _ := answerOn(t, conn)
			rig.Equal(t, fmt.Sprintf("%s with %q", size, test.header), status, test.want)
		}
	}
}

func TestANewLeaderCostsAPageLittleHoweverManyInstancesThereAre(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat"))
	for i := range 400 {
		folder.Write(fmt.Sprintf("instances/%d.in", i), fmt.Sprintln(i)).Write(fmt.Sprintf("instances/%d.ans", i), fmt.Sprintln(i))
	}
	a := folder.Start()
	own := a.Judge("sat", "exec sed 's/^1$/wrong/'")
	page := a.Get(own.Page()).Is(http.StatusOK, "✓ 400").Body
	stream := a.Stream(html.UnescapeString("/sat/results/events?" + rig.Between(page, "/sat/results/events?", `"`)))
	stream.Until("#comparison")
	frame := stream.Until(a.Judge("sat", "exec cat").Pseudonym + ", the leader")
	rig.Lacks(t, stream.Seen.String(), "#instances")
	if points := strings.Count(frame, "L"); points < 80 || points > 170 {
		t.Errorf("two curves have %d points", points)
	}
}

func TestAnExportOfManyBatchesKeepsItsOrder(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat", "baselines: [{name: Naïve, file: solutions/naive.sh}]"))
	a := folder.Write("solutions/naive.sh", rig.Score(5)).Start()
	third := a.Judge("sat", rig.Score(1))
	a.Act("/queue/pause")
	for range 600 {
		a.Submit("sat", rig.Score(1))
	}
	a.Act("/contests/sat/cancel-waiting")
	a.Act("/queue/resume")
	second, first := a.Judge("sat", rig.Score(2)), a.Judge("sat", rig.Score(3))

	type row struct {
		Pseudonym string
		Number    int
	}
	rows := rig.Decode[struct{ Results []row }](a.Staff(http.MethodGet, "/contests/sat/export.json", "")).Results
	lines := strings.Split(a.Staff(http.MethodGet, "/contests/sat/export.csv", "").Is(http.StatusOK, "\uFEFFrank,").Body, "\r\n")
	rig.Equal(t, "rows and lines", []int{len(rows), len(lines)}, []int{604, 606})
	for i, want := range []string{first.Pseudonym, second.Pseudonym, third.Pseudonym, "Naïve"} {
		rig.Equal(t, "a row", rows[i].Pseudonym, want)
		rig.Contains(t, lines[i+1], want)
	}
	rig.Equal(t, "the rest are as they came", slices.IsSortedFunc(rows[3:], func(x, y row) int { return x.Number - y.Number }), true)
}
