package e2e

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

var hiddenField = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)"`)

// formOn returns the hidden fields of the form that a page has for a path, and more as names and values in turn.
func formOn(t *testing.T, c *rig.Client, page, path string, more ...string) url.Values {
	t.Helper()
	form := url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(rig.Between(c.Get(page).Body, `action="`+path+`"`, "</form>"), -1) {
		form.Set(field[1], html.UnescapeString(field[2]))
	}
	if len(form) == 0 {
		t.Fatalf("%s has no form for %s", page, path)
	}
	for i := 0; i < len(more); i += 2 {
		form.Set(more[i], more[i+1])
	}
	return form
}

func TestAFormThatIsSentTwiceActsOnce(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: issued", "closes: 2090-01-01T00:00:00Z"))
	a.SignIn()
	twice := func(page, path string, more ...string) rig.Answer {
		form := formOn(t, a.Client, page, path, more...)
		var answers [2]rig.Answer
		var clicks sync.WaitGroup
		for i := range answers {
			clicks.Go(func() { answers[i] = a.Post(path, form) })
		}
		clicks.Wait()
		rig.Equal(t, "the second answer to "+path, [...]string{answers[1].Body, answers[1].Header.Get("Set-Cookie")}, [...]string{answers[0].Body, answers[0].Header.Get("Set-Cookie")})
		return answers[1]
	}

	const overview, tickets = "/admin/contests/sat", "/admin/contests/sat/tickets"
	twice(overview, overview+"/extend", "minutes", "10").Is(http.StatusSeeOther)
	a.Get(overview).Is(http.StatusOK, "open until 2090-01-01 00:10 UTC")
	twice(overview, overview+"/extend", "minutes", "10")
	a.Get(overview).Is(http.StatusOK, "open until 2090-01-01 00:20 UTC")

	for range 2 {
		twice("/admin", "/admin/announcements", "text", "Ten more minutes.")
	}
	rig.Equal(t, "announcements", strings.Count(a.Get("/sat/").Body, "Ten more minutes."), 2)

	twice(tickets, tickets, "count", "3", "as", "slips").Is(http.StatusOK)
	a.Get(tickets).Is(http.StatusOK, "Tickets so far: 3.")

	token := rig.Between(twice("/admin/staff", "/admin/staff", "name", "Tutor").Is(http.StatusOK).Body, `class="secret">`, "<")
	a.Get("/metrics", "Authorization", "Bearer "+token).Is(http.StatusOK)
}

func TestAFormDoesNothingOnceItsObjectHasChanged(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "closes: 2090-01-01T00:00:00Z"))
	a.SignIn()
	const overview = "/admin/contests/sat"
	extend := formOn(t, a.Client, overview, overview+"/extend", "minutes", "10")
	a.Staff(http.MethodPost, "/contests/sat/extend", `{"minutes": 30}`).Is(http.StatusOK)
	a.Post(overview+"/extend", extend).Is(http.StatusConflict, "Nothing was done", `name="minutes" value="10"`, "2090-01-01 00:30 UTC")

	first, second := a.AwaitRunning(a.Submit("sat", rig.Gate("first")+rig.Score(1))), a.Submit("sat", rig.Gate("second")+rig.Score(2))
	stopPath, cancelPath := "/admin"+a.StaffPath(first)+"/cancel", "/admin"+a.StaffPath(second)+"/cancel"
	stop, cancel := formOn(t, a.Client, "/admin", stopPath), formOn(t, a.Client, "/admin"+a.StaffPath(second), cancelPath)
	a.OpenGate("first")
	a.AwaitRunning(second)
	a.Post(stopPath, stop).Is(http.StatusConflict, "Nothing of that is waiting or running", "Dashboard")
	a.Post(cancelPath, cancel).Is(http.StatusConflict, "Nothing was done")
	a.OpenGate("second")
	rig.Equal(t, "the next student's score", a.Await(second).Score, 2)

	remove := formOn(t, a.Client, "/admin"+a.StaffPath(first), "/admin"+a.StaffPath(first)+"/delete")
	path := a.StaffPath(first)
	a.Act(path + "/delete")
	a.Post("/admin"+path+"/delete", remove).Is(http.StatusNotFound, "may have been deleted", "<h1>Dashboard")
}

func TestAnAnswerSaysWhatIsTrueNow(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", keptUploads), rig.Shell("other"))
	s := a.Judge("sat", rig.Score(1))
	a.Act("/queue/pause")
	a.Act("/contests/sat/pause")
	rig.Lacks(t, a.Act("/contests/sat/resume").Is(http.StatusOK, "The whole queue is paused").Body, "run again")
	a.Act(a.StaffPath(s)+"/rejudge").Is(http.StatusOK, "The whole queue is paused")
	a.SignIn()
	a.Get("/admin/contests/sat").Is(http.StatusOK, "The whole queue is paused")

	a.Act("/contests/other/pause")
	a.Act("/queue/resume").Is(http.StatusOK, "Paused: other.")
	a.Act("/contests/sat/resume").Is(http.StatusOK, "jobs run again")
	a.Act("/contests/sat/freeze").Is(http.StatusOK, "is open, and has no closing date. The leaderboard is frozen.")
}

func TestTheQueueShowsWhatAnUploadWouldMeet(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"), rig.Shell("other"))
	a.AwaitRunning(a.Submit("other", rig.Gate("never")))
	for range 5 {
		a.Submit("other", rig.Score(1))
	}
	rig.Contains(t, rig.Between(a.Get("/sat/").Body, `id="queue"`, "</div>"), `"figure">5<`, "An upload is running")
	rig.Equal(t, "the place of an upload", a.Submit("sat", rig.Score(1)).Position, 6)
}

func TestAMistakeComesBackBesideItsField(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: self-service", "uploadsPerDay: 1", "timezone: UTC"))
	a.SetTime(time.Date(2027, 1, 11, 22, 0, 0, 0, time.UTC))
	page := a.Post("/sat/ticket?lang=de", url.Values{"ticket": {`AB"<CD`}}).Is(http.StatusForbidden, `lang="de"`).Body
	rig.Contains(t, rig.Between(page, `id="do-sat-ticket"`, "</form>"), `value="AB&#34;&lt;CD"`, `role="alert"`, "Tippfehler")

	a.Post("/sat/ticket/new", nil)
	a.Upload("/sat/submit", " ").Is(http.StatusBadRequest, "Your file is empty", `id="upload"`)
	s := a.SubmitForm("sat", rig.Score(1))
	allowance := func() string { return rig.Between(a.Get("/sat/").Body, `id="allowance"`, "</div>") }
	rig.Contains(t, allowance(), "used its 1 uploads", "2027-01-12 00:00 UTC")
	open := a.Stream("/sat/events")
	a.Staff(http.MethodPost, "/contests/sat/tickets/revoke", `{"ticket":"`+s.Pseudonym+`"}`).Is(http.StatusOK)
	open.Until("has been revoked")
	rig.Contains(t, allowance(), "has been revoked")

	staff := a.Visitor()
	staff.SignIn()
	const tickets = "/admin/contests/sat/tickets"
	page = staff.Post(tickets+"/revoke", formOn(t, staff, tickets, tickets+"/revoke", "ticket", "Nobody Here")).Is(http.StatusNotFound).Body
	rig.Contains(t, rig.Between(page, `id="do-contests-sat-tickets-revoke"`, "</form>"), `value="Nobody Here"`, "no ticket with that code")
	a.Post("/nowhere/ticket", nil).Is(http.StatusNotFound, "Error 404")
}

func TestABrowserKeepsControlOfATermsUploads(t *testing.T) {
	t.Parallel()
	var contests []string
	for week := range 15 {
		contests = append(contests, rig.Shell("sheet-"+string(rune('a'+week))))
	}
	a := rig.Start(t, contests...)
	a.Act("/queue/pause")
	for week := range contests[1:] {
		for range 24 {
			a.Upload("/sheet-"+string(rune('b'+week))+"/submit", rig.Score(1)).Is(http.StatusSeeOther)
		}
		a.Act("/contests/sheet-" + string(rune('b'+week)) + "/cancel-waiting")
	}
	a.Act("/queue/resume")

	own := []rig.Submission{a.SubmitForm("sheet-a", rig.Score(0))}
	address, _ := url.Parse(a.URL) // it has been connected to
	earlier := a.HTTP.Jar.Cookies(address)
	for score := range 29 {
		if own = append(own, a.SubmitForm("sheet-a", rig.Score(float64(score+1)))); score == 3 {
			a.HTTP.Jar.SetCookies(address, earlier) // answers were lost, or another tab's came last
		}
	}
	page := a.Get("/sheet-a/").Body
	for _, s := range own {
		rig.Contains(t, page, a.Await(s).ID)
	}
	a.Post("/sheet-a/withdraw", nil).Is(http.StatusSeeOther)
	a.Get("/sheet-a/").Is(http.StatusOK, "Entries withdrawn: 29.", "Score 3 · withdrawn")
	rig.Equal(t, "the leaderboard", a.Leaderboard("sheet-a").Scores(), []float64{29})

	size := 0
	for _, cookie := range a.HTTP.Jar.Cookies(address) {
		size += len(cookie.String() + "; ")
	}
	if size > 1000 {
		t.Errorf("the cookies take %d bytes", size)
	}
}

func TestOwnSubmissionsSayWhyTheyHaveNoRank(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	hidden := a.Await(a.SubmitForm("sat", rig.Score(1)))
	a.Staff(http.MethodPost, a.StaffPath(hidden)+"/hide", `{"reason":"A copy."}`).Is(http.StatusOK)
	a.Act("/contests/sat/freeze")
	zero := a.Await(a.SubmitForm("sat", rig.Score(0)))
	a.Get("/sat/").Is(http.StatusOK, "Score 1 · hidden by staff", "Score 0 · pending")
	a.Get(zero.Page()).Is(http.StatusOK, "earned no points")
}

func TestSignInsAreListedAndLeadBack(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	code, err := a.Server.Arena.FirstLink()
	rig.Must(t, err)
	byLink := a.Visitor()
	link := formOn(t, byLink, "/admin/sign-in?code="+code, "/admin/sign-in")
	byLink.Post("/admin/sign-in", link).Is(http.StatusSeeOther)
	byLink.Post("/admin/sign-in", link).Is(http.StatusSeeOther) // a double click

	const deep = "/admin/submissions?contest=sat"
	signIn := func(form url.Values) string {
		form.Set("token", rig.Token)
		return a.Post("/admin/sign-in", form).Is(http.StatusSeeOther).Header.Get("Location")
	}
	rig.Equal(t, "where a deep link leads", signIn(formOn(t, a.Client, deep, "/admin/sign-in")), deep)
	rig.Equal(t, "where another site's leads", signIn(url.Values{"then": {"//elsewhere.example/admin/"}}), "/admin")

	end := "/admin/sessions/" + rig.Between(rig.Between(a.Get("/admin/staff").Body, "<td>sign-in link", "</tr>"), "/admin/sessions/", `"`)
	a.Post(end, formOn(t, a.Client, "/admin/staff", end)).Is(http.StatusSeeOther)
	byLink.Get("/admin").Is(http.StatusUnauthorized)

	freeze := formOn(t, a.Client, "/admin/contests/sat", "/admin/contests/sat/freeze")
	a.Advance(13 * time.Hour)
	a.Post("/admin/contests/sat/freeze", freeze).Is(http.StatusUnauthorized, "That was not done", `name="then" value="/admin/contests/sat"`)
}
