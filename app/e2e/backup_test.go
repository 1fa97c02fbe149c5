package e2e

import (
	"crypto/rand"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"flavium/app/e2e/rig"
	"flavium/app/store"
)

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	kept := a.Judge("sat", "# an-erased-canary\n"+rig.Score(1))
	file := filepath.Join(t.TempDir(), "monday.db")
	beside(t, a, 0, "backup", file)
	info, err := os.Stat(file)
	rig.Must(t, err)
	rig.Equal(t, "mode", info.Mode().Perm(), 0o600)
	rig.Equal(t, "the erased upload is in the backup", rig.FilesHold(filepath.Dir(file), "an-erased-canary"), false)
	// No receipt was signed before the backup.
	receipts := []string{"a", receiptOf(a, kept), "b", receiptOf(a, a.Judge("sat", rig.Score(2)))}

	for place, why := range map[string]string{
		file: "is there already", filepath.Dir(file): "is there already",
		filepath.Join(a.Dir, "scripts", "b.db"): "could be read by the jobs", filepath.Join(a.Dir, "none", "b.db"): "nothing can be written",
	} {
		_, refusal := beside(t, a, 1, "backup", place)
		rig.Contains(t, refusal, why)
	}
	_, refusal := beside(t, a, 1, "restore", file)
	rig.Contains(t, refusal, "another server is using")

	a.Stop()
	said, _ := beside(t, a, 0, "restore", file)
	a.Restart()
	rig.Equal(t, "the restored result", a.Read(kept).Score, 1)
	a.Judge("sat", rig.Score(3)) // takes the lost submission's number
	rig.Equal(t, "receipts", checkReceipts(t, a, receipts...), []string{"a valid 1 2 1", "b deleted 2"})

	a.Stop()
	beside(t, a, 0, "restore", rig.Between(said, "is now in ", ", which"))
	a.Restart()
	rig.Equal(t, "the data that was replaced", a.Leaderboard("sat").Scores(), []float64{2, 1})
}

func TestADownloadedBackupIsWholeWhileUploadsArrive(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	a.Act("/queue/pause")
	first := a.Submit("sat", rig.Score(1))
	var uploads sync.WaitGroup
	uploads.Go(func() {
		for range 20 {
			a.Submit("sat", rig.Score(2))
		}
	})
	backup := a.Staff(http.MethodGet, "/backup", "").Is(http.StatusOK).Body
	uploads.Wait()
	left, _ := filepath.Glob(filepath.Join(a.Data, ".flavium-backup*"))
	rig.Equal(t, "files left behind", len(left), 0)
	a.Staff(http.MethodGet, "/audit", "").Is(http.StatusOK, "download a backup")

	elsewhere := &rig.Arena{Folder: rig.NewFolder(t, rig.Shell("sat")).Write("b.db", backup)}
	said, _ := beside(t, elsewhere, 0, "restore", filepath.Join(elsewhere.Dir, "b.db"))
	rig.Lacks(t, said, "was there")
	b := elsewhere.Start()
	b.Act("/queue/resume")
	rig.Equal(t, "the waiting upload's score", b.Await(first).Score, 1)
}

func TestRestoreRefusesWhatIsNotSound(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat"))
	s := a.Judge("sat", rig.Score(1))
	backup := a.Staff(http.MethodGet, "/backup", "").Is(http.StatusOK).Body
	a.Stop()
	read := func(path string) string {
		content, err := os.ReadFile(path)
		rig.Must(t, err)
		return string(content)
	}
	live := read(filepath.Join(a.Data, store.FileName))
	changed := func(database, statement string) string {
		path := filepath.Join(t.TempDir(), "changed.db")
		rig.Must(t, os.WriteFile(path, []byte(database), 0o600))
		db, err := sql.Open("sqlite3", path)
		rig.Must(t, err)
		_, err = db.Exec(statement)
		rig.Must(t, err)
		rig.Must(t, db.Close())
		return read(path)
	}
	for _, test := range []struct{ what, content, why string }{
		{"an empty file", "", "not a backup"},
		{"a text", strings.Repeat("tenants:\n", 100), "not a backup"},
		{"another program's database", changed("", "CREATE TABLE notes (text)"), "not a backup"},
		{"half of it", backup[:len(backup)/8192*4096], "damaged"},
		{"all but its end", backup[:len(backup)-100], "damaged"},
		{"one changed byte", strings.Replace(backup, "scored", "scared", 1), "damaged"},
		{"a database with a wiped page", live[:8192] + strings.Repeat("\x00", 4096) + live[12288:], "damaged"},
		{"a newer schema", changed(live, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)"), "a newer Flavium"},
	} {
		a.Write("b.db", test.content)
		_, refusal := beside(t, a, 1, "restore", filepath.Join(a.Dir, "b.db"))
		rig.Contains(t, test.what+": "+refusal, test.why)
		rig.Equal(t, test.what+" left the data alone", read(filepath.Join(a.Data, store.FileName)) == live, true)
	}

	rig.Must(t, os.WriteFile(filepath.Join(a.Data, store.FileName), []byte("a ruined database"), 0o600))
	a.Write("b.db", backup)
	said, _ := beside(t, a, 0, "restore", filepath.Join(a.Dir, "b.db"))
	rig.Equal(t, "the ruin", read(rig.Between(said, "is now in ", ", which")), "a ruined database")
	a.Restart()
	rig.Equal(t, "the restored score", a.Read(s).Score, 1)
}

func TestAStalledDownloadHoldsNoErasureUp(t *testing.T) {
	t.Parallel()
	a := rig.Start(t, rig.Shell("sat", "keepUploadsUntil: 2099-01-01T00:00:00Z"))
	a.Act("/queue/pause")
	var bulk strings.Builder // does not compress, so the downloads outgrow the sockets' buffers
	for bulk.Len() < 1_000_000 {
		bulk.WriteString(rand.Text())
	}
	for range 16 {
		a.Submit("sat", bulk.String())
	}
	s := a.Submit("sat", "# a-canary-to-erase\n")
	a.SignIn()
	for _, path := range []string{"/admin/backup", "/admin/contests/sat/uploads.zip"} {
		unread, err := a.HTTP.Get(a.URL + path)
		rig.Must(t, err)
		defer unread.Body.Close()
		rig.Equal(t, path, unread.StatusCode, http.StatusOK)
	}
	rig.Equal(t, "the upload is stored", rig.FilesHold(a.Data, "a-canary-to-erase"), true)
	a.Do(http.MethodDelete, "/api/v1/submissions/"+s.ID, "").Is(http.StatusNoContent)
	rig.Eventually(t, "the upload has left the disk", func() bool { return !rig.FilesHold(a.Data, "a-canary-to-erase") })
}
