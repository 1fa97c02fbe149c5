package store

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pressly/goose/v3"
	"gorm.io/gorm"

	"flavium/app/contest"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func roomTaken(t *testing.T, dir string) contest.Bytes {
	var stat syscall.Stat_t
	check(t, syscall.Stat(filepath.Join(dir, FileName), &stat))
	return contest.Bytes(stat.Blocks) * 512
}

func checkSound(t *testing.T, s *Store) {
	t.Helper()
	check(t, s.examine(t.Context()))
}

// churn adds submissions whose jobs grow a while after they came, which makes SQLite move them
// between pages, and then deletes every other one. Their ids, pseudonyms and messages say which.
func churn(t *testing.T, write func(func(*gorm.DB) error) error) {
	const submissions, lag = 3000, 40
	random := rand.New(rand.NewPCG(1, 2))
	mark := func(id int64) string { return fmt.Sprintf("%x<%s>", random.Uint32(), []string{"erased", "kept"}[id%2]) }
	check(t, write(func(tx *gorm.DB) (err error) {
		for id := int64(1); id <= submissions; id++ {
			err = errors.Join(err,
				tx.Exec("INSERT INTO submissions (contest, secret, pseudonym, role, uploaded_at) VALUES ('sat', ?, ?, 'student', 1)", mark(id), mark(id)).Error,
				tx.Exec("INSERT INTO jobs (submission_id, purpose, state, queued_at) VALUES (?, 'judge', 'waiting', 1)", id).Error,
				tx.Exec("UPDATE jobs SET cause = ? WHERE id = ?", mark(id)+strings.Repeat("x", random.IntN(200)), id-lag).Error)
		}
		return err
	}))
	check(t, write(func(tx *gorm.DB) error { return tx.Exec("DELETE FROM submissions WHERE id % 2 = 0").Error }))
}

func countIn(t *testing.T, dir, text string) (n int) {
	for _, name := range []string{FileName, FileName + "-wal"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if !errors.Is(err, fs.ErrNotExist) {
			check(t, err)
		}
		n += len(regexp.MustCompile(text).FindAll(content, -1))
	}
	return n
}

func TestNoCopyOfADeletedRowStaysOrComesBack(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	churn(t, s.Write)
	clean(t, s)
	check(t, s.Write(func(tx *gorm.DB) error {
		return tx.Exec("UPDATE jobs SET queued_at = 2; UPDATE submissions SET uploaded_at = 2").Error
	}))
	if erased, kept := countIn(t, dir, "<erased>"), countIn(t, dir, "<kept>"); erased > 0 || kept < 3000 {
		t.Errorf("the files hold %d deleted values and %d kept ones", erased, kept)
	}
	checkSound(t, s)
}

// firstRelease writes a database as schema 3 had it: whole rows, free pages and stray copies.
func firstRelease(t *testing.T, dir string, upload []byte, log []contest.Chunk) {
	path := filepath.Join(dir, FileName)
	check(t, create(path))
	old, err := openAsIs(path, "_journal_mode=WAL&_foreign_keys=on&_secure_delete=on")
	check(t, err)
	files, err := fs.Sub(migrations, "migrations")
	check(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, old.pools[0], files)
	check(t, err)
	_, err = provider.UpTo(t.Context(), 3)
	check(t, err)
	churn(t, func(change func(*gorm.DB) error) error { return change(old.writer) })
	var encoded bytes.Buffer
	check(t, gob.NewEncoder(&encoded).Encode(log))
	check(t, errors.Join(
		old.writer.Exec("INSERT INTO uploads (submission_id, content) SELECT id, ? FROM submissions WHERE id < 60", upload).Error,
		old.writer.Exec("INSERT INTO logs (job_id, student) VALUES (1, ?)", encoded.Bytes()).Error,
		old.writer.Exec("DELETE FROM uploads WHERE submission_id > 20").Error, old.closeFiles()))
}

func TestAFirstReleasesDatabaseIsCleanedInPlace(t *testing.T) {
	dir, upload := t.TempDir(), bytes.Repeat([]byte("0123456789"), 100_000)
	printed := strings.Repeat("a line of output\n", 20_000)
	firstRelease(t, dir, upload, []contest.Chunk{{Data: []byte(printed)}})
	before := roomTaken(t, dir)
	if countIn(t, dir, "<erased>") == 0 || before < 28*contest.MiB {
		t.Fatalf("it has no stray copy or no free pages to begin with, in %s", before)
	}

	s, err := OpenForServer(t.Context(), dir)
	check(t, err)
	defer func() { check(t, s.Close()) }()
	eventually(t, "the stray copies and the free pages are gone", func() bool { return roomTaken(t, dir) < 13*contest.MiB && countIn(t, dir, "<erased>") == 0 })
	if size := s.disk.sizeOf(FileName); size > before+contest.MiB {
		t.Errorf("the file grew from %s to %s", before, size)
	}
	kept, err := s.Upload(19)
	check(t, err)
	logs, err := s.Logs(1)
	check(t, err)
	if !bytes.Equal(kept, upload) || string(contest.StreamText(logs.Student, contest.Stdout)) != printed {
		t.Error("an upload or a log has changed")
	}
	checkSound(t, s)
}

func addSubmission(tx *gorm.DB) (int64, error) {
	submission := Submission{Contest: "sat"}
	err := tx.Create(&submission).Error
	return submission.ID, err
}

// What an upload waits for is one transaction and one checkpoint, and the log's size bounds both.
func TestNoTransactionGrowsWithWhatIsStoredOrErased(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	var longest contest.Bytes
	check(t, s.writer.Callback().Raw().After("gorm:raw").Register("measure", func(*gorm.DB) { longest = max(longest, s.disk.logSize()) }))
	check(t, s.WriteUpload(bytes.Repeat([]byte("x"), 40<<20), addSubmission))
	check(t, s.Write(func(tx *gorm.DB) error { return tx.Exec("DELETE FROM submissions").Error }))
	clean(t, s)
	if taken := roomTaken(t, dir); longest < contest.MiB || longest > 5*contest.MiB || taken > contest.MiB {
		t.Errorf("the log grew to %s, and the file still takes %s", longest, taken)
	}
}

func TestALargeUploadThatFailsOrIsCutShortLeavesNothing(t *testing.T) {
	dir, content, refused := t.TempDir(), bytes.Repeat([]byte("<source>"), 400_000), errors.New("refused")
	s := openIn(t, dir)
	if err := s.WriteUpload(content, func(*gorm.DB) (int64, error) { return 0, refused }); !errors.Is(err, refused) {
		t.Fatalf("got %v", err)
	}
	if clean(t, s); countIn(t, dir, "<source>") > 0 {
		t.Error("a refused upload is left")
	}

	check(t, s.Write(func(tx *gorm.DB) error {
		return errors.Join(tx.Exec("INSERT INTO trash (blob, arriving) VALUES (7, 1)").Error, addUploadPieces(tx, 7, content, 0))
	}))
	if clean(t, s); countIn(t, dir, "<source>") == 0 {
		t.Error("an upload was erased while it arrived")
	}
	next, err := OpenForServer(t.Context(), dir)
	check(t, errors.Join(err, next.Close()))
	if countIn(t, dir, "<source>") > 0 {
		t.Error("the next server left it")
	}
}

func TestHousekeepingIsTriedAgainWithoutAnotherWrite(t *testing.T) {
	dir := t.TempDir()
	s, err := OpenForServer(t.Context(), dir)
	check(t, err)
	defer func() { check(t, s.Close()) }()
	check(t, s.WriteUpload([]byte("<source>"), addSubmission))
	reading := s.reader.Begin()
	check(t, reading.Take(&Submission{}).Error)
	check(t, s.Write(func(tx *gorm.DB) error { return tx.Exec("DELETE FROM submissions").Error }))
	for range 2 { // the first round's own write calls for the second
		since := time.Now()
		eventually(t, "a round has failed", func() bool {
			s.writing.Lock()
			defer s.writing.Unlock()
			return s.blockedAt.After(since)
		})
	}
	check(t, reading.Rollback().Error)
	eventually(t, "the upload is gone", func() bool { return countIn(t, dir, "<source>") == 0 })
}

func TestOnlyTheUnusedPartOfATreesPageIsWiped(t *testing.T) {
	for _, test := range []struct {
		what, start string
		pages       uint32
		from, to    int
	}{
		{"a leaf with two cells", "\x0d\x00\x00\x00\x02\x0f\x00", 100, 12, 0xf00},
		{"an interior page", "\x02\x00\x00\x00\x02\x0f\x00", 100, 16, 0xf00},
		{"the last page of a long row", "\x00\x00\x00\x00\x02\x0f\x00", 100, 0, 0},
		{"a page that may link to another in a huge file", "\x02\x00\x00\x00\x02\x0f\x00", 1 << 26, 0, 0},
		{"a damaged page", "\x0d\x00\x00\xff\x02\x0f\x00", 100, 0, 0},
	} {
		page := make([]byte, pageSize)
		copy(page, test.start)
		if from, to := unusedPart(page, test.pages); from != test.from || to != test.to {
			t.Errorf("%s: got %d to %d", test.what, from, to)
		}
	}
}
