package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"flavium/app/e2e/rig"
)

func TestATicketGivesOneRowWithItsBestResult(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: issued", "uploadsPerDay: 3", "timezone: Europe/Berlin"))
	a.SetTime(time.Date(2027, 1, 11, 22, 0, 0, 0, time.UTC))
	const call = "/api/v1/contests/sat/submissions"
	codes := rig.Decode[struct{ Tickets []string }](a.Staff(http.MethodPost, "/contests/sat/tickets", `{"count": 2}`).Is(http.StatusOK)).Tickets
	a.Upload(call, rig.Score(1)).Is(http.StatusForbidden, "needs a ticket")
	a.Upload(call, rig.Score(1), "ticket", "AAAA-AAAA-AAAA-AAAA").Is(http.StatusForbidden, "typos")
	a.Post("/sat/ticket/new", nil).Is(http.StatusForbidden)

	typed := " " + strings.ToLower(strings.ReplaceAll(codes[0], "-", " "))
	best, worse, crashed := a.Judge("sat", rig.Score(90), "ticket", codes[0]), a.Judge("sat", rig.Score(50), "ticket", typed), a.Judge("sat", "exit 1", "ticket", typed)
	rig.Equal(t, "pseudonyms", []string{worse.Pseudonym, crashed.Pseudonym}, []string{best.Pseudonym, best.Pseudonym})
	rig.Equal(t, "the leaderboard", a.Leaderboard("sat").Scores(), []float64{90})
	rig.Equal(t, "the worse one", worse.Unranked, "superseded")
	a.Get(worse.Page()).Is(http.StatusOK, `class="figure giant">1<`, "better result")

	phone := a.Visitor()
	phone.Post("/sat/ticket", url.Values{"ticket": {typed}}).Is(http.StatusSeeOther)
	phone.Get("/sat/").Is(http.StatusOK, best.ID, worse.ID, crashed.ID, codes[0], "0 of 3", "upload by upload")

	a.Do(http.MethodDelete, "/api/v1/submissions/"+best.ID, "").Is(http.StatusNoContent)
	rig.Equal(t, "the row after deleting the best", a.Leaderboard("sat").Scores(), []float64{50})
	phone.Upload("/sat/submit", rig.Score(1)).Is(http.StatusTooManyRequests, "3 uploads for today", "Europe/Berlin")
	a.Advance(time.Hour) // midnight in Berlin
	watching := phone.Stream("/sat/events")
	watching.Until("3 of 3")
	watching.Until(a.Submit("sat", rig.Score(60), "ticket", typed).ID)

	a.Staff(http.MethodPost, "/contests/sat/tickets/revoke", `{"ticket":"`+strings.ToLower(best.Pseudonym)+`"}`).Is(http.StatusOK)
	phone.Upload("/sat/submit", rig.Score(1)).Is(http.StatusForbidden, "revoked")
	rig.Lacks(t, phone.Get("/sat/").Body, worse.ID)
	rig.Equal(t, "a code is stored readably", rig.FilesHold(a.Data, codes[1]) || rig.FilesHold(a.Data, strings.ReplaceAll(codes[1], "-", "")), false)
}

func TestTicketsComeAsSlipsAsCSVAndBySelfService(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: self-service"))
	csrf := a.SignIn()
	issue := func(as string) string {
		return a.Post("/admin/contests/sat/tickets", url.Values{"csrf": {csrf}, "count": {"3"}, "as": {as}}).Is(http.StatusOK).Body
	}
	rig.Equal(t, "QR codes on the slips", strings.Count(issue("slips"), `class="qr"`), 3)
	link := "/sat/?ticket=" + strings.TrimSpace(rig.Between(issue("csv"), a.URL+"/sat/?ticket=", "\n"))[:19]

	student := a.Visitor()
	offered := student.Get(link).Is(http.StatusOK, `value="`+link[len(link)-19:])
	rig.Equal(t, "a cookie from following a link", offered.Header.Get("Set-Cookie"), "")
	student.Post("/sat/ticket/new", nil).Is(http.StatusSeeOther)
	s := student.SubmitForm("sat", rig.Score(1))
	student.Get("/sat/").Is(http.StatusOK, "<h2>"+s.Pseudonym)
	student.Post("/sat/ticket/forget", nil).Is(http.StatusSeeOther)
	rig.Lacks(t, student.Get("/sat/").Is(http.StatusOK, "Get a new ticket").Body, s.ID)
}

func TestThePrivacyPageFollowsTheSettings(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("plain"), rig.Shell("kept", keptUploads, "tickets: issued", "privacyNote: Ask *us*."))
	plain := a.Get("/plain/privacy").Is(http.StatusOK, "erased within seconds", "7 days at most", "183 days", "Nothing that is stored links")
	rig.Lacks(t, plain.Body, "ticket")
	kept := a.Get("/kept/privacy").Is(http.StatusOK, "2099-01-01", "Your ticket does", "<em>us</em>")
	rig.Lacks(t, kept.Body, "erased within seconds", "Nothing that is stored links")
}
