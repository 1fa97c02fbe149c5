package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

var kills = flag.Int("kills", 8, "how often TestNoAcknowledgedUploadIsLostToACrash kills the server")

// tryUpload returns the submission if the server acknowledged it.
func tryUpload(client *rig.Client, source string) (s rig.Submission, acknowledged bool) {
	body, contentType := rig.Multipart(source)
	response, err := client.HTTP.Post(client.URL+"/api/v1/contests/sat/submissions", contentType, strings.NewReader(body))
	if err != nil {
		return s, false
	}
	defer response.Body.Close()
	acknowledged = response.StatusCode == http.StatusCreated && json.NewDecoder(response.Body).Decode(&s) == nil
	return s, acknowledged
}

func TestNoAcknowledgedUploadIsLostToACrash(t *testing.T) {
	t.Parallel()
	folder, random := rig.NewFolder(t, rig.Shell("sat", "limits: {waiting: 100000}")), rand.New(rand.NewPCG(3, 0))
	var mu sync.Mutex
	acknowledged := map[float64]rig.Submission{} // by the score that it must get
	for round := range *kills {
		server := folder.Serve()
		var students sync.WaitGroup
		first := make(chan struct{}, 1)
		for student := range 3 {
			students.Go(func() {
				for i := range 12 {
					score := float64(round*1000 + student*100 + i)
					s, ok := tryUpload(server.Client, rig.Score(score))
					if !ok {
						return
					}
					mu.Lock()
					acknowledged[score] = s
					mu.Unlock()
					select {
					case first <- struct{}{}:
					default:
					}
					time.Sleep(time.Duration(i) * time.Millisecond) // spreads the load over the time to the kill
				}
			})
		}
		<-first
		time.Sleep(time.Duration(random.IntN(120_000)) * time.Microsecond) // the random moment
		_ = server.End(syscall.SIGKILL)                                    // which is its error
		students.Wait()
	}

	server := folder.Serve()
	givenUp := 0
	for score, s := range acknowledged {
		if server.Await(s).Verdict == "system-error" { // it was running at three kills
			givenUp++
			server.Act(server.StaffPath(s) + "/retry")
		}
		rig.Equal(t, "a score", server.Await(s).Score, score)
	}
	ranked := map[float64]int{}
	for offset, total := 0, 1; offset < total; offset += 1000 {
		server.Act("/queue/pause")
		page := rig.Decode[rig.Leaderboard](server.Get(fmt.Sprint("/api/v1/contests/sat/leaderboard?limit=1000&offset=", offset)))
		for _, score := range page.Scores() {
			ranked[score]++
		}
		total = page.Total
	}
	for score := range acknowledged {
		rig.Equal(t, fmt.Sprint("rows with the score ", score), ranked[score], 1)
	}
	t.Logf("%d kills, %d acknowledged uploads, %d given up and retried", *kills, len(acknowledged), givenUp)
}

func TestAJobThatIsRunningAtEachCrashIsGivenUp(t *testing.T) {
	t.Parallel()
	folder, seconds := rig.NewFolder(t, rig.Shell("sat")), ownSeconds(2)
	server := folder.Serve()
	poison, next := server.Submit("sat", "exec sleep "+seconds), server.Submit("sat", rig.Score(1))
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL} {
		rig.Eventually(t, "the job runs", func() bool { return sleeping(seconds) })
		stream := server.Stream(poison.Events())
		if err := server.End(signal); signal == syscall.SIGTERM {
			rig.Must(t, err)
			for err == nil {
				_, err = stream.Read()
			}
			rig.Equal(t, "how the stream ends", err, io.EOF)
		}
		rig.Eventually(t, "the job has died with the server", func() bool { return !sleeping(seconds) })
		server = folder.Serve()
	}
	rig.Equal(t, "the next job", server.Await(next).Rank, 1)
	rig.Equal(t, "the verdict", server.Read(poison).Verdict, "system-error")
}

func TestASecondServerOnTheSameDataIsRefused(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Shell("sat"))
	server := folder.Serve()
	output, err := folder.ServeCommand().CombinedOutput()
	if err == nil {
		t.Error("the second server ended without an error")
	}
	rig.Contains(t, string(output), "another server is using", "--data")
	rig.Equal(t, "the first one", server.Judge("sat", rig.Score(1)).Rank, 1)
}

func TestTheLogHoldsNoAddressSecretOrSource(t *testing.T) {
	t.Parallel()
	folder := rig.NewFolder(t, rig.Instances("sat", "checkScript: checker/check.sh"))
	server := folder.Write("instances/1.in", "").Write("checker/check.sh", "#!/bin/sh\ncat >&2\nexit 1\n").Serve()
	s := server.Judge("sat", "echo source-canary")
	server.Do("BREW", s.Page(), "")
	server.Get(s.Page(), "Cookie", strings.Repeat("x", 17<<10))
	folder.Configure(rig.Shell("renamed"))
	rig.Must(t, server.Command.Process.Signal(syscall.SIGHUP))
	rig.Eventually(t, "SIGHUP has reloaded", func() bool { return strings.Contains(server.Log(), "was reloaded") })
	server.Get("/renamed/").Is(http.StatusOK)
	rig.Contains(t, server.Log(), "system error")
	rig.Lacks(t, server.Log(), "127.0.0.1", s.ID, "source-canary")
}
