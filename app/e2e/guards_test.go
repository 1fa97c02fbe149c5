package e2e

import (
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"

	"flavium/app"
	"flavium/app/api"
	"flavium/app/e2e/rig"
	"flavium/app/web"
)

// routes returns every route of an arena, with its parameters filled in for one submission.
func routes(a *rig.Arena, s rig.Submission) (all []fiber.Route) {
	fill := strings.NewReplacer(":contest", s.Contest, ":id", s.ID, ":name", "arena.css")
	for _, route := range web.New(a.Server.Arena, nil, api.Site{}, nil).GetRoutes(true) {
		if route.Method != http.MethodHead {
			route.Path = regexp.MustCompile(`:\w+`).ReplaceAllString(fill.Replace(route.Path), "1")
			all = append(all, route)
		}
	}
	return all
}

func forStaff(route fiber.Route) bool {
	return route.Path == "/metrics" || strings.Contains(route.Path, "/admin") && route.Path != "/admin/sign-in"
}

func TestEveryStaffRouteTurnsStrangersAway(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	s := a.Judge("sat", rig.Score(1))
	staff, stranger := a.Visitor(), a.Visitor()
	csrf := staff.SignIn()
	audited := a.Staff(http.MethodGet, "/audit", "").Body
	const form = "application/x-www-form-urlencoded"
	walked := 0
	for _, route := range routes(a, s) {
		if !forStaff(route) {
			continue
		}
		walked++
		body := ""
		if route.Method == http.MethodPost {
			body = url.Values{"csrf": {csrf}, "text": {"x"}, "reason": {"x"}, "name": {"x"}, "minutes": {"1"}, "count": {"1"}}.Encode()
		}
		try := func(client *rig.Client, body string, want int, headers ...string) {
			answer := client.Do(route.Method, route.Path, body, append(headers, "Content-Type", form)...)
			if answer.Status != want || strings.Contains(answer.Body, s.Pseudonym) {
				t.Errorf("%s %s with %q: got %d, want %d", route.Method, route.Path, headers, answer.Status, want)
			}
		}
		try(stranger, body, http.StatusUnauthorized)
		try(stranger, body, http.StatusUnauthorized, "Accept", "text/event-stream", "Cookie", "flavium-staff=made-up")
		for _, origin := range []string{"https://elsewhere.example", "null"} {
			try(staff, body, http.StatusForbidden, "Origin", origin, "Authorization", "Bearer "+rig.Token)
		}
		switch {
		case !strings.HasPrefix(route.Path, "/admin"):
			try(staff, body, http.StatusUnauthorized) // a cookie opens no call
		case route.Method == http.MethodPost:
			try(staff, body, http.StatusForbidden, "Sec-Fetch-Site", "same-site")
			try(staff, strings.Replace(body, csrf, "made-up", 1), http.StatusForbidden)
		}
	}
	if walked < 80 {
		t.Errorf("walked only %d routes", walked)
	}
	rig.Equal(t, "the audit log", a.Staff(http.MethodGet, "/audit", "").Body, audited)
	rig.Equal(t, "the submission", a.Read(s), s)
}

func TestAnswersCarryTheirGuards(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	rig.Equal(t, "cookies before an upload", a.Get("/sat/").Header.Get("Set-Cookie"), "")
	upload := a.Upload("/sat/submit", rig.Score(1))
	rig.Contains(t, upload.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax", "max-age=15811200")
	secret := upload.Header.Get("Location")
	id := rig.Between(secret+"&", "id=", "&")
	for _, path := range []string{secret, "/sat/", "/api/v1/submissions/" + id, "/admin", "/nothing/here/at/all"} {
		header := a.Get(path).Header
		rig.Contains(t, header.Get("Content-Security-Policy"), "default-src 'self'", "frame-ancestors 'none'")
		rig.Equal(t, path, header.Get("Referrer-Policy")+"; "+header.Get("Cache-Control"), "no-referrer; private, no-store")
	}
	a.Await(rig.Submission{ID: id, Contest: "sat"})
	stranger := a.Visitor()
	rig.Lacks(t, stranger.Get("/sat/").Body+stranger.Stream("/sat/events").Until("#board")+stranger.Get("/api/v1/contests/sat/leaderboard").Body, id)

	body, contentType := rig.Multipart(rig.Score(1))
	post := func(headers ...string) rig.Answer {
		return a.Do(http.MethodPost, "/sat/submit", body, append(headers, "Content-Type", contentType)...)
	}
	post("Origin", a.URL).Is(http.StatusSeeOther)
	post("Origin", "http://elsewhere.example").Is(http.StatusForbidden, "another site")
	post("Sec-Fetch-Site", "cross-site").Is(http.StatusForbidden)
	post("Content-Encoding", "gzip").Is(http.StatusBadRequest, "Compressed")
	a.Get("/sat/", "Sec-Fetch-Site", "cross-site").Is(http.StatusOK)
	a.Post("/sat/ticket", url.Values{"ticket": {strings.Repeat("A", 100<<10)}}).Is(http.StatusRequestEntityTooLarge)
	a.Do(http.MethodHead, "/sat/events", "").Is(http.StatusMethodNotAllowed)
	rig.Contains(t, a.Stream("/sat/events", "Connection", "close").Until("#board"), "<table")
}

func TestOnlyATrustedProxyNamesTheSender(t *testing.T) {
	t.Parallel()
	for proxy, want := range map[string]int{"127.0.0.1/32": http.StatusCreated, "127.9.9.9/32": http.StatusTooManyRequests} {
		a := rig.NewFolder(t, rig.Shell("sat", "limits: {waiting: 4}")).Start(func(o *app.Options) {
			o.Site.TrustedProxies = []netip.Prefix{netip.MustParsePrefix(proxy)}
		})
		a.Act("/queue/pause")
		body, contentType := rig.Multipart(rig.Score(1))
		from := func(forwarded string) rig.Answer {
			return a.Do(http.MethodPost, "/api/v1/contests/sat/submissions", body, "Content-Type", contentType, "X-Forwarded-For", forwarded)
		}
		from("2001:db8::1").Is(http.StatusCreated)
		from("2001:db8::2").Is(http.StatusCreated)
		from("192.0.2.7, 2001:db8::3").Is(http.StatusTooManyRequests, "your network")
		from("192.0.2.7").Is(want)
	}
}
