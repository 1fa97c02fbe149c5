package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"flavium/app/e2e/rig"
)

// fits checks that a projector's scene fills each usual screen and no more.
func fits(t *testing.T, w *rig.Window) {
	t.Helper()
	for _, size := range [][2]int64{{3840, 2160}, {1920, 1080}, {1024, 768}} {
		w.Do(chromedp.EmulateViewport(size[0], size[1]))
		beyond := rig.Eval[[]string](w, `[...document.querySelectorAll(".projector, #scene > *, .panel, .ladder")].filter((e) => {
			const box = e.getBoundingClientRect();
			return box.right > innerWidth + 1 || box.bottom > innerHeight + 1 || e.scrollWidth > e.clientWidth + 1;
		}).map((e) => e.className)`)
		rig.Equal(t, fmt.Sprint("what overflows at ", size), beyond, []string{})
	}
}

func TestAHallWatchesTheFreezeTheFinalAndTheReveal(t *testing.T) {
	a := finaleFolder(t).Start()
	browser := rig.NewBrowser(t)
	projector := browser.Window(a.URL + "/sat/projector")
	projector.AwaitText("#standings", "First place is free")
	projectorStays := stays(t, projector)

	fifth := a.Judge("sat", scoring(10, "echo 99"))
	projector.AwaitText(".gold", fifth.Pseudonym)
	third := a.Submit("sat", "echo printed >&2\n"+rig.Gate("third")+scoring(30, "echo 3.00703"))
	fourth := a.Submit("sat", scoring(20, "exit 1"))
	projector.AwaitText("#floor .figure", third.Pseudonym)
	projector.AwaitText("#floor .next", fourth.Pseudonym)
	projector.Await(`document.querySelector("#floor progress").value > 0`)
	rig.Lacks(t, projector.Text("body"), "printed")
	rig.Eval[bool](projector, `document.addEventListener("htmx:after:swap", () => {
		if (window.fanfare?.getAnimations().length) window.hailed = fanfare.textContent;
	}), true`)
	a.OpenGate("third")
	projector.Await("window.hailed?.includes(" + rig.JS(third.Pseudonym) + ")")
	a.Await(fourth)

	a.Act("/contests/sat/freeze")
	student := browser.Window(a.URL + "/sat/")
	student.Upload(rig.Gate("winner") + scoring(25, "echo 5.00705"))
	projector.AwaitText("#floor", "An upload is running")
	projector.AwaitText(".count", "1")
	rig.Equal(t, "progress in a freeze", rig.Eval[bool](projector, `!!document.querySelector("progress")`), false)
	a.OpenGate("winner")
	student.AwaitText("#status", "frozen")
	second := a.Judge("sat", scoring(40, "echo 4.00704"))
	a.Staff(http.MethodPost, "/announcements", `{"text":"`+strings.Repeat("Quiet, please. ", 33)+`"}`).Is(http.StatusOK)
	projector.AwaitText("#news", "Quiet")
	fits(t, projector)
	a.Act("/contests/sat/close")

	staff := browser.Window(a.URL + "/admin")
	staff.SignIn(a.URL)
	staff.Go(a.URL + "/admin/contests/sat/finale")
	staff.Fill("#final [name=count]", "4")
	staff.Press("Start the final")
	staff.AwaitText("#final", "The final has ended")
	staff.Go(a.URL + "/admin/contests/sat/rehearsal?top=4&step=4")
	staff.Do(chromedp.KeyEvent(kb.ArrowRight))
	staff.AwaitText(".spotlight", "5.00705")
	staff.Go(a.URL + "/admin/contests/sat/finale")
	staff.Fill("#reveal [name=count]", "4")
	staff.Press("Start the reveal")
	projector.AwaitText("#intro", "Who has won?")

	names := []string{student.Text("h1"), second.Pseudonym, third.Pseudonym, fourth.Pseudonym}
	results := []string{"5.00705", "4.00704", "3.00703", "No score"}
	truth := strings.Fields("1:5.00705 2:4.00704 3:3.00703 4:0 5:10")
	stream := a.Stream("/sat/projector/events")
	press := func(key string, step int) {
		t.Helper()
		staff.Do(chromedp.KeyEvent(key))
		for _, w := range []*rig.Window{staff, projector} {
			w.Await(fmt.Sprintf(`document.querySelector('[data-step="%d"]')`, step))
		}
	}
	for i, key := range []string{kb.ArrowRight, kb.PageDown, " ", kb.ArrowDown, kb.PageDown} {
		open := 4 - i
		if open == 1 {
			a.Stop()
			projector.Await(`!document.querySelector("#offline").hidden`)
			a.Restart()
			projector.Await(`document.querySelector("#offline").hidden`)
			staff.Go(a.URL + "/sat/projector")
			staff.AwaitText(".spotlight", names[2])
			stream = a.Stream("/sat/projector/events")
		}
		press(key, i+1)
		rig.Equal(t, "the public places", places(a.Leaderboard("sat")), strings.Join(truth[open:], " "))
		rig.Equal(t, "contenders", rig.Eval[int](projector, `document.querySelectorAll(".contender").length`), open)
		if open < 4 {
			rig.Contains(t, projector.Text(".latest"), fmt.Sprint(open+1), names[open], results[open])
		}
		if open > 0 {
			student.AwaitText("#status", fmt.Sprint("You are in the top ", open))
		}
		stream.Until(fmt.Sprintf(`data-step="%d"`, i+1))
		sent := stream.Seen.String() + everythingPublic(a, second) + student.Text("body") + projector.Text("body")
		rig.Lacks(t, sent, results[:min(open, 3)]...)
	}
	student.AwaitText("#rank", "1")
	student.AwaitText("#final", results[0])
	projector.Await(`!document.querySelector(".spotlight").getAnimations({subtree: true}).length`)
	fits(t, projector)
	press(kb.PageUp, 4)
	student.AwaitText("#status", "You are in the top 1")
	press(kb.PageDown, 5)

	press(kb.PageDown, 6)
	rig.Equal(t, "the lanes", rig.Eval[[]string](projector, `[...document.querySelectorAll("#race .name")].map((e) => e.textContent)`), names[:3])
	projector.Await(`parseFloat(stopwatch.textContent) > 0`)
	fits(t, projector)
	a.Get("/api/v1/contests").Is(http.StatusOK, `"frozen":true`)
	press(kb.PageDown, 7)
	for i, medal := range []string{"gold", "silver", "bronze"} {
		rig.Contains(t, projector.Text("#podium ."+medal), names[i], results[i])
	}
	fits(t, projector)
	a.Get("/api/v1/contests").Is(http.StatusOK, `"frozen":false`)
	rig.Equal(t, "the published places", places(a.Leaderboard("sat")), truePlaces(a))
	projectorStays()

	projector.Do(chromedp.KeyEvent("t"), chromedp.KeyEvent("f"))
	projector.Await(`document.fullscreenElement && getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"`)
}
