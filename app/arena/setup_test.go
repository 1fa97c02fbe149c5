package arena

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/live"
	"flavium/app/source"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
)

const id = "sat"

// hall is an arena on a real database, with a clock, a configuration and a worker that the test plays.
type hall struct {
	*Arena
	staff *Staff
	t     *testing.T

	clock   time.Time
	contest contest.Contest // what the next reload finds
	other   contest.Contest // and a second one after it
	kit     contest.Kit
	// checker turns an upload into what its instances score.
	checker func(string) string
}

func minute(n int) time.Time { return time.Date(2027, 1, 1, 0, n, 0, 0, time.UTC) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHall starts at minute 1, with a contest that has no dates unless adjust gives it some.
func newHall(t *testing.T, adjust ...func(*contest.Contest)) *hall {
	dir := t.TempDir()
	db, err := store.Open(t.Context(), dir)
	must(t, err)
	hub := live.NewHub(1, func() []byte { return nil })
	t.Cleanup(func() {
		hub.Close()
		must(t, db.Close())
	})
	h := &hall{t: t, clock: minute(1), checker: func(upload string) string { return upload }}
	h.kit = contest.Kit{Languages: make([]contest.Language, 1), Order: contest.Highest, FinalInstances: make([]contest.Instance, 1), Limits: contest.Limits{Upload: contest.KiB, Log: contest.KiB, Waiting: 100}}
	h.revise("first")
	h.contest = contest.Contest{ID: id, Zone: time.UTC, Tickets: contest.NoTickets, KeepUploadsUntil: minute(1e6), Timing: contest.Timing{Repeats: 1}}
	h.other = contest.Contest{ID: "other", Zone: time.UTC}
	for _, change := range adjust {
		change(&h.contest)
	}
	h.start(Options{Store: db, Hub: hub, DataDir: dir, Now: func() time.Time { return h.clock }, Load: func() (*config.Config, error) {
		c, other := h.contest, h.other
		c.Kit, other.Kit = new(h.kit), new(h.kit)
		return &config.Config{Contests: []*contest.Contest{&c, &other}}, nil
	}})
	return h
}

func (h *hall) start(options Options) {
	var err error
	h.Arena, err = Open(options)
	must(h.t, err)
	h.staff = h.Console()
}

func (h *hall) restart() { h.start(h.options) }

// revise edits the contest's scripts.
func (h *hall) revise(revision string) {
	h.kit.Revision, h.kit.FinalRevision = revision, "final "+revision
}

func (h *hall) reload() error {
	_, err := h.staff.Reload()
	return err
}

func (h *hall) ticket() string {
	ticket, err := h.TakeTicket(id)
	must(h.t, err)
	return ticket.Code
}

// sent is an upload's two names.
type sent struct {
	secret string
	number int64
}

// tryUpload takes a second. An upload lists what its instances score, with x for a
// crash and ! for a system error, and then after a bar what they score in a final.
func (h *hall) tryUpload(upload, ticket string) (sent, error) {
	submission, err := h.Submit(id, Upload{Files: []source.File{{Content: []byte(upload)}}, Ticket: ticket})
	if h.clock = h.clock.Add(time.Second); err != nil {
		return sent{}, err
	}
	record, err := h.bySecret(submission.Secret)
	return sent{submission.Secret, record.ID}, err
}

// judge uploads and works off the queue.
func (h *hall) judge(upload string, ticket ...string) sent {
	h.t.Helper()
	s, err := h.tryUpload(upload, strings.Join(ticket, ""))
	must(h.t, err)
	h.drain()
	return s
}

func (h *hall) drain() {
	for h.work() {
	}
}

// work runs the next job, and reports whether there was one.
func (h *hall) work() bool {
	if snapshot := h.queue.Snapshot(); len(snapshot.Waiting)+snapshot.Background == 0 {
		return false
	}
	claim, upload, err := h.queue.Claim(h.t.Context(), h.t.Context(), "test", func(*queue.Job) *contest.Contest { return h.describeNow().Contest })
	must(h.t, err)
	scores, final, _ := strings.Cut(h.checker(string(upload)), "|")
	if claim.Purpose == contest.Final {
		scores = final
	}
	must(h.t, h.queue.Finish(claim, resultFor(scores)))
	return true
}

func resultFor(scores string) contest.Result {
	if strings.Contains(scores, "!") {
		return contest.Result{Verdict: contest.SystemError}
	}
	result := contest.Result{Verdict: contest.NoScore}
	for field := range strings.FieldsSeq(scores) {
		instance := contest.InstanceResult{Counts: true, Verdict: contest.RunFailed}
		if score, err := strconv.ParseFloat(field, 64); err == nil {
			instance.Verdict, instance.Score = contest.Accepted, score
			result.Verdict, result.Score, result.Accepted = contest.Scored, result.Score+score, result.Accepted+1
		}
		result.Instances = append(result.Instances, instance)
	}
	return result
}

func (h *hall) describeNow() view.Contest {
	c, err := h.Contest(id)
	must(h.t, err)
	return c
}

func (h *hall) placing(s sent) view.Placing {
	submission, err := h.Submission(s.secret)
	must(h.t, err)
	return submission.Placing
}

// places writes a leaderboard as "rank:score", with a question mark for each withheld place.
func places(board view.Leaderboard) string {
	rows := strings.Fields(strings.Repeat("? ", len(board.Contenders)))
	for _, row := range board.Rows {
		rows = append(rows, fmt.Sprintf("%d:%v", row.Rank, row.Score))
	}
	return strings.Join(rows, " ")
}

func (h *hall) public() view.Leaderboard {
	board, err := h.Leaderboard(id, 0, 1000)
	must(h.t, err)
	return board
}

// shows fails the test unless the public leaderboard has these places.
func (h *hall) shows(when, want string) {
	h.t.Helper()
	if got := places(h.public()); got != want {
		h.t.Errorf("%s: the public sees %q, want %q", when, got, want)
	}
}

// refused fails the test unless the error is a refusal with a code.
func (h *hall) refused(err error, code string) {
	h.t.Helper()
	if refusal, ok := errors.AsType[*contest.Refusal](err); !ok || refusal.Code != code {
		h.t.Errorf("got %v, want the refusal %s", err, code)
	}
}

func errorOf(_ int, err error) error { return err }

func (h *hall) runFinal(top int) {
	h.t.Helper()
	must(h.t, errorOf(h.staff.StartFinal(id, top)))
	h.drain()
}

func (h *hall) step(times int) (step int) {
	h.t.Helper()
	for range times {
		var err error
		step, err = h.staff.StepReveal(id, 1, nil)
		must(h.t, err)
	}
	return step
}

func (h *hall) sql(statement string) {
	h.t.Helper()
	must(h.t, h.store.Write(func(tx *gorm.DB) error { return tx.Exec(statement).Error }))
}

func withTickets(c *contest.Contest) { c.Tickets = contest.SelfServiceTickets }

func withDates(freezes, closes int) func(*contest.Contest) {
	return func(c *contest.Contest) { c.Schedule.Freezes, c.Schedule.Closes = minute(freezes), minute(closes) }
}
