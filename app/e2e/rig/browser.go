package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"flavium/app/e2e/need"
)

// Browser is a headless Chromium that ends with its test.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// NewBrowser starts Chromium, or gives up on the test if there is none.
func NewBrowser(t testing.TB, flags ...chromedp.ExecAllocatorOption) *Browser {
	t.Helper()
	path := ""
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
		}
	}
	if path == "" {
		need.Missing(t, "chromium")
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], flags, []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	})
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(release)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	Must(t, chromedp.Do(ctx))
	return &Browser{t: t, ctx: ctx}
}

// Window is one person's window, with cookies of its own.
type Window struct {
	t testing.TB
	// Context is for chromedp's own functions.
	Context context.Context
}

// Window opens a page in a new window. A script's exception or a breach of the
// content security policy in it fails the test.
func (b *Browser) Window(address string) *Window {
	b.t.Helper()
	return b.open(address, chromedp.WithNewBrowserContext())
}

// Tab opens a page beside this one, with the same cookies. Both count as visible.
func (w *Window) Tab(address string) *Window {
	w.t.Helper()
	return (&Browser{t: w.t, ctx: w.Context}).open(address)
}

func (b *Browser) open(address string, options ...chromedp.ContextOption) *Window {
	b.t.Helper()
	ctx, closeWindow := chromedp.NewContext(b.ctx, options...)
	Must(b.t, chromedp.Do(ctx))
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	Must(b.t, err)
	messages, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.IsException() || message.Source == "security" {
				b.t.Errorf("the browser reports: %s", message)
			}
		}
	}()
	b.t.Cleanup(func() {
		closeWindow()
		<-read
	})
	w := &Window{t: b.t, Context: ctx}
	w.Do(chromedp.EmulateViewport(1280, 900))
	w.Go(address)
	return w
}

// Do runs chromedp's actions.
func (w *Window) Do(actions ...chromedp.Action[chromedp.Void]) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.Context, Patience)
	defer cancel()
	Must(w.t, chromedp.Do(ctx, actions...))
}

// BeforeEachPage has a script run first in every page that the window loads from now on.
func (w *Window) BeforeEachPage(script string) {
	w.t.Helper()
	_, err := chromedp.Call(w.Context, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	Must(w.t, err)
}

// Go loads a page.
func (w *Window) Go(address string) {
	w.t.Helper()
	w.Do(chromedp.Navigate(address))
}

// Eval returns the value of a JavaScript expression, or of the promise that it is.
func Eval[T any](w *Window, expression string) T {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.Context, Patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	Must(w.t, err)
	return value
}

// JS writes a string as JavaScript.
func JS(text string) string {
	literal, _ := json.Marshal(text) // a string always can be
	return string(literal)
}

// Await waits until a JavaScript expression is true, even if the page loads again meanwhile.
func (w *Window) Await(expression string) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.Context, Patience)
	defer cancel()
	for ctx.Err() == nil {
		loaded := `document.readyState === "complete" && Boolean(` + expression + ")"
		if holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](loaded)); holds { // it fails while a page loads
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	w.t.Fatalf("waited in vain for %s on: %.2000s", expression, w.Text("body"))
}

// AwaitText waits until the first element that a selector finds has a text in it.
func (w *Window) AwaitText(selector, text string) {
	w.t.Helper()
	w.Await(fmt.Sprintf("document.querySelector(%s)?.textContent.includes(%s)", JS(selector), JS(text)))
}

// Text returns the text of the first element that a selector finds, or "".
func (w *Window) Text(selector string) string {
	w.t.Helper()
	return Eval[string](w, fmt.Sprintf(`document.querySelector(%s)?.textContent ?? ""`, JS(selector)))
}

// Fill types into a field.
func (w *Window) Fill(selector, text string) {
	w.t.Helper()
	w.Await(fmt.Sprintf("document.querySelector(%s)", JS(selector)))
	Eval[string](w, fmt.Sprintf("document.querySelector(%s).value = %s", JS(selector), JS(text)))
}

// Button returns JavaScript that finds the button or link with a text.
func Button(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("button, a")].find((e) => e.textContent.trim() === %s)`, JS(text))
}

// Press waits for the button or link with a text, presses it, agrees to its
// question if it has one, and waits for the page that follows.
func (w *Window) Press(text string) {
	w.t.Helper()
	find := Button(text)
	w.Await(find)
	Eval[bool](w, "window.confirm = () => true, window.leaving = true, "+find+".click(), true")
	w.Await("!window.leaving")
}

// Choose puts a file into a contest page's form.
func (w *Window) Choose(source string) {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), "solution")
	Must(w.t, os.WriteFile(file, []byte(source), 0o644))
	w.Await(`document.querySelector("#upload")`)
	w.Do(chromedp.SetUploadFiles(chromedp.CSS("#upload input[type=file]"), []string{file}))
}

// Upload sends a file through a contest page's form, and waits for its result page.
func (w *Window) Upload(source string) {
	w.t.Helper()
	w.Choose(source)
	Eval[bool](w, `document.querySelector("#upload button").click(), true`)
	w.Await(`document.querySelector("#status")`)
}

// SignIn signs in as staff at an arena's address, and leaves the window on the dashboard.
func (w *Window) SignIn(address string) {
	w.t.Helper()
	w.Go(address + "/admin/sign-in?lang=en")
	w.Fill("[name=token]", Token)
	w.Press("Sign in")
}

// Screenshot saves the window as a PNG.
func (w *Window) Screenshot(path string) {
	w.t.Helper()
	png, err := chromedp.Run(w.Context, chromedp.CaptureScreenshot())
	Must(w.t, err)
	Must(w.t, os.WriteFile(path, png, 0o644))
}
