package e2e

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"flavium/app"
	"flavium/app/api"
	"flavium/app/demo"
	"flavium/app/e2e/rig"
	"flavium/app/live"
	"flavium/examples"
)

// A server sends a projector five updates a second at most, so this test records some and plays them faster.
func TestAProjectorStaysFlatOverTenThousandUpdates(t *testing.T) {
	a := rig.Start(t, rig.Shell("sat"))
	stream := a.Stream("/sat/projector/events")
	var scenes, floors []string
	var name string
	for score := range 4 {
		s := a.Submit("sat", rig.Gate(strconv.Itoa(score))+rig.Score(float64(score)))
		floors = append(floors, stream.Until("<progress"))
		a.OpenGate(strconv.Itoa(score))
		scenes, name = append(scenes, stream.Until(`data-leader="`+s.Pseudonym)), s.Pseudonym
	}
	update := func(i int) []byte {
		html := strings.Replace(floors[i%len(floors)], "<progress", fmt.Sprintf(`<progress data-update="%d"`, i), 1)
		if i%25 == 1 { // a new leader, in a row that the page has never had
			id := strings.ToLower(strings.ReplaceAll(name, " ", "-"))
			html = strings.NewReplacer(name, fmt.Sprint("Name ", i), id, fmt.Sprint(i)).Replace(scenes[i/25%len(scenes)])
		}
		return live.Event{Data: []byte(html)}.Frame()
	}

	upTo := make(chan int, 1)
	target, err := url.Parse(a.URL)
	rig.Must(t, err)
	player := http.NewServeMux()
	player.Handle("/", httputil.NewSingleHostReverseProxy(target))
	player.HandleFunc("/sat/projector/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for sent := 0; http.NewResponseController(w).Flush() == nil; {
			select {
			case <-r.Context().Done():
				return
			case last := <-upTo:
				for ; sent < last; sent++ {
					_, _ = w.Write(update(sent + 1)) // if it fails, so does the next flush
				}
			}
		}
	})
	server := httptest.NewServer(player)
	t.Cleanup(server.Close)
	projector := rig.NewBrowser(t).Window(server.URL + "/sat/projector")
	projector.Do(chromedp.EmulateViewport(160, 108)) // the same layout, with less to paint

	played := 0
	after := func(updates int) (nodes, listeners int64, heap float64) {
		for played < updates {
			played += 500
			upTo <- played
			projector.Await(fmt.Sprintf(`document.querySelector('[data-update="%d"]')`, played))
		}
		projector.Await(`document.getAnimations().every((a) => a.animationName)`) // only the style sheet's never end
		_, err := chromedp.Call(projector.Context, heapprofiler.CollectGarbage, struct{}{})
		rig.Must(t, err)
		counted, err := chromedp.Call(projector.Context, memory.GetDOMCounters, struct{}{})
		rig.Must(t, err)
		used, err := chromedp.Call(projector.Context, runtime.GetHeapUsage, struct{}{})
		rig.Must(t, err)
		t.Logf("after %d updates: %d nodes, %d listeners, %.0f bytes", played, counted.Nodes, counted.JsEventListeners, used.UsedSize)
		return counted.Nodes, counted.JsEventListeners, used.UsedSize
	}
	nodes, listeners, heap := after(1000)
	nodesLater, listenersLater, heapLater := after(10_000)
	// One node or 40 bytes for each new row or update would be far more.
	if nodesLater > nodes+100 || listenersLater > listeners+10 || heapLater > heap+300_000 {
		t.Error("the page grows")
	}
}

var picture = flag.String("picture", "", "save a picture of the projector in this file")

// TestTheProjectorsPicture makes the manual's picture from the demo's crowd. "task picture" runs it.
func TestTheProjectorsPicture(t *testing.T) {
	if *picture == "" {
		t.Skip("needs -picture FILE")
	}
	tour := examples.All()[:1]
	config, err := demo.Write(t.TempDir(), tour)
	rig.Must(t, err)
	a := rig.NewFolder(t).Start(func(o *app.Options) {
		o.Config, o.Site = config, api.Site{BaseURL: &url.URL{Scheme: "https", Host: "example.edu"}}
	})
	a.Staff(http.MethodPost, "/contests/tour/extend", `{"minutes":45}`).Is(http.StatusOK)
	a.Act("/contests/" + demo.FinaleID + "/close") // so that the crowd plays the tour alone
	ctx, stop := context.WithCancel(t.Context())
	var crowd sync.WaitGroup
	defer crowd.Wait()
	defer stop()
	crowd.Go(func() { demo.Crowd(ctx, a.Server.Arena, tour) })

	projector := rig.NewBrowser(t).Window(a.URL + "/tour/projector?lang=en")
	projector.Do(chromedp.EmulateViewport(1920, 1080))
	for rows := 1; rows <= 14; rows++ {
		rig.Eventually(t, "the crowd has scored again", func() bool { return a.Leaderboard("tour").Total >= rows })
	}
	// The page is held still at a moment when a job runs and nothing slides.
	projector.Await(`document.querySelector("#floor progress")?.value > 40 && document.querySelector("#floor .next b") &&
		!document.querySelector("#standings").getAnimations({subtree: true}).length &&
		!document.addEventListener("htmx:before:swap", (event) => event.preventDefault())`)
	projector.Screenshot(*picture)
}
