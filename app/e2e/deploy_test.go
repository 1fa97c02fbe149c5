package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

func deployFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("../../examples/deploy/" + name)
	rig.Must(t, err)
	return string(content)
}

// nginxSite is a real nginx on loopback. It logs all it can, and may write no temporary file.
type nginxSite struct {
	t          *testing.T
	dir        string
	plain, tls string       // addresses
	client     *http.Client // trusts its certificate
	program    string
	stop       func()
}

func newNginxSite(t *testing.T) *nginxSite {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	n := &nginxSite{t: t, program: need.Program(t, "nginx"), dir: t.TempDir()}
	// Its certificate is all that is wanted of this server.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	rig.Must(t, err)
	n.write("fullchain.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	n.write("privkey.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	n.client = lender.Client()

	// Other tests take their ports on 127.0.0.1, so these stay free until nginx starts.
	for _, address := range []*string{&n.plain, &n.tls} {
		listener, err := net.Listen("tcp", "127.0.0.2:0")
		rig.Must(t, err)
		defer listener.Close()
		*address = listener.Addr().String()
	}
	return n
}

func (n *nginxSite) write(name, content string) {
	rig.Must(n.t, os.WriteFile(filepath.Join(n.dir, name), []byte(content), 0o600))
}

func (n *nginxSite) read(name string) string {
	content, err := os.ReadFile(filepath.Join(n.dir, name))
	rig.Must(n.t, err)
	return string(content)
}

// start runs server blocks, with the test's addresses and certificate in place of the manual's.
func (n *nginxSite) start(servers, arena string) {
	servers = strings.NewReplacer(
		"listen 80;", "listen "+n.plain+";", "listen 443 ", "listen "+n.tls+" ", "listen [::]", "# listen [::]",
		"/etc/ssl/arena.example.edu", n.dir, "http://127.0.0.1:8080", arena,
	).Replace(servers)
	if strings.Count(servers, "  listen ") != strings.Count(servers, "  listen 127.") {
		n.t.Fatalf("nginx would listen beyond loopback: %s", servers)
	}
	n.write("nginx.conf", `daemon off; master_process off; pid pid; error_log error.log info; events {}
http {
	access_log access.log;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
`+servers+"}")
	n.launch()
}

// launch starts nginx, as it does again after stop.
func (n *nginxSite) launch() {
	command := exec.Command(n.program, "-p", n.dir, "-c", "nginx.conf", "-e", "error.log")
	command.Stderr = n.t.Output()
	rig.Must(n.t, command.Start())
	n.stop = sync.OnceFunc(func() {
		rig.Must(n.t, command.Process.Signal(syscall.SIGTERM))
		rig.Must(n.t, command.Wait())
	})
	n.t.Cleanup(n.stop)
	rig.Eventually(n.t, "nginx has started", func() bool {
		_, err := os.Stat(filepath.Join(n.dir, "pid"))
		return err == nil
	})
	rig.Must(n.t, os.Remove(filepath.Join(n.dir, "temp"))) // so that buffering to disk fails the request
}

func (n *nginxSite) visitor(address string) *rig.Client {
	c := rig.NewClient(n.t, address)
	trusted := n.client.Transport.(*http.Transport).TLSClientConfig.Clone()
	trusted.ServerName = "example.com"
	c.HTTP.Transport.(*http.Transport).TLSClientConfig = trusted
	return c
}

// checkProxy sends what tempts a proxy to buffer or to log, and stops the arena for the latter.
func checkProxy(t *testing.T, n *nginxSite, visitor *rig.Client, arena *rig.Process) {
	large := visitor.Judge("a", "seq 150000; echo score 1\n"+strings.Repeat("#", 3<<20))
	rig.Equal(t, "a large upload's verdict", large.Verdict, "scored")
	rig.Equal(t, "its link", large.URL, visitor.URL+large.Page())
	visitor.Upload("/a/submit", strings.Repeat("#", 5<<20)).Is(http.StatusRequestEntityTooLarge, "larger than the limit")

	stream := visitor.Stream(large.Events())
	stream.Next()
	rig.Must(t, arena.End(syscall.SIGTERM))
	visitor.Get(large.Page()).Is(http.StatusBadGateway)
	rig.Lacks(t, n.read("access.log")+n.read("error.log")+arena.Log(), large.ID, "/a/", "request:")
}

func TestNginxServesTheArenaOnAHostOfItsOwn(t *testing.T) {
	n := newNginxSite(t)
	arena := rig.NewFolder(t, rig.Shell("a", "limits: {upload: 4MiB}")).Serve("--base-url", "https://"+n.tls, "--trusted-proxy", "127.0.0.1")
	n.start(deployFile(t, "nginx.conf"), arena.URL)

	moved := rig.NewClient(t, "http://"+n.plain).Get("/a/results?id=x", "Host", "arena.example.edu").Is(http.StatusMovedPermanently)
	rig.Equal(t, "where HTTP leads", moved.Header.Get("Location"), "https://arena.example.edu/a/results?id=x")
	checkProxy(t, n, n.visitor("https://"+n.tls), arena)
	rig.Lacks(t, n.read("access.log")+n.read("error.log"), "127.0.0.")
}

// hostSite stands for a department's site, with rules that would get in the arena's way.
const hostSite = `server {
  listen 443 ssl http2;
  ssl_certificate /etc/ssl/arena.example.edu/fullchain.pem;
  ssl_certificate_key /etc/ssl/arena.example.edu/privkey.pem;
  proxy_intercept_errors on;
  error_page 404 413 502 /sorry;
  location / { return 200 "the department"; }
  location ~ \.(css|js)$ { return 404; }
  %s
}`

func TestNginxServesTheArenaUnderASubPath(t *testing.T) {
	n := newNginxSite(t)
	browser := rig.NewBrowser(t, chromedp.IgnoreCertErrors)
	base := "https://" + n.tls + "/arena"
	folder := rig.NewFolder(t, rig.Shell("a", "limits: {upload: 4MiB}"))
	arena := folder.Serve("--base-url", base+"/", "--trusted-proxy", "127.0.0.1")
	n.start(fmt.Sprintf(hostSite, deployFile(t, "nginx-subpath.conf")), arena.URL)

	spectator := browser.Window(base)
	rig.Equal(t, "the start page", rig.Eval[string](spectator, "location.href"), base+"/")
	spectator.Go(base + "/a/")
	student := browser.Window(base + "/a/")
	student.Upload("echo begun\n" + rig.Gate("end") + rig.Score(7))
	student.AwaitText("#log", "begun")
	folder.OpenGate("end")
	student.AwaitText("#rank", "1")
	spectator.AwaitText("main table", student.Text("h1"))
	checkStaysUnder(t, student, base)
	checkStaysUnder(t, spectator, base)
	checkCookies(t, student, "flavium_a")
	page, err := url.Parse(rig.Eval[string](student, "location.href"))
	rig.Must(t, err)

	visitor := n.visitor(base)
	n.visitor("https://"+n.tls).Get("/elsewhere").Is(http.StatusOK, "the department")
	checkProxy(t, n, visitor, arena)
	rig.Lacks(t, n.read("access.log")+n.read("error.log"), page.Query().Get("id"), "/arena")
	// The site's own request shows that logging works, and is the only one logged.
	rig.Contains(t, n.read("access.log"), "/elsewhere")
	rig.Equal(t, "lines in the access log", strings.Count(n.read("access.log"), "\n"), 1)
}

func checkStaysUnder(t *testing.T, w *rig.Window, base string) {
	t.Helper()
	for _, address := range rig.Eval[[]string](w, `[
		...[...document.querySelectorAll("[href], [src], [action]")].map((e) => e.getAttribute("href") ?? e.getAttribute("src") ?? e.getAttribute("action")),
		...performance.getEntriesByType("resource").map((r) => r.name),
	].map((address) => new URL(address, location).href)`) {
		if !strings.HasPrefix(address, base+"/") {
			t.Errorf("%s leads out of %s", address, base)
		}
	}
}

func checkCookies(t *testing.T, w *rig.Window, name string) {
	t.Helper()
	found, err := chromedp.Call(w.Context, network.GetCookies, network.GetCookiesParams{})
	rig.Must(t, err)
	var cookies []string
	for _, c := range found.Cookies {
		cookies = append(cookies, fmt.Sprintf("%s %s secure=%t httpOnly=%t", c.Name, c.Path, c.Secure, c.HTTPOnly))
	}
	rig.Equal(t, "cookies", cookies, []string{name + " /arena/ secure=true httpOnly=true"})
}

// scanQRCode reads the one QR code in a picture of the window, as a camera would.
func scanQRCode(t *testing.T, w *rig.Window) string {
	t.Helper()
	picture := filepath.Join(t.TempDir(), "window.png")
	w.Screenshot(picture)
	text, err := exec.Command(need.Program(t, "zbarimg"), "--quiet", "--nodbus", "--raw", "-Sdisable", "-Sqrcode.enable", picture).Output()
	rig.Must(t, err)
	return strings.TrimSpace(string(text))
}
