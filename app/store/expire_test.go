package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
)

// Jobs grow when they finish, a while after they came, which makes SQLite move them between pages.
func TestNoMessageOrSecretOutlivesThePurge(t *testing.T) {
	const jobs, lag = 3000, 40
	dir, now, random := t.TempDir(), time.Now(), rand.New(rand.NewPCG(1, 2))
	s := openIn(t, dir)
	check(t, s.Configure([]Configured{{Contest: &contest.Contest{ID: "sat", Kit: &contest.Kit{}, Purges: now.Add(time.Hour)}}}))
	check(t, s.Write(func(tx *gorm.DB) (err error) {
		for id := int64(1); id <= jobs+lag; id++ {
			secret := "canary-" + strconv.FormatUint(random.Uint64(), 36)
			err = errors.Join(err, tx.Create(&Submission{Contest: "sat", Secret: &secret, UploadedAt: At(now)}).Error,
				tx.Create(&Job{SubmissionID: id, Purpose: contest.Judge, State: contest.Waiting}).Error)
			if id > lag {
				message := contest.Text{Format: "canary" + strings.Repeat("x", random.IntN(200))}
				err = errors.Join(err, tx.Where("id = ?", id-lag).Updates(&Job{State: contest.Finished, Outcome: Outcome{Message: message}}).Error,
					tx.Create(&Report{JobID: id - lag, Instances: []contest.InstanceResult{{Name: "kept", Message: message}}}).Error)
			}
		}
		return err
	}))
	_, err := s.Expire(now.Add(time.Hour))
	check(t, err)
	if emptied, err := s.checkpoint(); !emptied {
		t.Fatalf("the log was not emptied: %v", err)
	}
	file, err := os.ReadFile(filepath.Join(dir, FileName))
	check(t, err)
	if left, kept := bytes.Count(file, []byte("canary")), bytes.Count(file, []byte(`"name":"kept"`)); left > 0 || kept != jobs {
		t.Errorf("%d messages and secrets are left, and %d of %d instances", left, kept, jobs)
	}
}
