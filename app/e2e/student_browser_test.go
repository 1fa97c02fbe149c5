package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"flavium/app/e2e/rig"
)

// stays marks a page, and returns a check that it has not been loaded again since.
func stays(t *testing.T, w *rig.Window) func() {
	rig.Eval[bool](w, "window.marked = true")
	return func() {
		t.Helper()
		rig.Equal(t, "the page is the same one", rig.Eval[bool](w, "window.marked === true"), true)
	}
}

func TestThreeStudentsWatchTheirUploadsLive(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	browser := rig.NewBrowser(t)
	onlooker := browser.Window(a.URL + "/")
	onlooker.AwaitText("#board", "Nobody has scored yet")
	defer stays(t, onlooker)()

	var students []*rig.Window
	for i, score := range []float64{10, 30, 20} {
		student := browser.Window(a.URL + "/sat/")
		student.Upload(fmt.Sprintf("echo thinking %d\n", i) + rig.Gate(fmt.Sprint(i)) + rig.Score(score))
		students = append(students, student)
	}
	first, second, third := students[0], students[1], students[2]
	secondStays, thirdStays := stays(t, second), stays(t, third)
	second.AwaitText("#position", "1")
	third.AwaitText("#position", "2")
	third.Await(`document.title.startsWith("Number 2 in the queue")`)
	onlooker.AwaitText("#queue", "2")

	a.OpenGate("0")
	first.AwaitText("#rank", "1")
	third.AwaitText("#position", "1")
	third.AwaitText("#status", "Your turn comes in about")
	onlooker.AwaitText("#board tbody tr", first.Text("h1"))

	second.AwaitText("#log", "thinking 1")
	second.Await(`document.title.startsWith("Running")`)
	rig.Lacks(t, second.Text("#log"), "score 30")
	a.OpenGate("1")
	second.AwaitText("#rank", "1")
	first.AwaitText("#rank", "2")
	onlooker.AwaitText("#board tbody tr", second.Text("h1"))

	a.OpenGate("2")
	third.Await(`document.title.startsWith("Rank 2")`)
	onlooker.AwaitText("#board tbody tr:nth-child(2)", third.Text("h1"))
	secondStays()
	thirdStays()

	name := third.Text("h1")
	third.Press("To the leaderboard")
	third.AwaitText("#board tr.own", name)
	third.AwaitText("#yours", "Rank 2")
	rig.Equal(t, "rows marked as the onlooker's", rig.Eval[int](onlooker, `document.querySelectorAll(".own").length`), 0)

	first.Press("Delete")
	onlooker.Await(`document.querySelectorAll("#board tbody tr").length === 2`)
}

func TestDroppingAFileUploadsItUnlessItIsTooLarge(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat", "limits: {upload: 1KiB}"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	drop := func(content string) {
		rig.Eval[bool](w, `{ const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File([`+rig.JS(content)+`], "a.sh"));
			document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true })) }`)
	}
	drop(strings.Repeat("#", 2000))
	rig.Contains(t, rig.Eval[string](w, `document.querySelector("#upload input").validationMessage`), "larger than the limit of 1 KiB")
	drop(rig.Score(7))
	w.AwaitText("#rank", "1")
}

func TestTheLogLosesAndRepeatsNoLine(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	w.Upload("seq 1 100\nprintf 10\n" + rig.Gate("reloaded") + "echo 1; seq 102 200\n" + rig.Gate("dropped") +
		"seq 201 300\n" + rig.Gate("scrolled") + "seq 301 400\n" + rig.Score(1))
	const atEnd = `log.scrollHeight - log.scrollTop - log.clientHeight < 2`
	w.AwaitText("#open", "10")
	w.Do(chromedp.Reload())
	a.OpenGate("reloaded")
	w.AwaitText("#lines", "200")

	rig.Eval[bool](w, `stream._htmx.sse.reader.cancel(), true`)
	a.OpenGate("dropped")
	w.AwaitText("#lines", "300")
	w.Await(atEnd + " && log.scrollTop > 0")

	rig.Eval[bool](w, `new Promise((done) => requestAnimationFrame(() => {
		log.addEventListener("scroll", () => done(true)); log.scrollTop = 50 }))`)
	a.OpenGate("scrolled")
	w.AwaitText("#rank", "1")
	rig.Equal(t, "where the reader scrolled to", rig.Eval[int](w, "log.scrollTop"), 50)

	var want strings.Builder
	for i := 1; i <= 400; i++ {
		fmt.Fprintln(&want, i)
	}
	rig.Equal(t, "the log", rig.Eval[string](w, `[...log.querySelectorAll(".stdout")].map((e) => e.textContent).join("")`), want.String()+"score 1\n")
}

func TestAPageSaysThatItIsCutOffAndRecovers(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	w.Upload("echo started\n" + rig.Gate("restarted") + rig.Score(1))
	w.AwaitText("#log", "started")
	defer stays(t, w)()
	a.Stop()
	w.Await("!offline.hidden")
	a.Restart()
	a.OpenGate("restarted")
	w.AwaitText("#rank", "1")
	w.Await("offline.hidden")
	rig.Equal(t, "first lines in the log of a job that started over", strings.Count(w.Text("#log"), "started"), 1)
}

func TestAFloodOfOutputKeepsThePageSmall(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	w.Upload(rig.Gate("watching") + "seq -f 'this is line %g of a program that prints far too much' 200000\n" + rig.Score(42))
	w.Await("stream._htmx?.sse")
	a.OpenGate("watching")
	w.AwaitText("#rank", "1")
	w.AwaitText("#lines > :last-child", "score 42")
	rig.Contains(t, w.Text("#status"), "42")
	w.Await(`log.scrollHeight - log.scrollTop - log.clientHeight < 24`)
	if elements := rig.Eval[int](w, `document.querySelectorAll("*").length`); elements > 3000 {
		t.Errorf("200,000 lines became %d elements", elements)
	}
	if size := rig.Eval[int](w, `log.textContent.length`); size > 4_100_000 {
		t.Errorf("the page holds %d characters of output", size)
	}
}
