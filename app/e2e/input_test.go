package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "limits: {upload: 100KiB, waiting: 2}"))
	a.Act("/queue/pause")
	form, contentType := rig.Multipart(rig.Score(1))
	boundary := rig.Between(contentType+";", "boundary=", ";")
	for _, route := range []struct{ path, unknown string }{
		{"/sat/submit", "/nope/submit"}, {"/api/v1/contests/sat/submissions", "/api/v1/contests/nope/submissions"},
	} {
		post := func(body string) rig.Answer {
			return a.Do(http.MethodPost, route.path, body, "Content-Type", contentType)
		}
		a.Post(route.path, nil).Is(http.StatusBadRequest, "No file came")
		post(strings.NewReplacer("original-name.txt", "", rig.Score(1), "").Replace(form)).Is(http.StatusBadRequest, "No file came")
		post(form[:len(form)-20]).Is(http.StatusBadRequest, "incomplete")
		post(strings.TrimSuffix(form, "--"+boundary+"--\r\n")+form).Is(http.StatusBadRequest, "More than one file")
		a.Upload(route.path, "").Is(http.StatusBadRequest, "empty", "Save it")
		a.Upload(route.path, "PK\x03\x04").Is(http.StatusBadRequest, "ZIP", "solution.sh")
		a.Upload(route.path, "%PDF-1.7").Is(http.StatusBadRequest, "PDF")
		a.Upload(route.path, "\xca\xfe\xba\xbe").Is(http.StatusBadRequest, "compiled Java class")
		a.Upload(route.path, strings.Repeat("#", 100<<10+1)).Is(http.StatusRequestEntityTooLarge, "100 KiB")
		a.Upload(route.path, strings.Repeat("#", 20<<20)).Is(http.StatusRequestEntityTooLarge, "100 KiB")
		a.Upload(route.unknown, rig.Score(1)).Is(http.StatusNotFound, "no such contest")
	}
	for _, id := range []string{"", "abc", "1%20OR%201=1", "%00", "5d0c1f0e-7a55-4d0e-9a6b-0123456789ab"} {
		a.Get("/sat/results?id="+id).Is(http.StatusNotFound, "link")
		a.Get("/sat/results/events?id=" + id).Is(http.StatusNotFound)
		a.Get("/api/v1/submissions/"+id).Is(http.StatusNotFound, `"code"`, `"message"`)
		a.Do(http.MethodDelete, "/api/v1/submissions/"+id, "").Is(http.StatusNotFound)
	}
	tooLong, _ := rig.Multipart(strings.Repeat("#", 170<<10))
	unknownLength, err := http.Post(a.URL+"/api/v1/contests/sat/submissions", contentType, struct{ io.Reader }{strings.NewReader(tooLong)})
	if err == nil { // the refusal may reach a client that is still sending as a reset
		rig.Equal(t, "the refusal", unknownLength.Status+" "+unknownLength.Header.Get("Content-Type"), "413 Request Entity Too Large application/json")
		rig.Must(t, unknownLength.Body.Close())
	}
	a.Get("/nope/").Is(http.StatusNotFound, "no such contest")
	a.Get("/api/v1/contests/sat/leaderboard?limit=-1").Is(http.StatusBadRequest, "whole numbers")
	a.Get("/api/v1/contests/sat/leaderboard?offset=9223372036854775807").Is(http.StatusOK)
	a.Get("/sat/?page=9223372036854775807").Is(http.StatusOK)

	a.Submit("sat", strings.Repeat("#", 100<<10))
	a.Upload("/sat/submit", rig.Score(1)).Is(http.StatusTooManyRequests, "queue is full", "Try again")
}

func TestABrowserKeepsItsNewestAndItsBestOfTwoHundred(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.SetTime(time.Date(2027, 1, 11, 0, 10, 0, 0, time.UTC))
	var best, newest rig.Submission
	for i := range 200 {
		if newest = a.Await(a.SubmitForm("sat", rig.Score(float64(100-(i-7)*(i-7))))); i == 7 {
			best = newest
		}
	}
	page := a.Get("/sat/").Is(http.StatusOK, best.ID, newest.ID, "Rank 1<", "Rank 200<", "2027-01-11 00:1")
	rig.Equal(t, "caching", page.Header.Get("Cache-Control"), "private, no-store")
	rig.Contains(t, rig.Between(page.Body, `id="pinned"`, "</section>"), `class="own"`)
	rig.Lacks(t, rig.Between(page.Body, `id="board"`, `id="pinned"`), newest.Pseudonym+" <")
	a.Visitor().Get("/sat/?page=8").Is(http.StatusOK, newest.Pseudonym, "Page 8 of 8")

	a.Post("/sat/withdraw", nil).Is(http.StatusSeeOther)
	rig.Equal(t, "the best and a withdrawn one", fmt.Sprint(a.Read(best).Rank, " ", a.Read(newest).Unranked), "1 withdrawn")

	for _, cookie := range []string{"garbled", "%%%.\"", strings.Repeat("AAAA.", 800), strings.Repeat("A", 40)} {
		a.Visitor().Get("/sat/", "Cookie", "flavium_sat="+cookie+"; flavium-ticket_sat="+cookie+"; flavium-staff="+cookie).Is(http.StatusOK)
	}
}

func TestOneBrowsersTwentyUploadsLetAnotherIn(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.AwaitRunning(a.SubmitForm("sat", rig.Gate("never")))
	for range 19 {
		a.SubmitForm("sat", rig.Score(1))
	}
	rig.Equal(t, "the other's position", a.Visitor().SubmitForm("sat", rig.Score(1)).Position, 2)
}

func TestAHallBehindOneAddressIsNeverRefused(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.Act("/queue/pause")
	var hall sync.WaitGroup
	for range 600 {
		hall.Go(func() { a.Upload("/api/v1/contests/sat/submissions", rig.Score(1)).Is(http.StatusCreated) })
	}
	hall.Wait()
	a.Get("/api/v1/contests").Is(http.StatusOK, `"waiting":600`)
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x>"'</hx-partial>`
	a := rig.Start(t, rig.Shell("sat"))
	a.SignIn()
	a.Act("/queue/pause")
	s := a.Submit("sat", `printf '%s\n\nevent: done\n\n\revent: reload\r\r' "$(sed -n 's/^#//p' "$0")"; echo 'score <img>'`+"\n#"+markup)
	stream := a.Stream(s.Events())
	a.Staff(http.MethodPost, "/announcements", `{"text":`+rig.JS(markup+"\n\nevent: done")+`}`).Is(http.StatusOK)
	a.Act("/queue/resume")
	a.Await(s)
	a.Staff(http.MethodPost, a.StaffPath(s)+"/hide", `{"reason":`+rig.JS(markup)+`}`).Is(http.StatusOK)
	for !strings.Contains(stream.Seen.String(), "have hidden") {
		if event := stream.Next(); event.Name != "" && event.Name != "clock" {
			t.Errorf("the text made an event named %q", event.Name)
		}
	}
	for _, shown := range []string{
		stream.Seen.String(), a.Get(s.Page()).Body, a.Get("/sat/").Body, a.Get("/admin").Body, a.Get("/admin/staff").Body, a.Get("/admin" + a.StaffPath(s)).Body,
	} {
		rig.Contains(t, shown, "&lt;img src=x&gt;")
		rig.Lacks(t, shown, "<img")
	}
}
