package bench

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/e2e/rig"
	"flavium/app/live"
)

// cookies lets n students upload twice each, and returns their cookies.
func (s server) cookies(n int) []string {
	address, err := url.Parse(s.URL)
	rig.Must(s.b, err)
	cookies := make([]string, n)
	for i := range cookies {
		student := s.Visitor()
		student.SubmitForm("sat", rig.Score(float64(i%50)))
		s.Await(student.SubmitForm("sat", rig.Score(float64(i%50+40))))
		cookies[i] = student.HTTP.Jar.Cookies(address)[0].String()
		student.HTTP.CloseIdleConnections()
	}
	return cookies
}

func serveCourse(b *testing.B, submissions int) server {
	folder := rig.NewFolder(b, rig.Shell("sat"))
	seed(b, folder, course{submissions: submissions})
	return serve(b, folder)
}

func BenchmarkFanOut(b *testing.B) {
	const streams = 10_000
	for _, kind := range []string{"without", "with"} {
		b.Run(kind+" a cookie", func(b *testing.B) {
			s, cookies := serveCourse(b, 1000), []string{""}
			if kind == "with" {
				cookies = s.cookies(200)
			}
			leader := s.StaffPath(s.Judge("sat", rig.Score(1000)))
			frame := live.Event{Data: []byte(s.Stream("/sat/events").Until(boardMark))}.Frame()
			before := memoryOf(s.pid())
			viewers := s.viewers(streams, cookies...)
			actions := []string{"/hide", "/restore"}
			times := medians(9, cpuFor(b, s.pid(), func() {
				s.Staff(http.MethodPost, leader+actions[0], `{"reason":"measuring"}`).Is(http.StatusOK)
				actions[0], actions[1] = actions[1], actions[0]
				viewers.await(streams)
			}))
			each, work := (memoryOf(s.pid())-before)/streams, "10,000 streams "+kind+" a cookie"
			viewers.leave()
			bare := s.static(string(frame))
			viewers = bare.viewers(streams, "")
			times = append(times, medians(9, cpuFor(b, bare.pid(), func() {
				bare.Get("/broadcast")
				viewers.await(streams)
			}))...)
			if kind == "with" {
				against("One leaderboard change to "+work+", CPU", times[0], times[1], 0)
				rows = append(rows, row{work: "Memory for each of " + work, figure: each.String()})
				return
			}
			against("One leaderboard change to "+work+", CPU", times[0], times[1], 1.25)
			within("Memory for each of "+work, each.String(), "≤ 8 KB", each <= 8000)
		})
	}
}

func BenchmarkContestPage(b *testing.B) {
	const loads = 1000
	for name, entries := range map[string]int{"1,000": 1000, "100,000": 100_000} {
		s := serveCourse(b, entries)
		for _, viewer := range []struct {
			name    string
			cookies []string
			target  float64
		}{{"", []string{""}, 2}, {", with a cookie", s.cookies(200), 10}} {
			get := func(from server, i int) string {
				cookie := viewer.cookies[i%len(viewer.cookies)]
				return from.Get("/sat/", "Accept-Encoding", "gzip", "Accept-Language", "en-GB,en;q=0.9", "Cookie", cookie).Is(http.StatusOK).Body
			}
			load := func(from server) func() time.Duration {
				return cpuFor(b, from.pid(), func() {
					for i := range loads {
						get(from, i)
					}
				})
			}
			times := medians(5, load(s), load(s.static(get(s, 0))))
			against("The contest page with "+name+" entries"+viewer.name+", CPU", times[0]/loads, times[1]/loads, viewer.target)
		}
	}
}

func BenchmarkHall(b *testing.B) {
	folder := rig.NewFolder(b, rig.Shell("sat")).Write("scripts/run.sh", "#!/bin/sh\nsleep 0.25\necho score 1\n")
	perJob := map[int]time.Duration{}
	for _, students := range []int{300, 600} {
		folder.Data = b.TempDir()
		s := serve(b, folder)
		submissions := make([]rig.Submission, students)
		var hall sync.WaitGroup
		acknowledged := timed(func() {
			for i := range submissions {
				hall.Go(func() { submissions[i] = s.Visitor().Submit("sat", strings.Repeat("# source\n", 1000)) })
			}
			hall.Wait()
		})()
		watchers := newAudience(b)
		for _, submission := range submissions {
			watchers.join(s, submission.Events(), "", `"#actions"`)
			watchers.await(1)
		}
		const jobs = 20
		var marker rig.Submission
		for _, submission := range submissions {
			if marker = s.Read(submission); marker.Position > jobs && marker.Position < 2*jobs {
				break
			}
		}
		stream := s.Stream(marker.Events())
		perJob[students] = cpuFor(b, s.pid(), func() { stream.Until(verdictMark) })() / time.Duration(marker.Position+1)
		if students == 600 {
			within("600 uploads at once, all acknowledged", show(acknowledged), "≤ 1 s", acknowledged <= time.Second)
		}
		watchers.leave()
		rig.Must(b, s.End(syscall.SIGTERM))
	}
	against("CPU for each finished job with 600 watching their position (floor: with 300)", perJob[600], perJob[300], 2)
}

func BenchmarkFootprint(b *testing.B) {
	const settling = 3 * time.Second
	small := serveCourse(b, 1000)
	small.cookies(3)
	time.Sleep(settling)
	memory := memoryOf(small.pid())
	within("Idle memory of all processes, 1,000 entries", memory.String(), "≤ 50 MiB", memory <= 50*contest.MiB)

	weight := 0
	fetch := func(path string) string {
		answer := small.Visitor().Get(path, "Accept-Encoding", "gzip").Is(http.StatusOK)
		weight += len(answer.Body) + len(fmt.Sprint(answer.Header))
		return small.Visitor().Get(path).Body
	}
	page := fetch("/sat/")
	for _, asset := range regexp.MustCompile(`/assets/[^"]+`).FindAllString(page, -1) {
		if font := rig.Between(fetch(asset), "src: url(", ")"); font != "" {
			fetch("/assets/" + font)
		}
	}
	weight += len(small.Stream(html.UnescapeString(rig.Between(page, `hx-sse:connect="`, `"`))).Until("#queue"))
	within("A first visit, on the wire", fmt.Sprintf("%.1f KB", float64(weight)/1000), "≤ 70 KB", weight <= 70_000)
	rig.Must(b, small.End(syscall.SIGTERM))

	folder := rig.NewFolder(b, rig.Shell("sat"))
	seed(b, folder, course{submissions: 100_000})
	start := medians(5, func() time.Duration {
		var s server
		took := timed(func() {
			s = serve(b, folder)
			s.Get("/sat/").Is(http.StatusOK, "podium first")
		})()
		rig.Must(b, s.End(syscall.SIGTERM))
		return took
	})[0]
	within("Start to first page, 100,000 entries", show(start), "≤ 500 ms", start <= 500*time.Millisecond)
	large := serve(b, folder)
	large.Get("/sat/")
	time.Sleep(settling)
	memory = memoryOf(large.pid())
	rows = append(rows, row{work: "Idle memory of all processes, 100,000 entries", figure: memory.String()})
}
