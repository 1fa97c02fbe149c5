package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"flavium/app/e2e/rig"
)

// Two arenas differ only in how the uploads since the freeze fared, so whatever the public gets of them must be the same.
func TestNothingPublicDependsOnAResultSinceTheFreeze(t *testing.T) {
	t.Parallel()
	seen := func(since ...string) map[string]string {
		folder := rig.NewFolder(t, rig.Instances("sat", "checkScript: checker/check.sh"), rig.Shell("other"))
		a := folder.Write("instances/1.in", "").Write("instances/2.in", "").
			Write("checker/check.sh", "#!/bin/sh\nread -r word score\n[ \"$word\" = score ] || exit 43\necho \"$score\" >\"$3/score.txt\"\nexit 42\n").Start()
		early := a.Await(a.SubmitForm("sat", rig.Score(50)))
		a.Act("/contests/sat/freeze")
		names := []string{early.Pseudonym}
		live := map[string]*rig.Stream{}
		for _, route := range publicRoutes(a, early) {
			if strings.Contains(route, "/events") && !strings.HasPrefix(route, "/api") {
				live[route] = a.Stream(route)
			}
		}
		for _, source := range since {
			s := a.Visitor().Judge("sat", source)
			names = append(names, s.Pseudonym)
			rig.Equal(t, "the owner's rank", s.Rank, 0)
			if s.Verdict == "scored" {
				a.Get(s.Page()).Is(http.StatusOK, "987654", "frozen")
			}
		}
		a.Act("/contests/sat/close")
		a.Staff(http.MethodPost, "/announcements", `{"text":"That was all."}`).Is(http.StatusOK)
		for route, stream := range live {
			if route != "/events" {
				readUntilReloadOr(stream, "That was all.")
			} else {
				stream.Until("Closed")
			}
			rig.Lacks(t, stream.Seen.String(), "987654", "Rank 2")
		}
		pages := map[string]string{}
		for _, route := range publicRoutes(a, early) {
			if !strings.Contains(route, "/events") {
				body := a.Get(route).Body
				rig.Lacks(t, body, "987654")
				pages[strings.ReplaceAll(route, early.ID, "ID")] = anonymised(body, a.URL, early.ID, names)
			}
		}
		rig.Lacks(t, a.Get(early.Page()).Is(http.StatusOK, `class="series own"`, "rank at the freeze").Body+live[early.Events()].Seen.String(), names[1:]...)
		rig.Equal(t, "pending", a.Leaderboard("sat").Pending, len(since))
		rig.Equal(t, "the early rank", a.Read(early).Rank, 1)
		return pages
	}
	winners, losers := seen(rig.Score(987654/2), rig.Score(987654.5/2)), seen("exit 1", "echo nothing")
	if len(winners) < 12 {
		t.Errorf("walked only %d routes", len(winners))
	}
	for route, page := range winners {
		if !strings.Contains(route, "receipt") { // it is signed with another key
			rig.Equal(t, route, page, losers[route])
		}
	}
}

func readUntilReloadOr(stream *rig.Stream, text string) {
	for event := stream.Next(); event.Name != "reload" && !strings.Contains(event.Data, text); {
		event = stream.Next()
	}
}

func publicRoutes(a *rig.Arena, s rig.Submission) (paths []string) {
	for _, route := range routes(a, s) {
		if route.Method == http.MethodGet && !forStaff(route) && !strings.HasPrefix(route.Path, "/assets") {
			paths = append(paths, route.Path)
			if strings.Contains(route.Path, "results") {
				paths[len(paths)-1] += "?id=" + s.ID
			}
		}
	}
	return paths
}

// incidental matches what differs between any two arenas: dates, measurements, digests, nonces and drawings.
var incidental = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ][\d:.]+Z?|[\d.–]+ (m?s|[KM]?i?B)\b|_(ms|bytes)":[\d.]+|(board|shape)=\w+|name="once" value="\w+"|<svg class="qr".*?</svg>|<figure class="chart.*?</figure>`)

func anonymised(body, address, secret string, pseudonyms []string) string {
	replacements := []string{strings.TrimPrefix(address, "http://"), "HOST", secret, "ID"}
	for i, name := range pseudonyms {
		replacements = append(replacements, name, fmt.Sprint("NAME", i), strings.ToLower(strings.ReplaceAll(name, " ", "-")), fmt.Sprint("name", i))
	}
	return incidental.ReplaceAllString(strings.NewReplacer(replacements...).Replace(body), "_")
}
