package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"gorm.io/gorm"

	"flavium/app/contest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openIn(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// clean does what a server's housekeeping does after a write.
func clean(t *testing.T, s *Store) {
	t.Helper()
	if done, err := s.clean(t.Context(), new(uint32)); !done {
		t.Fatalf("housekeeping did not finish: %v", err)
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a folder with ? and #")
	check(t, openIn(t, dir).writer.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)").Error)
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "a newer Flavium") {
		t.Errorf("got %v", err)
	}
}

func TestChangesThatShareACommitFailAlone(t *testing.T) {
	s := openIn(t, t.TempDir())
	refused := errors.New("refused")
	var writers sync.WaitGroup
	for i := range 200 {
		writers.Go(func() {
			want := []error{nil, refused}[i%2]
			err := s.Write(func(tx *gorm.DB) error {
				return errors.Join(tx.Create(&Announcement{Text: fmt.Sprint(i % 2)}).Error, want)
			})
			if !errors.Is(err, want) {
				t.Errorf("change %d: got %v, want %v", i, err, want)
			}
		})
	}
	writers.Wait()
	stored, err := s.Announcements()
	check(t, err)
	if len(stored) != 100 || strings.Contains(fmt.Sprint(stored), " 1 0}") {
		t.Errorf("stored %v", stored)
	}
}

// Rows of many sizes that come and go make SQLite move them between pages.
func TestNoCopyOfAnErasedUploadStaysInTheFiles(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	s := openIn(t, dir)
	kept := map[string]int64{}
	for range 30 {
		check(t, s.Write(func(tx *gorm.DB) (err error) {
			for range 60 {
				submission := Submission{Contest: "sat", Role: contest.ByStudent}
				err = errors.Join(err, tx.Create(&submission).Error)
				mark := fmt.Sprintf("<source %d>", submission.ID)
				kept[mark] = submission.ID
				err = errors.Join(err, AddUpload(tx, submission.ID, bytes.Repeat([]byte(mark), 2+random.IntN(60))))
			}
			for mark, id := range kept {
				if random.IntN(4) == 0 {
					delete(kept, mark)
					err = errors.Join(err, tx.Exec("DELETE FROM uploads WHERE submission_id = ?", id).Error)
				}
			}
			return err
		}))
		clean(t, s)
	}
	found := map[string]bool{}
	for _, name := range []string{FileName, FileName + "-wal"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		check(t, err)
		for _, mark := range regexp.MustCompile(`<source \d+>`).FindAll(content, -1) {
			if found[string(mark)] = true; kept[string(mark)] == 0 {
				t.Fatalf("%s is still in %s", mark, name)
			}
		}
	}
	if len(found) != len(kept) {
		t.Errorf("the search found %d of the %d uploads that are kept", len(found), len(kept))
	}
}

func TestAReaderOnlyDelaysTheCheckpoint(t *testing.T) {
	s := openIn(t, t.TempDir())
	check(t, s.Announce(&Announcement{Text: "first"}))
	rows, err := s.reader.Table("announcements").Rows()
	check(t, err)
	defer rows.Close()
	rows.Next()
	check(t, errors.Join(rows.Err(), s.Announce(&Announcement{Text: "second"})))
	if emptied, err := s.checkpoint(); emptied || err != nil {
		t.Errorf("beside a reader: emptied %v, %v", emptied, err)
	}
	check(t, rows.Close())
	if emptied, err := s.checkpoint(); !emptied {
		t.Errorf("after it: %v", err)
	}
}
