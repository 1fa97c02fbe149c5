package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

// axe returns the script of axe-core, which .ci/run puts into the user's cache.
func axe(t *testing.T) string {
	cache, _ := os.UserCacheDir() // without one, the script is missing too
	script, err := os.ReadFile(filepath.Join(cache, "flavium/axe-core-4.14.1/axe.min.js"))
	if err != nil {
		need.Missing(t, "axe-core")
	}
	return string(script)
}

func TestNoPageHasAnAccessibilityViolation(t *testing.T) {
	script := axe(t)
	folder := rig.NewFolder(t,
		rig.Instances("sat", keptUploads, "closes: 2098-01-01T00:00:00Z", "introduction: Copy the *input*.", "starter: scripts/run.sh",
			"baselines: [{name: Idle, file: solutions/idle.sh}]", "columns: [{key: lines, title: Lines}]", "timing: {repeats: 3}"),
		rig.Shell("tickets", "tickets: self-service"))
	for _, name := range []string{"sample/a", "secret/b", "secret/c"} {
		folder.Write("instances/"+name+".in", name+"\n").Write("instances/"+name+".ans", name+"\n")
	}
	a := folder.Write("solutions/idle.sh", "echo secret/b").Start()
	w := rig.NewBrowser(t).Window(a.URL + "/sat/")
	w.Upload(`cat; printf '\033[31mred \033[2;30mfaint\033[0m\n' >&2`)
	w.AwaitText("#rank", "1")
	scored := a.Read(rig.Submission{ID: rig.Eval[string](w, `new URLSearchParams(location.search).get("id")`)})
	a.Judge("sat", "echo secret/c")
	a.Act("/contests/sat/freeze")
	failed := a.Judge("sat", "exit 1")
	running, waiting := a.AwaitRunning(a.Submit("sat", rig.Gate("never"))), a.Submit("sat", "cat")
	a.Staff(http.MethodPost, "/announcements", `{"text":"Good luck."}`).Is(http.StatusOK)
	w.SignIn(a.URL)
	a.SignIn()

	pages := []string{failed.Page(), running.Page(), waiting.Page() + "&lang=de", "/tickets/", "/admin/contests/tickets/tickets", "/nothing/"}
	for _, route := range routes(a, scored) {
		path := route.Path
		if strings.HasSuffix(path, "/results") && !forStaff(route) {
			path += "?id=" + scored.ID
		}
		if route.Method == http.MethodGet && !strings.Contains(path, "events") {
			if header := a.Get(path).Header; strings.HasPrefix(header.Get("Content-Type"), "text/html") && header.Get("Content-Disposition") == "" {
				pages = append(pages, path)
			}
		}
	}
	for _, page := range pages {
		w.Go(a.URL + page)
		rig.Eval[bool](w, script+";true")
		for _, theme := range []string{"light", "dark"} {
			_, err := chromedp.Call(w.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
				{Name: "prefers-color-scheme", Value: theme}, {Name: "prefers-reduced-motion", Value: "reduce"},
			}})
			rig.Must(t, err)
			for _, violation := range rig.Eval[[]string](w, `axe.run({ preload: false }).then((found) => found.violations.map((v) =>
				v.id + ": " + v.nodes.slice(0, 3).map((node) => node.target + " " + node.failureSummary).join("; ")))`) {
				t.Errorf("%s, %s: %s", page, theme, violation)
			}
		}
		w.Do(chromedp.EmulateViewport(390, 844))
		rig.Equal(t, page+" is wider than a phone", rig.Eval[bool](w, "document.documentElement.scrollWidth > innerWidth"), false)
		w.Do(chromedp.EmulateViewport(1280, 900))
	}
}

func TestAStudentGetsByWithTheKeyboardAndWithoutScripts(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	w := rig.NewBrowser(t).Window("about:blank")
	_, err := chromedp.Call(w.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	rig.Must(t, err)
	w.Go(a.URL + "/sat/?lang=de")
	rig.Equal(t, "a script has run", rig.Eval[bool](w, `"htmx" in window`), false)
	file := filepath.Join(t.TempDir(), "solution")
	rig.Must(t, os.WriteFile(file, []byte(rig.Score(1)), 0o644))
	w.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	press := func(text string) {
		for range 20 {
			if w.Do(chromedp.KeyEvent(kb.Tab)); w.Text(":focus") == text {
				w.Do(chromedp.KeyEvent(kb.Enter))
				return
			}
		}
		t.Fatalf("the tab key does not reach %q", text)
	}
	press("Ab in die Arena")
	w.AwaitText("#actions", "Löschen")
	press("Löschen")
	w.AwaitText("h1", "Bist du sicher?")
	press("Löschen")
	w.AwaitText("#board", "Noch hat niemand")
	a.Staff(http.MethodGet, "/submissions", "").Is(http.StatusOK, `"submissions":[]`)
}
