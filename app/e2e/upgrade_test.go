package e2e

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"flavium/app"
	"flavium/app/e2e/rig"
	"flavium/app/store"
	"flavium/assets"
)

var release = flag.String("release", "", "the name under which TestRecordARelease keeps a database of this version in testdata")

// released is what a version answered about the database that it left.
type released struct {
	Time    time.Time
	Token   string // a named staff token
	Ticket  string
	Waiting rig.Submission
	Answers map[string]string // by path
}

func releaseFolder(t *testing.T) *rig.Folder {
	folder := rig.NewFolder(t, rig.Shell("sat", keptUploads, "tickets: issued", "uploadsPerDay: 3"),
		rig.Instances("copy", keptUploads, "finalInstances: final", "timing: {repeats: 3}"))
	for _, name := range []string{"instances/sample/a", "instances/secret/b", "final/c"} {
		folder.Write(name+".in", name+"\n").Write(name+".ans", name+"\n")
	}
	return folder
}

func TestRecordARelease(t *testing.T) {
	if *release == "" {
		t.Skip("needs -release NAME")
	}
	a := releaseFolder(t).Start()
	var r released
	r.Token = rig.Decode[struct{ Token string }](a.Staff(http.MethodPost, "/staff", `{"name":"Tutor"}`)).Token
	r.Ticket = rig.Decode[struct{ Tickets []string }](a.Staff(http.MethodPost, "/contests/sat/tickets", `{"count":1}`)).Tickets[0]
	submissions := []rig.Submission{
		a.Judge("sat", "echo Grüße >&2\n"+rig.Score(87.5), "ticket", r.Ticket), a.Judge("sat", "exit 3", "ticket", r.Ticket),
		a.Judge("copy", "cat"), a.Judge("copy", "cat # again"), a.Judge("copy", "echo wrong"),
	}
	a.Staff(http.MethodPost, a.StaffPath(submissions[3])+"/hide", `{"reason":"A copy."}`).Is(http.StatusOK)
	a.Staff(http.MethodPost, "/announcements", `{"text":"Welcome."}`).Is(http.StatusOK)
	a.Act("/contests/copy/close")
	a.Act("/contests/copy/final")
	rig.Eventually(t, "the final is published", func() bool { return a.Staff(http.MethodPost, "/contests/copy/publish", "").Status == http.StatusOK })
	a.Act("/contests/sat/freeze")
	a.Act("/queue/pause")
	r.Waiting, r.Time = a.Submit("sat", rig.Score(99), "ticket", r.Ticket), a.Now()

	paths := []string{"/contests", "/contests/sat/leaderboard", "/contests/copy/leaderboard", "/admin/audit", "/submissions/" + submissions[0].ID + "/receipt"}
	for i, s := range submissions {
		paths = append(paths, "/submissions/"+s.ID, fmt.Sprint("/admin/submissions/", i+1))
	}
	r.record(t, a, *release, paths...)
}

// record stops the arena, and keeps its database and its answers to some calls under a name.
func (r released) record(t *testing.T, a *rig.Arena, name string, paths ...string) {
	r.Answers = map[string]string{}
	for _, path := range paths {
		r.Answers[path] = a.Get("/api/v1"+path, "Authorization", "Bearer "+r.Token).Is(http.StatusOK).Body
	}
	a.Stop()

	database, err := os.ReadFile(filepath.Join(a.Data, store.FileName))
	rig.Must(t, err)
	answers, err := json.MarshalIndent(r, "", "  ")
	rig.Must(t, errors.Join(err, os.WriteFile("testdata/"+name+".json", answers, 0o644),
		os.WriteFile("testdata/"+name+".db.gz", assets.Gzip(database, gzip.BestCompression), 0o644)))
}

// stillSays reports whether a JSON value has all that an older one had. It may have gained fields.
func stillSays(now, then any) bool {
	switch then := then.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for name, value := range then {
			// These depend on where the server runs.
			if name != "url" && name != "outdated" && !stillSays(object[name], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := now.([]any)
		return slices.EqualFunc(list, then, stillSays)
	default:
		return now == then
	}
}

// releases returns the names of the recorded databases that fit a pattern.
func releases(t *testing.T, pattern string) (names []string) {
	databases, _ := filepath.Glob("testdata/" + pattern + ".db.gz") // the pattern is sound
	if len(databases) == 0 {
		t.Fatal("there is no database of a release")
	}
	for _, path := range databases {
		names = append(names, strings.TrimSuffix(path, ".db.gz"))
	}
	return names
}

// openRelease starts an arena on a recorded database, and fails the test unless it still gives the recorded answers.
func openRelease(t *testing.T, folder *rig.Folder, name string) (a *rig.Arena, r released) {
	rig.Must(t, json.Unmarshal([]byte(readPage(t, name+".json")), &r))
	packed, err := gzip.NewReader(strings.NewReader(readPage(t, name+".db.gz")))
	rig.Must(t, err)
	database, err := io.ReadAll(packed)
	rig.Must(t, errors.Join(err, os.Mkdir(folder.Data, 0o700), os.WriteFile(filepath.Join(folder.Data, store.FileName), database, 0o600)))

	a = folder.Start(func(o *app.Options) { o.Now = func() time.Time { return r.Time } })
	for call, then := range r.Answers {
		now := a.Get("/api/v1"+call, "Authorization", "Bearer "+r.Token).Is(http.StatusOK).Body
		var nowValue, thenValue any
		if now != then && (errors.Join(json.Unmarshal([]byte(now), &nowValue), json.Unmarshal([]byte(then), &thenValue)) != nil || !stillSays(nowValue, thenValue)) {
			t.Errorf("%s, %s:\nit was %s\nand is %s", name, call, then, now)
		}
	}
	return a, r
}

func TestTheDataOfEveryReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	for _, name := range releases(t, "schema-*") {
		a, r := openRelease(t, releaseFolder(t), name)
		a.Upload("/api/v1/contests/sat/submissions", rig.Score(1), "ticket", r.Ticket).Is(http.StatusTooManyRequests, "3 uploads")
		a.Staff(http.MethodPost, "/contests/sat/admit/server", "") // this machine may be unlike the one that timed it
		a.Act("/queue/resume")
		rig.Equal(t, "the upload that was waiting", a.Await(r.Waiting).Score, 99)
	}
}
