package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"flavium/app/cli"
	"flavium/app/e2e/rig"
)

func receiptOf(a *rig.Arena, s rig.Submission) string {
	return a.Get("/api/v1/submissions/" + s.ID + "/receipt").Is(http.StatusOK).Body
}

// packFiles makes a ZIP of names and contents in turn.
func packFiles(files ...string) string {
	var packed bytes.Buffer // takes every write
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		_, _ = io.WriteString(file, files[i+1])
	}
	_ = archive.Close()
	return packed.String()
}

// csvColumns returns each row of a CSV file as the named cells, joined by spaces.
func csvColumns(t *testing.T, file string, names ...string) (picked []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\uFEFF"))).ReadAll()
	rig.Must(t, err)
	index := map[string]int{}
	for i, heading := range rows[0] {
		index[heading] = i + 1
	}
	for _, row := range rows[1:] {
		var cells []string
		for _, name := range names {
			cells = append(cells, strings.TrimPrefix(row[index[name]-1], "upload/"))
		}
		picked = append(picked, strings.Join(strings.Fields(strings.Join(cells, " ")), " "))
	}
	return picked
}

func checkReceipts(t *testing.T, a *rig.Arena, files ...string) []string {
	t.Helper()
	answer := a.Staff(http.MethodPost, "/contests/sat/receipts", packFiles(files...)).Is(http.StatusOK)
	return csvColumns(t, answer.Body, "path", "status", "score", "current_rank", "current_score")
}

// beside runs a command on an arena's files.
func beside(t *testing.T, a *rig.Arena, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	if args = append(args, "--data", a.Data); args[0] != "restore" {
		args = append(args, "--config", a.Config())
	}
	var out, errs strings.Builder
	if code := cli.Run(t.Context(), args, &out, &errs); code != want {
		t.Fatalf("%q ended with %d, want %d: %s", args, code, want, &errs)
	}
	return out.String(), errs.String()
}

func TestAReceiptTellsOnlyTheResult(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.SetTime(time.Date(2030, 1, 20, 12, 0, 0, 0, time.UTC))
	a.Act("/contests/sat/freeze")
	s := a.Judge("sat", rig.Score(87.5))
	receipt := receiptOf(a, s)
	rig.Contains(t, receipt, fmt.Sprintf("Flavium receipt\nContest: sat\nPseudonym: %s\nScore: 87.5\nTime: %v ms\nUploaded: 2030-01-20 12:0", s.Pseudonym, s.TimeMS))
	rig.Lacks(t, receipt, s.ID, "Rank")
	a.Get(s.Page()).Is(http.StatusOK, "/sat/results/receipt?id="+s.ID)
	a.Act("/contests/sat/unfreeze")
	a.Restart()
	rig.Equal(t, "the page's receipt, later", a.Get("/sat/results/receipt?id="+s.ID).Is(http.StatusOK).Body, receipt)

	refused := func(s rig.Submission, why string) {
		a.Get("/api/v1/submissions/"+s.ID+"/receipt").Is(http.StatusConflict, "no_receipt", why)
		rig.Lacks(t, a.Get(s.Page()).Body, "results/receipt")
	}
	refused(a.Judge("sat", "exit 1\n"), "has no score")
	a.Staff(http.MethodPost, a.StaffPath(s)+"/hide", `{"reason": "copied"}`).Is(http.StatusOK)
	refused(s, "does not count")
	a.Act("/queue/pause")
	refused(a.Submit("sat", rig.Score(1)), "no result yet")
}

func TestCheckingReceipts(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "keepUploadsUntil: 2099-01-01T00:00:00Z", "purges: 2099-02-01T00:00:00Z"), rig.Shell("other"))
	owner := a.Visitor()
	best, weaker := owner.Await(owner.SubmitForm("sat", rig.Score(90))), owner.Await(owner.SubmitForm("sat", rig.Score(80)))
	shared, hidden, deleted := a.Judge("sat", rig.Score(70)), a.Judge("sat", rig.Score(60)), a.Judge("sat", rig.Score(50))
	rejudged := a.Judge("sat", `[ -e "$GATES/mended" ] && echo score 95 || echo score 40`+"\n")
	elsewhere := rig.Start(t, rig.Shell("sat"))
	files := []string{
		"Ann Canary/r.txt", receiptOf(a, best), "b", receiptOf(a, weaker), "c1", receiptOf(a, shared), "c2", "> " + receiptOf(a, shared),
		"d", receiptOf(a, hidden), "e", receiptOf(a, deleted), "f", receiptOf(a, rejudged),
		"g", strings.Replace(receiptOf(a, best), "Score: 90", "Score: 99", 1), "h", receiptOf(elsewhere, elsewhere.Judge("sat", rig.Score(90))),
		"i", receiptOf(a, a.Judge("other", rig.Score(100))), "j", "I forgot.",
	}
	owner.Post("/sat/withdraw", nil).Is(http.StatusSeeOther)
	a.Staff(http.MethodPost, a.StaffPath(hidden)+"/hide", `{"reason": "copied"}`).Is(http.StatusOK)
	a.Do(http.MethodDelete, "/api/v1/submissions/"+deleted.ID, "").Is(http.StatusNoContent)
	a.OpenGate("mended")
	a.Act(a.StaffPath(rejudged) + "/rejudge")
	rig.Eventually(t, "the rejudge has finished", func() bool {
		return strings.Contains(a.Staff(http.MethodGet, "/contests/sat/rejudge", "").Body, `"finished":1`)
	})
	a.Act("/contests/sat/rejudge/apply")

	want := []string{
		"Ann Canary/r.txt valid 90 2 90", "b withdrawn 80 80", "c1 twice 70 3 70", "c2 twice 70 3 70", "d hidden 60 60", "e deleted 50",
		"f changed 40 1 95", "g forged", "h forged", "i other-contest", "j no-receipt",
	}
	rig.Equal(t, "the call", checkReceipts(t, a, files...), want)

	zipped := filepath.Join(t.TempDir(), "all.zip")
	rig.Must(t, os.WriteFile(zipped, []byte(packFiles(files...)), 0o600))
	_, refusal := beside(t, a, 1, "receipts", zipped)
	rig.Contains(t, refusal, "--contest", "sat, other")
	printed, tally := beside(t, a, 0, "receipts", zipped, "--contest", "sat")
	rig.Equal(t, "the command", csvColumns(t, strings.ReplaceAll(printed, zipped+"/", ""), "path", "status", "score", "current_rank", "current_score"), want)
	rig.Contains(t, tally, "forged: 2", "valid: 1")
	a.Staff(http.MethodGet, "/audit", "").Is(http.StatusOK, "check receipts")
	rig.Equal(t, "a name is stored", rig.FilesHold(a.Data, "Ann Canary"), false)

	a.SetTime(time.Date(2099, 3, 1, 0, 0, 0, 0, time.UTC))
	a.Restart()
	a.Get("/api/v1/submissions/" + best.ID).Is(http.StatusNotFound)
	rig.Equal(t, "after the purge", checkReceipts(t, a, files...), want)
}

func TestReceiptsOfOneTicket(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "tickets: issued"))
	codes := rig.Decode[struct{ Tickets []string }](a.Staff(http.MethodPost, "/contests/sat/tickets", `{"count": 2}`)).Tickets
	first := receiptOf(a, a.Judge("sat", rig.Score(1), "ticket", codes[0]))
	second := receiptOf(a, a.Judge("sat", rig.Score(3), "ticket", codes[0]))
	other := receiptOf(a, a.Judge("sat", rig.Score(2), "ticket", codes[1]))
	rig.Equal(t, "the weaker one has its ticket's rank", checkReceipts(t, a, "a", first), []string{"a valid 1 1 1"})
	rig.Equal(t, "both", checkReceipts(t, a, "a", first, "b", second, "c", other), []string{"a twice 1 1 1", "b twice 3 1 3", "c valid 2 2 2"})

	const file, text, copied = "Ann_7_assignsubmission_file/r.txt", "Ann_7_assignsubmission_onlinetext/t.html", "Bo_8_assignsubmission_file/Ann_7_assignsubmission_"
	rig.Equal(t, "one student's file and text", checkReceipts(t, a, file, first, text, first), []string{file + " valid 1 1 1", text + " valid 1 1 1"})
	rig.Equal(t, "and another student's", checkReceipts(t, a, file, first, copied, first), []string{file + " twice 1 1 1", copied + " twice 1 1 1"})
}

func TestAReceiptStaysValidIfARejudgeMovesOnlyItsTime(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", keptUploads))
	s := a.Judge("sat", `[ -e "$GATES/slow" ] && sleep 1; `+rig.Score(1))
	receipt := receiptOf(a, s)
	a.OpenGate("slow")
	a.Act("/contests/sat/rejudge")
	a.SignIn()
	a.Stream("/admin/contests/sat/results").Until("1 done, 0 to go")
	a.Act("/contests/sat/rejudge/apply")
	rig.Equal(t, "the time has moved", a.Read(s).TimeMS != s.TimeMS, true)
	rig.Equal(t, "the receipt", checkReceipts(t, a, "a", receipt), []string{"a valid 1 1 1"})
}

func TestOnlyStaffCanSendManyReceipts(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	receipt, staff := receiptOf(a, a.Judge("sat", rig.Score(1))), a.Visitor()
	post := func(client *rig.Client, path, csrf string, headers ...string) rig.Answer {
		var body bytes.Buffer // takes every write
		form := multipart.NewWriter(&body)
		_ = form.WriteField("csrf", csrf)
		for i := range 1200 {
			file, _ := form.CreateFormFile("folder", fmt.Sprintf("all/<b>%d/r.txt", i))
			_, _ = io.WriteString(file, receipt)
		}
		_ = form.Close()
		return client.Do(http.MethodPost, path, body.String(), append(headers, "Content-Type", form.FormDataContentType())...)
	}
	const page, call = "/admin/contests/sat/receipts", "/api/v1/admin/contests/sat/receipts"
	csrf := staff.SignIn()
	post(staff, page, csrf).Is(http.StatusOK, "twice: 1200", "all/&lt;b&gt;0/r.txt", "and 1196 more")
	post(staff, page, "stale").Is(http.StatusForbidden)
	post(a.Client, call, "", "Authorization", "Bearer "+rig.Token).Is(http.StatusOK, "all/<b>1199/r.txt,twice")
	// These are refused unread.
	post(a.Client, page, csrf).Is(http.StatusUnauthorized, "Only staff")
	post(staff, call, csrf, "Authorization", "Bearer wrong").Is(http.StatusUnauthorized, "Only staff")
	post(staff, "/admin/announcements", csrf).Is(http.StatusRequestEntityTooLarge)
	a.Staff(http.MethodPost, "/contests/sat/receipts", "").Is(http.StatusBadRequest, "no_file")
}

func TestStaffPickOrDropReceipts(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	receipt := receiptOf(a, a.Judge("sat", rig.Score(7)))
	a.Write("all/Jürgen/r.txt", receipt).Write("all/Eve/r.txt", strings.Replace(receipt, "Score: 7", "Score: 9", 1))
	folder := filepath.Join(a.Dir, "all")
	w := rig.NewBrowser(t).Window(a.URL)
	w.SignIn(a.URL)
	for way, hand := range map[string]func(){
		"picked": func() { w.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=folder]"), []string{folder})) },
		"dropped": func() {
			for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
				_, err := chromedp.Call(w.Context, input.DispatchDragEvent, input.DispatchDragEventParams{
					Type: step, X: 300, Y: 300, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{folder}, DragOperationsMask: 1},
				})
				rig.Must(t, err)
			}
		},
	} {
		w.Go(a.URL + "/admin/contests/sat/data")
		w.Await("document.ondrop")
		hand()
		w.AwaitText("#counts", "valid: 1")
		saved := rig.Eval[string](w, `new TextDecoder().decode(Uint8Array.from(atob(document.querySelector("[download]").href.split(",")[1]), (c) => c.charCodeAt(0)))`)
		rig.Equal(t, way, csvColumns(t, saved, "path", "status"), []string{"all/Eve/r.txt forged", "all/Jürgen/r.txt valid"})
	}
}
