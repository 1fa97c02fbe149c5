package e2e

import (
	"net/http"
	"testing"

	"flavium/app/e2e/rig"
)

func TestPagesAndStreamsFollowTheBrowsersLanguageOrTheSwitch(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	german := []string{"Accept-Language", "de-DE,de;q=0.9,en;q=0.8"}
	scored, failed := a.Judge("sat", rig.Score(87.5)), a.Judge("sat", "exit 3")
	a.Get("/sat/", german...).Is(http.StatusOK, `lang="de"`, "Rangliste", ">87,5<", `href="/sat/?lang=en"`)
	a.Get("/sat/").Is(http.StatusOK, `lang="en"`, "Leaderboard", ">87.5<")
	a.Get("/sat/projector", german...).Is(http.StatusOK, "Mach mit", ">87,5<")
	a.Get(failed.Page(), german...).Is(http.StatusOK, "mit Exit-Status 3 gescheitert", "Vorbereitung")
	a.Stream(scored.Events(), german...).Until("Platz 1")

	a.Get("/sat/?lang=en", german...).Is(http.StatusOK, "Leaderboard", `action="/sat/submit?lang=en"`)
	a.Upload("/sat/submit?lang=de", "").Is(http.StatusBadRequest, "Deine Datei ist leer")
	rig.Contains(t, a.Upload("/sat/submit?lang=de", "exit").Header.Get("Location"), "&lang=de")
	a.Get("/api/v1/submissions/"+failed.ID, german...).Is(http.StatusOK, "exit status 3")
}
