package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

// behindNginx serves contests with TLS under /arena of a department's site.
func behindNginx(t *testing.T, contests ...string) (n *nginxSite, folder *rig.Folder, base string) {
	n, folder = newNginxSite(t), rig.NewFolder(t, contests...)
	base = "https://" + n.tls + "/arena"
	arena := folder.Serve("--base-url", base+"/", "--trusted-proxy", "127.0.0.1")
	n.start(fmt.Sprintf(hostSite, deployFile(t, "nginx-subpath.conf")), arena.URL)
	return n, folder, base
}

func TestStaffWorkBehindNginxUnderASubPath(t *testing.T) {
	n, folder, base := behindNginx(t, rig.Shell("sat", "keepUploadsUntil: 2099-01-01T00:00:00Z"))
	staff := rig.NewBrowser(t, chromedp.IgnoreCertErrors).Window(base + "/admin")
	staff.SignIn(base)
	checkCookies(t, staff, "flavium-staff")
	staff.Press("Pause the queue")
	student := n.visitor(base)
	s := student.Submit("sat", "echo begun\n"+rig.Gate("end")+rig.Score(7))
	staff.AwaitText("#work", s.Pseudonym)
	staff.Press("Resume the queue")
	rig.Equal(t, "where an action leads", rig.Eval[string](staff, `location.pathname.replace(/\/$/, "")`), "/arena/admin")
	staff.AwaitText("#work .console", "begun")
	folder.OpenGate("end")
	student.Await(s)

	for _, page := range []string{
		"", "/submissions", student.StaffPath(s), "/workers", "/staff", "/contests/sat", "/contests/sat/results",
		"/contests/sat/finale", "/contests/sat/tickets", "/contests/sat/data",
	} {
		staff.Go(base + "/admin" + page)
		checkStaysUnder(t, staff, base)
		rig.Equal(t, "what did not load on /admin"+page, rig.Eval[string](staff, `["navigation", "resource"]
			.flatMap((type) => performance.getEntriesByType(type)).filter((r) => r.responseStatus >= 400 || r.redirectCount).map((r) => r.name).join()`), "")
	}
	for download, want := range map[string]string{
		"/contests/sat/export.csv": s.Pseudonym, "/contests/sat/uploads.zip": "sat-uploads/submissions", "/backup": "SQLite format",
	} {
		rig.Contains(t, rig.Eval[string](staff, "fetch("+rig.JS(base+"/admin"+download)+").then((answer) => answer.text())"), want)
	}

	staff.Press("Sign out")
	staff.Go(base + "/admin/workers")
	staff.Await(`location.pathname.startsWith("/arena/admin") && document.querySelector("[name=token]")`)
	rig.Equal(t, "nginx's log", n.read("access.log"), "")
}

func TestAProjectorCatchesUpAfterItsProxyRestarts(t *testing.T) {
	n, folder, base := behindNginx(t, rig.Shell("sat"))
	projector := rig.NewBrowser(t, chromedp.IgnoreCertErrors).Window(base + "/sat/projector")
	first := n.visitor(base).Judge("sat", rig.Score(1))
	projector.AwaitText("#standings", first.Pseudonym)
	missed := n.visitor(base).Submit("sat", rig.Gate("unseen")+rig.Score(2))

	n.stop()
	folder.OpenGate("unseen")
	projector.Await(`!document.querySelector("#offline").hidden`)
	n.launch()
	projector.AwaitText("#standings", missed.Pseudonym)
	projector.Await(`document.querySelector("#offline").hidden`)
	projector.AwaitText("#standings", n.visitor(base).Judge("sat", rig.Score(3)).Pseudonym)
}

func TestQRCodesLeadToTheContest(t *testing.T) {
	_, _, base := behindNginx(t, rig.Shell("first"), rig.Shell("sat", "tickets: issued"))
	browser := rig.NewBrowser(t, chromedp.IgnoreCertErrors)
	projector := browser.Window(base + "/sat/projector")
	for _, size := range [][2]int64{{1024, 768}, {1920, 1080}} {
		projector.Do(chromedp.EmulateViewport(size[0], size[1]))
		rig.Equal(t, fmt.Sprint("the projector's code at ", size), scanQRCode(t, projector), base+"/sat/")
	}

	staff := browser.Window(base + "/")
	staff.SignIn(base)
	staff.Go(base + "/admin/contests/sat/tickets")
	staff.Fill("[name=count]", "1")
	staff.Press("Make slips to print")
	scanned := scanQRCode(t, staff)
	rig.Equal(t, "a slip's code", scanned, base+"/sat/?ticket="+staff.Text(".slip code"))
	student := browser.Window(scanned)
	student.Press("Use this ticket")
	student.Upload(rig.Score(1))
	student.AwaitText("#rank", "1")
}

// TestNginxWaitsForASlowAnswer shortens nginx's default patience from a minute to a millisecond.
func TestNginxWaitsForASlowAnswer(t *testing.T) {
	slow := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(200 * time.Millisecond) }))
	defer slow.Close()
	for _, servers := range []string{deployFile(t, "nginx.conf"), fmt.Sprintf(hostSite, deployFile(t, "nginx-subpath.conf"))} {
		n := newNginxSite(t)
		n.start("proxy_read_timeout 1ms;\n"+servers, slow.URL)
		n.visitor("https://" + n.tls).Get("/arena/admin/backup").Is(http.StatusOK)
	}
}

// startCaddy runs a shipped Caddyfile without TLS on loopback, and returns its address and its log.
func startCaddy(t *testing.T, name, arena string) (address string, log *rig.Process) {
	program, dir := need.Program(t, "caddy"), t.TempDir()
	listener, err := net.Listen("tcp", "127.0.0.3:0") // as for nginx, other tests leave this address alone
	rig.Must(t, err)
	rig.Must(t, listener.Close())
	address, log = "http://"+listener.Addr().String(), &rig.Process{}
	site := "\n" + address + " {"
	text := strings.NewReplacer("\n{\n", "\n{\n\tadmin off\n\tdefault_bind 127.0.0.3\n", "\narena.example.edu {", site, "\nexample.edu {", site,
		"127.0.0.1:8080", arena).Replace(deployFile(t, name))
	if !strings.Contains(text, site) || !strings.Contains(text, "default_bind") {
		t.Fatalf("Caddy would reach beyond loopback: %s", text)
	}
	rig.Must(t, os.WriteFile(filepath.Join(dir, "Caddyfile"), []byte(text), 0o600))
	command := exec.CommandContext(t.Context(), program, "run")
	command.Dir, command.Env, command.Stderr = dir, []string{"HOME=" + dir}, log
	rig.Must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // it was killed
	rig.Eventually(t, "Caddy has started", func() bool { return strings.Contains(log.Log(), "serving initial configuration") })
	return address, log
}

func TestCaddyServesTheArena(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]string{"Caddyfile": "", "Caddyfile.subpath": "/arena"} {
		arena := rig.NewFolder(t, rig.Shell("a")).Serve("--base-url", "https://example.edu"+path, "--trusted-proxy", "127.0.0.1")
		address, log := startCaddy(t, name, arena.URL)
		visitor := rig.NewClient(t, address+path)
		s := visitor.Judge("a", rig.Score(1))
		rig.Equal(t, "the verdict", s.Verdict, "scored")
		rig.Must(t, arena.End(syscall.SIGTERM))
		visitor.Get(s.Page()).Is(http.StatusBadGateway)
		rig.Lacks(t, log.Log(), s.ID)
	}
}

// The stand-in for the arena closes each used connection just as the next request comes, as the arena may an idle one.
func TestCaddyPostsOnNoConnectionThatMayBeClosing(t *testing.T) {
	t.Parallel()
	type usedKey struct{}
	arena := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Context().Value(usedKey{}).(*atomic.Bool).Swap(true) {
			panic(http.ErrAbortHandler)
		}
	}))
	arena.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		return context.WithValue(ctx, usedKey{}, new(atomic.Bool))
	}
	arena.Start()
	defer arena.Close()
	for _, name := range []string{"Caddyfile", "Caddyfile.subpath"} {
		address, _ := startCaddy(t, name, arena.URL)
		for range 5 {
			rig.NewClient(t, address).Upload("/arena/a/submit", "source").Is(http.StatusOK)
		}
	}
}
