package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"flavium/app/e2e/rig"
)

// question presses a button, says no, and returns what was asked.
func question(w *rig.Window, button string) string {
	find := rig.Button(button)
	w.Await(find)
	return rig.Eval[string](w, `window.asked = "", window.confirm = (q) => ((asked = q), false), `+find+`.click(), asked`)
}

func TestAStudentsActionsEndOnAPageThatSaysSo(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	for score := range 6 {
		w.Upload(rig.Score(float64(score)))
		w.AwaitText("#rank", "1")
		if score < 4 { // several times, since the stream's news of it races with the answer
			w.Press("Delete")
			rig.Equal(t, "after deleting", w.Text("#done")+rig.Eval[string](w, "location.pathname"), "The submission is deleted, with its place on the leaderboard./sat/")
		} else {
			w.Press("To the leaderboard")
		}
	}
	rig.Contains(t, question(w, "Withdraw all but my best"), "Take 1 of your entries off")
	rig.Equal(t, "rows after saying no", a.Leaderboard("sat").Total, 2)
	w.Press("Withdraw all but my best")
	w.AwaitText("#done", "Entries withdrawn: 1.")

	w.Choose(" ")
	w.Press("Enter the arena")
	rig.Equal(t, "after an empty file", rig.Eval[string](w, `location.pathname + " " + mistake.nextElementSibling.id`), "/sat/ upload")
}

func TestAnUploadIsSentOnceAndCanBeSentAgainAfterAStop(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	other := w.Tab(a.URL + "/sat/")

	// The first try arrives, and its answer does not.
	w.Choose(rig.Score(1))
	rig.Eval[bool](w, `addEventListener("submit", (event) => {
		event.preventDefault(); fetch(upload.action, { method: "POST", body: new FormData(upload), credentials: "omit" }) }, { once: true }),
		upload.querySelector("button").click(), true`)
	w.AwaitText("#board", "1")
	w.Press("Enter the arena")
	w.AwaitText("#rank", "1")
	rig.Equal(t, "submissions", strings.Count(a.Staff(http.MethodGet, "/submissions", "").Body, `"number"`), 1)
	other.AwaitText("#yours", w.Text("h1"))
}

func TestStaffAreAskedFirstAndKeepWhatTheyTyped(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat", "tickets: self-service", "closes: 2090-01-01T00:00:00Z"))
	a.Post("/sat/ticket/new", nil)
	s := a.AwaitRunning(a.SubmitForm("sat", rig.Gate("never")))
	w := rig.NewBrowser(t).Window(a.URL + "/admin/contests/sat/tickets")
	w.Fill("[name=token]", rig.Token)
	w.Press("Sign in")

	w.Fill("[name=ticket]", "Nobody Here")
	rig.Contains(t, question(w, "Revoke"), "for good")
	w.Press("Revoke")
	a.Staff(http.MethodPost, "/contests/sat/tickets", `{"count":1}`).Is(http.StatusOK)
	w.AwaitText("#content", "Tickets so far: 2.")
	rig.Equal(t, "the form after an update", rig.Eval[string](w, `location.pathname + " " + mistake.closest("form").elements.ticket.value`), "/admin/contests/sat/tickets Nobody Here")

	keep(w, "mistake")
	w.Press("Overview")
	w.Fill("[name=minutes]", "10")
	rig.Eval[bool](w, `(async () => { const form = `+rig.Button("Extend")+`.form.cloneNode(true); // a double click
		await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual" });
		document.body.append(form), form.requestSubmit(); return true })()`)
	w.AwaitText("#done", "open until 2090-01-01 00:10 UTC")
	rig.Contains(t, question(w, "Back to the configured dates"), "until 2090-01-01 00:00 UTC", "stop counting")

	w.Press("Dashboard")
	rig.Contains(t, question(w, "Stop"), s.Pseudonym, "erased")
	rig.Equal(t, "the job after saying no", a.Read(s).State, "running")
	w.Press("Stop")
	w.AwaitText("#done", "Cancelled: 1.")
}

func TestWithoutScriptsAQuestionHasAPageOfItsOwn(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	s := a.Judge("sat", rig.Score(1))
	w := rig.NewBrowser(t).Window("about:blank")
	_, err := chromedp.Call(w.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	rig.Must(t, err)
	w.Go(a.URL + s.Page())
	w.Press("Delete")
	w.AwaitText(".lead", "for good?")
	rig.Equal(t, "rows before the answer", a.Leaderboard("sat").Total, 1)
	keep(w, "question")
	w.Press("Delete")
	w.AwaitText("#done", "is deleted")
}

func TestATabThatIsBornHiddenHoldsNoStream(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window("about:blank")
	w.BeforeEachPage(`window.away = true; Object.defineProperty(document, "hidden", { get: () => away });
		addEventListener("clock", () => (window.connected = true))`)
	w.Go(a.URL + "/sat/")
	w.Await("window.connected && !stream._htmx.sse.reader")
	s := a.Judge("sat", rig.Score(1))
	rig.Eval[bool](w, `away = false, document.dispatchEvent(new Event("visibilitychange"))`)
	w.AwaitText("#board", s.Pseudonym)
}

func TestAProjectorRecoversByItself(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	a.Judge("sat", rig.Score(1))
	leader := a.Judge("sat", rig.Score(2))
	projector := rig.NewBrowser(t).Window(a.URL + "/sat/projector")
	projector.AwaitText(".gold", leader.Pseudonym)
	defer stays(t, projector)()

	const hailing = `fanfare.getAnimations().length`
	a.Act(a.StaffPath(leader) + "/delete")
	projector.AwaitText(".gold .score", "1")
	rig.Equal(t, "fanfares for a deletion", rig.Eval[int](projector, hailing), 0)
	a.Judge("sat", rig.Score(3))
	projector.Await(hailing)

	a.Configure(rig.Shell("other"))
	a.Restart()
	projector.Await("!offline.hidden")
	a.Configure(rig.Shell("sat"))
	a.Restart()
	for _, action := range []string{"freeze", "close", "reveal"} {
		a.Act("/contests/sat/" + action)
	}
	projector.Await(`document.querySelector("#intro") && offline.hidden`)

	const press = `document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }))`
	projector.Tab("about:blank").SignIn(a.URL)
	rig.Eval[bool](projector, press)
	projector.Await(`document.querySelector("[data-step='1']")`)

	a.Stop()
	rig.Eval[bool](projector, press)
	projector.Await("!clicker.hidden")
	a.Restart()
	projector.Await("clicker.hidden && offline.hidden")
}

var screenshots = flag.String("screenshots", "", "a folder in which the tests of forms and layouts save what they see")

func keep(w *rig.Window, name string) {
	if *screenshots != "" {
		w.Screenshot(filepath.Join(*screenshots, name+".png"))
	}
}

// misfits lists what a page cuts off, pushes out of its card or window, or squeezes.
const misfits = `(() => {
	const found = [], name = (e) => e.tagName + "." + e.className + " " + e.textContent.trim().slice(0, 30);
	if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
	for (const e of document.querySelectorAll("main :is(h1, h2, p, dd, td, th, .figure, button, input, .chip)")) {
		const box = e.getBoundingClientRect(), card = e.closest(".card, .panel")?.getBoundingClientRect();
		if (!box.width || e.closest(".sr, .fanfare, .scroll") && !e.matches("td")) continue;
		if (e.matches("td, dd") && e.scrollWidth > e.clientWidth + 1) found.push(name(e) + " overruns");
		if (card && !e.closest(".scroll, .yours") && (box.right > card.right + 1 || box.bottom > card.bottom + 1)) found.push(name(e) + " leaves its card");
		if (e.matches(".board tbody .name") && box.width < 100) found.push(name(e) + " is squeezed");
	}
	for (const label of document.querySelectorAll(".chart text")) {
		if (label.textContent && label.getBoundingClientRect().height < 11) found.push(name(label) + " is tiny");
	}
	return found.slice(0, 3).join("; ");
})()`

func TestNoWidthBreaksAPage(t *testing.T) {
	const title = "title: Donaudampfschifffahrtsgesellschaftskapitänswettbewerb and the travelling salesperson, second edition"
	folder := rig.NewFolder(t, rig.Instances("sat", title, "checkScript: checker/check.sh", "scoreOrder: lowest", "uploadFilename: solution.sh",
		"columns: [{key: a, title: Longest leg}, {key: b, title: Crossings}]", "baselines: [{name: The nearest neighbour heuristic with restarts, file: baseline.sh}]"))
	a := folder.Write("baseline.sh", "echo 400000").Write("instances/1.in", "1").Write("instances/2.in", "2").Write("checker/check.sh",
		"#!/bin/sh\nread -r score\n[ -n \"$score\" ] || exit 43\necho $score >$3/score.txt\necho '{\"a\": 12345.5, \"b\": 7}' >$3/metrics.json\nexit 42\n").Start()
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	for i := range 26 {
		a.Judge("sat", fmt.Sprint("echo ", 61728394.061728-float64(i)))
	}
	w.Upload(`read -r n; [ $n = 2 ] || echo 5`)
	w.AwaitText("#rank", "27")
	result := rig.Eval[string](w, "location.pathname + location.search")
	w.Press("To the leaderboard")
	w.AwaitText("#board tr:target.own", "1 of 2 solved")
	a.Staff(http.MethodPost, "/submissions/2/hide", `{"reason":"`+strings.Repeat("Unacceptablysimilar", 20)+`"}`).Is(http.StatusOK)
	a.Get("/sat/?page=99").Is(http.StatusOK, "Page 2 of 2", "1 of 2 solved")
	w.SignIn(a.URL)

	look := func(page string, width, height int) {
		w.Do(chromedp.EmulateViewport(int64(width), int64(height)))
		if found := rig.Eval[string](w, misfits); found != "" {
			t.Errorf("%s at %d by %d: %s", page, width, height, found)
		}
		if width == 360 || width/40 == 25 || width >= 1400 {
			keep(w, fmt.Sprintf("%.24s-%d", strings.NewReplacer("/", "-", "?", "-").Replace(page), width))
		}
	}
	for _, page := range []string{"/sat/", result, "/admin", "/admin/workers", "/admin/staff", "/admin/submissions/2", "/admin/contests/sat", "/admin/contests/sat/results?page=9"} {
		w.Go(a.URL + page)
		rig.Lacks(t, w.Text("main"), "Nobody has scored")
		for width := 360; width <= 1400; width += 40 {
			look(page, width, 1400)
		}
	}

	w.Go(a.URL + "/sat/projector")
	for _, text := range []string{"", "The deadline is extended by ten minutes, because the network in the hall was down.", "Please check that your tour ends where it began, and visits every town just once."} {
		if text != "" {
			a.Staff(http.MethodPost, "/announcements", `{"text":"`+text+`"}`).Is(http.StatusOK)
			w.AwaitText("#news", text)
			w.Await(`!document.getAnimations().some((animation) => animation.id === "slide")`)
		}
		look("/sat/projector", 1024, 768)
		look("/sat/projector", 1920, 1080)
	}
}

func TestARevealOfManyPlacesBeginsWithTheFavourites(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	var favourite rig.Submission
	for score := range 12 {
		favourite = a.Judge("sat", rig.Score(float64(score)))
	}
	a.Act("/contests/sat/freeze")
	a.Act("/contests/sat/close")
	a.Staff(http.MethodPost, "/contests/sat/reveal", `{"count":12}`).Is(http.StatusOK)
	a.Act("/contests/sat/reveal/next")
	a.Get("/sat/projector").Is(http.StatusOK, favourite.Pseudonym)
}

func TestACheckersMessageKeepsItsLines(t *testing.T) {
	folder := rig.NewFolder(t, rig.Instances("sat", "checkScript: checker/check.sh"), rig.Shell("single", "checkScript: checker/check.sh", "regexScore: ''"))
	a := folder.Write("instances/sample/1.in", "").Write("solution.sh", "true").
		Write("checker/check.sh", "#!/bin/sh\nseq -f 'line %g' 14 >$3/teammessage.txt\nexit 42\n").Start()
	w := rig.NewBrowser(t).Window("about:blank")
	for _, id := range []string{"sat", "single"} {
		w.Go(a.URL + a.Judge(id, "true").Page())
		rig.Contains(t, rig.Eval[string](w, "document.body.innerText"), "line 1\nline 2\n", "line 13\nline 14")
		printed, err := rig.Command(t, "submit", filepath.Join(a.Dir, "solution.sh"), "--url", a.URL+"/"+id+"/").CombinedOutput()
		rig.Must(t, err)
		rig.Contains(t, string(printed), "line 1\nline 2\n", "line 13\nline 14")
	}
}
