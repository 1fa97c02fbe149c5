package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
	"flavium/queue"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onComplaint calls itself when the log says that the database cannot be written.
type onComplaint func()

func (f onComplaint) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "cannot write") {
		f()
	}
	return len(line), nil
}

func TestAJobGoesBackAlthoughItsWorkerIsLostWhileTheDiskIsFull(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	defer db.Close()
	sql := func(statement string) { must(t, db.Write(func(tx *gorm.DB) error { return tx.Exec(statement).Error })) }
	c := &contest.Contest{ID: "sat", Kit: &contest.Kit{Languages: make([]contest.Language, 1), Limits: contest.Limits{Waiting: 10}}}
	q, err := queue.Open(db, queue.Options{Now: time.Now, Ended: func(...*queue.Job) {}, Changed: func(...int64) {}, Progressed: func(int64) {}})
	must(t, err)
	d, err := Open(Options{Store: db, Queue: q, Now: time.Now, Changed: func() {},
		Scoreboard: func(string) *scoreboard.Scoreboard { return scoreboard.Build(scoreboard.Facts{Contest: c}) }})
	must(t, err)
	d.Configure([]*contest.Contest{c})
	_, err = q.Enqueue(queue.Arrival{Contest: c, Upload: []byte("source"), Submission: store.Submission{Contest: c.ID, Secret: new("secret"), Role: contest.ByStudent}})
	must(t, err)

	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(onComplaint(func() { sql("DROP TRIGGER full_disk") }), nil)))
	ctx, loseBroker := context.WithCancelCause(t.Context())
	d.Work(ctx, Worker{Name: ServerWorker, Evaluate: func(ctx context.Context, _ contest.Job, _ *contest.Progress) (contest.Result, error) {
		sql("CREATE TRIGGER full_disk BEFORE UPDATE ON jobs BEGIN SELECT raise(ABORT, 'database or disk is full'); END")
		loseBroker(errors.New("the server lost the broker"))
		return contest.Result{}, ctx.Err()
	}})
	if snapshot := q.Snapshot(); len(snapshot.Running) != 0 || len(snapshot.Waiting) != 1 {
		t.Errorf("%d run and %d wait", len(snapshot.Running), len(snapshot.Waiting))
	}
}
