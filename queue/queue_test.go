package queue

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/store"
)

// line is a queue on a real database, with one contest.
type line struct {
	*Queue
	t       *testing.T
	store   *store.Store
	contest *contest.Contest
	secrets map[string][]string // by person
	people  map[int64]string    // by submission
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLine(t *testing.T) *line {
	s, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	l := &line{t: t, store: s, secrets: map[string][]string{}, people: map[int64]string{}}
	l.contest = &contest.Contest{ID: "sat", Zone: time.UTC, Kit: &contest.Kit{Limits: contest.Limits{Waiting: 100, Log: contest.KiB}}}
	must(t, s.Configure([]store.Configured{{Contest: l.contest}}))
	l.reopen()
	return l
}

// reopen forgets all that is not on disk, as a crash does.
func (l *line) reopen() {
	var err error
	l.Queue, err = Open(l.store, Options{Now: time.Now, Ended: func(...*Job) {}, Changed: func(...int64) {}, Progressed: func(int64) {}})
	must(l.t, err)
	l.Configure([]*contest.Contest{l.contest})
}

func (l *line) tryUpload(person, address string) (int64, error) {
	secret := uuid.NewString()
	stored, err := l.Enqueue(Arrival{
		Contest: l.contest, Upload: []byte("source"), Earlier: l.secrets[person], Address: address,
		Submission: store.Submission{Contest: "sat", Secret: &secret, Role: contest.ByStudent, UploadedAt: store.At(time.Now())},
	})
	l.secrets[person], l.people[stored.ID] = append(l.secrets[person], secret), person
	return stored.ID, err
}

func (l *line) upload(person, address string) int64 {
	l.t.Helper()
	id, err := l.tryUpload(person, address)
	must(l.t, err)
	return id
}

// claim returns nil if no job is to be had.
func (l *line) claim() *Claim {
	l.t.Helper()
	claim, _, err := l.claimNext(l.t.Context(), "worker", func(*Job) *contest.Contest { return l.contest })
	must(l.t, err)
	return claim
}

var scored = contest.Result{Verdict: contest.Scored}

// serve runs the next job and returns its submission.
func (l *line) serve() int64 {
	l.t.Helper()
	claim := l.claim()
	must(l.t, l.Finish(claim, scored))
	return claim.SubmissionID
}

func (l *line) order() (submissions []int64) {
	for _, place := range l.Snapshot().Waiting {
		submissions = append(submissions, place.SubmissionID)
	}
	return submissions
}

func TestWithOneUploadEachTheFirstComeIsFirstServed(t *testing.T) {
	for seed := range uint64(5) {
		l, random := newLine(t), rand.New(rand.NewPCG(seed, 0))
		var waiting []int64
		for i := range 60 {
			switch n := random.IntN(10); {
			case n < 6 || len(waiting) == 0:
				waiting = append(waiting, l.upload(fmt.Sprint(i), fmt.Sprint(i)))
			case n < 9:
				if got := l.serve(); got != waiting[0] {
					t.Fatalf("seed %d: served %d before %d", seed, got, waiting[0])
				}
				waiting = waiting[1:]
			default:
				l.reopen()
			}
			if !slices.Equal(l.order(), waiting) {
				t.Fatalf("seed %d: the order is %v, want %v", seed, l.order(), waiting)
			}
		}
	}
}

func TestNobodyHogsTheQueueAndNobodyStarves(t *testing.T) {
	for seed := range uint64(5) {
		l, random := newLine(t), rand.New(rand.NewPCG(seed, 1))
		waiting := map[string][]int64{}
		// passed counts, for each person who waits, how often each other one has been served since.
		passed := map[string]map[string]int{}
		for range 150 {
			if random.IntN(10) < 6 || len(l.order()) == 0 {
				person := []string{"hog", "hog", "hog", "hog", "keen", "keen", "a", "b"}[random.IntN(8)]
				if len(waiting[person]) == 0 {
					passed[person] = map[string]int{}
				}
				waiting[person] = append(waiting[person], l.upload(person, "hall"))
				continue
			}
			next := l.order()[0]
			served := l.serve()
			person := l.people[served]
			if served != next || served != waiting[person][0] {
				t.Fatalf("seed %d: served %d, but %d was next and %d is its person's oldest", seed, served, next, waiting[person][0])
			}
			waiting[person], passed[person] = waiting[person][1:], map[string]int{}
			for other := range waiting {
				if passed[other][person]++; other != person && len(waiting[other]) > 0 && passed[other][person] > 2 {
					t.Fatalf("seed %d: %s has waited for three of %s's", seed, other, person)
				}
			}
		}
	}
}

func TestAnAddressTakesTurnsAsOnePersonOnceTenOfItsUploadsWait(t *testing.T) {
	l := newLine(t)
	for i := range 50 {
		l.upload(fmt.Sprint("no cookie ", i), "flood")
	}
	if _, err := l.tryUpload("one more", "flood"); !errors.As(err, new(*contest.Refusal)) {
		t.Errorf("an address got more than half of the queue: %v", err)
	}
	other := l.upload("other", "elsewhere")
	if place, _ := l.Snapshot().Place(other); place.Position != 11 {
		t.Errorf("someone else is number %d, want 11", place.Position)
	}
}

func TestNamingTheSameEarlierUploadEachTimeGainsNothing(t *testing.T) {
	l := newLine(t)
	for range 20 {
		l.upload("hog", "")
		l.secrets["hog"] = l.secrets["hog"][:1]
	}
	other := l.upload("other", "")
	if place, _ := l.Snapshot().Place(other); place.Position != 2 {
		t.Errorf("someone else is number %d, want 2", place.Position)
	}
}

func TestOnlyTheNewestAttemptStoresAResult(t *testing.T) {
	l := newLine(t)
	id := l.upload("a", "")
	stale := l.claim()
	must(t, l.Release(stale, true))
	fresh := l.claim()
	if err := l.Finish(stale, contest.Result{Verdict: contest.RunFailed}); !errors.Is(err, ErrClaimLost) {
		t.Errorf("a stale claim: %v", err)
	}
	must(t, l.Finish(fresh, scored))
	if err := l.Finish(fresh, contest.Result{Verdict: contest.RunFailed}); !errors.Is(err, ErrClaimLost) {
		t.Errorf("a second result: %v", err)
	}
	if stored, err := l.store.Submission(id); stored.Verdict != contest.Scored || stored.HasUpload {
		t.Errorf("stored %+v, %v", stored, err)
	}
}

func TestAJobIsGivenUpAfterThreeInterruptionsButNotForShutdowns(t *testing.T) {
	l := newLine(t)
	poison, next := l.upload("a", ""), l.upload("b", "")
	for range 5 {
		must(t, l.Release(l.claim(), false))
	}
	for range 3 {
		if got := l.claim().SubmissionID; got != poison {
			t.Fatalf("claimed %d, want %d again", got, poison)
		}
		l.reopen()
	}
	if stored, err := l.store.Submission(poison); stored.Verdict != contest.SystemError || !stored.HasUpload {
		t.Errorf("stored %+v, %v", stored, err)
	}
	if got := l.serve(); got != next {
		t.Errorf("served %d, want %d", got, next)
	}
}

func TestOnlyErrorsThatNoStudentCausedPauseAContest(t *testing.T) {
	l := newLine(t)
	ours := contest.Result{Verdict: contest.SystemError, BeforeUpload: true}
	checkers := contest.Result{Verdict: contest.SystemError}
	for i, result := range []contest.Result{checkers, checkers, checkers, ours, ours, scored, ours, ours, ours} {
		if l.Snapshot().Paused("sat") {
			t.Fatalf("paused after %d results", i)
		}
		l.upload("a", "")
		must(t, l.Finish(l.claim(), result))
	}
	l.upload("a", "")
	if l.reopen(); l.claim() != nil {
		t.Fatal("a paused contest's job was claimed")
	}
	if must(t, l.Resume("sat")); l.claim() == nil {
		t.Error("nothing was claimed after resuming")
	}
}

func TestRejudgesYieldToNewUploads(t *testing.T) {
	l := newLine(t)
	l.contest.KeepUploadsUntil = time.Now().Add(time.Hour)
	must(t, l.store.Configure([]store.Configured{{Contest: l.contest}}))
	var old []int64
	for range 200 {
		l.upload("a", "")
		old = append(old, l.serve())
	}
	if n, err := l.Schedule(contest.Rejudge, 1, old); n != 200 {
		t.Fatalf("scheduled %d, %v", n, err)
	}
	l.serve()
	fresh := l.upload("b", "")
	l.reopen()
	if got := []int64{l.serve(), l.serve()}; !slices.Equal(got, []int64{fresh, old[1]}) {
		t.Errorf("served %v, want the upload and then the next rejudge", got)
	}
}
