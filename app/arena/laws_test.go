package arena

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
)

// effect is what an action says that it may do.
type effect int

const (
	movesFreeze effect = 1 << iota
	changesLineup
)

type move struct {
	name   string
	weight int
	may    effect
	do     func() error
}

// moves are all that staff, students, the clock and the configuration can do.
func moves(h *hall, random *rand.Rand) []move {
	tickets, uploads := []string{h.ticket(), h.ticket(), h.ticket(), h.ticket()}, []sent{{}}
	one := func() sent { return uploads[random.IntN(len(uploads))] }
	score := func() string {
		return []string{"x", "!", "-1", "1", "2", "3", "4", "5", "6", "7", "8", "9"}[random.IntN(12)]
	}
	on := func(action func(*Staff, string) error) func() error {
		return func() error { return action(h.staff, id) }
	}
	onMany := func(action func(*Staff, string) (int, error)) func() error {
		return func() error { return errorOf(action(h.staff, id)) }
	}
	hideErrors := func() (err error) {
		for _, number := range h.scoreboardNow().SystemErrors() {
			err = cmp.Or(err, h.staff.Hide(number, "broken", false))
		}
		return err
	}
	redate := func() {
		freezes := h.clock.Add(time.Duration(random.IntN(60)-40) * time.Minute)
		h.contest.Schedule = contest.Schedule{Freezes: freezes, Closes: freezes.Add(time.Duration(random.IntN(40)) * time.Minute)}
	}
	return []move{
		{"upload", 14, 0, func() error {
			s, err := h.tryUpload(score()+"|"+score(), tickets[random.IntN(len(tickets))])
			if err == nil {
				uploads = append(uploads, s)
			}
			return err
		}},
		{"work", 2, 0, func() error { h.work(); return nil }},
		{"drain", 14, 0, func() error { h.drain(); return nil }},
		{"wait", 4, 0, func() error { h.clock = h.clock.Add(10 * time.Minute); return nil }},
		{"withdraw", 2, 0, func() error {
			own, _ := h.WatchOwn(id, func() []string { return []string{one().secret, one().secret, one().secret} }, "")
			return errorOf(own.WithdrawWeaker())
		}},
		{"cancel", 1, 0, func() error { return errorOf(h.staff.Cancel(one().number)) }},
		{"retry", 1, 0, func() error { return h.staff.Retry(one().number) }},
		{"hide errors", 3, changesLineup, hideErrors},
		{"hide", 1, changesLineup, func() error { return h.staff.Hide(one().number, "a copy", random.IntN(2) == 0) }},
		{"restore", 2, changesLineup, func() error { return h.staff.Restore(one().number) }},
		{"delete", 1, changesLineup, func() error { return h.staff.Delete(one().number) }},
		{"rejudge", 1, 0, func() error { _, _, err := h.staff.RejudgeAll(id); return err }},
		{"apply", 3, 0, onMany((*Staff).ApplyRejudge)},
		{"discard rejudge", 2, 0, on((*Staff).DiscardRejudge)},
		{"keep", 3, 0, onMany((*Staff).KeepOutdated)},
		{"archive", 1, 0, onMany((*Staff).ArchiveOutdated)},
		{"open", 2, 0, on((*Staff).Open)},
		{"close", 3, 0, on((*Staff).Close)},
		{"extend", 1, 0, func() error { return h.staff.Extend(id, 5*time.Minute) }},
		{"follow", 2, 0, on((*Staff).FollowSchedule)},
		{"freeze", 2, 0, on((*Staff).Freeze)},
		{"unfreeze", 1, movesFreeze, on((*Staff).Unfreeze)},
		{"reload dates", 3, 0, func() error { redate(); return h.reload() }},
		{"restart with dates", 1, 0, func() error { redate(); h.kit = *h.describeNow().Kit; h.restart(); return nil }},
		{"reload rules", 1, 0, func() error { h.revise(fmt.Sprint(random.IntN(2))); return h.reload() }},
		{"start final", 6, 0, func() error { return errorOf(h.staff.StartFinal(id, random.IntN(4))) }},
		{"settle and run a final", 2, changesLineup, func() error {
			h.drain()
			err := cmp.Or(hideErrors(), h.staff.DiscardRejudge(id), errorOf(h.staff.KeepOutdated(id)), h.staff.Close(id), errorOf(h.staff.StartFinal(id, 2)))
			h.drain()
			return err
		}},
		{"retry final", 1, 0, onMany((*Staff).RetryFinal)},
		{"discard final", 1, changesLineup, on((*Staff).DiscardFinal)},
		{"start reveal", 6, 0, func() error { return h.staff.StartReveal(id, random.IntN(4)) }},
		{"step", 10, movesFreeze, func() error { return errorOf(h.staff.StepReveal(id, []int{1, 1, 1, -1}[random.IntN(4)], nil)) }},
		{"end reveal", 1, movesFreeze, on((*Staff).EndReveal)},
		{"publish", 3, movesFreeze, on((*Staff).Publish)},
	}
}

func (h *hall) scoreboardNow() *scoreboard.Scoreboard {
	s, err := h.scoreboard(id)
	must(h.t, err)
	return s
}

// observation is what the laws speak of.
type observation struct {
	stage     scoreboard.Stage
	pending   map[int64]bool // for each upload that counts
	finalists []int64
	revealed  []string // who is in a reveal that has begun, whether withheld or not
}

func (h *hall) observe() observation {
	s := h.scoreboardNow()
	o := observation{stage: s.Stage(h.clock), pending: map[int64]bool{}}
	for _, r := range s.Facts().Results {
		if placing := s.For(scoreboard.Public).Placing(r.ID); placing.Counts() {
			o.pending[r.ID] = placing.Unranked == view.Pending
		}
	}
	finale, err := h.staff.Finale(id)
	must(h.t, err)
	for _, finalist := range finale.Finalists {
		o.finalists = append(o.finalists, finalist.ID)
	}
	slices.Sort(o.finalists)
	if o.stage == scoreboard.Reveal {
		for _, row := range s.For(scoreboard.Staff).Rows() {
			o.revealed = append(o.revealed, fmt.Sprint(row.Pseudonym, row.Standing))
		}
	}
	return o
}

// state writes down all that a scoreboard says.
func (h *hall) state(s *scoreboard.Scoreboard) string {
	var obstacles []string
	for action := scoreboard.Upload; action <= scoreboard.StepReveal; action++ {
		obstacles = append(obstacles, fmt.Sprint(s.Allows(action, h.clock)))
	}
	text, err := json.Marshal(struct {
		Public, Staff view.Leaderboard
		Projection    view.Projection
		Results       []*scoreboard.Result
		Obstacles     []string
	}{s.For(scoreboard.Public).Page(0, 1000), s.For(scoreboard.Staff).Page(0, 1000), s.Projection(), s.Facts().Results, obstacles})
	must(h.t, err)
	return string(text)
}

// Laws 3, 4 and 5 of package scoreboard.
func TestNoActionBreaksALaw(t *testing.T) {
	reached := map[scoreboard.Stage]int{}
	for seed := range uint64(24) {
		h, random := newHall(t, withTickets, withDates(20, 40)), rand.New(rand.NewPCG(seed, 0))
		var deck []move
		for _, m := range moves(h, random) {
			deck = append(deck, slices.Repeat([]move{m}, m.weight)...)
		}
		if seed%2 == 0 {
			h.contest.Tickets = contest.NoTickets
			must(t, h.reload())
		}
		var played []string
		for was := h.observe(); len(played) < 120; {
			m := deck[random.IntN(len(deck))]
			played = append(played, m.name)
			h.clock = h.clock.Add(time.Second)
			if err := m.do(); err != nil {
				if _, refused := errors.AsType[*contest.Refusal](err); !refused {
					t.Fatalf("seed %d, after %q: %v", seed, played, err)
				}
			}
			is := h.observe()
			if broken := cmp.Or(brokenLaw(was, is, m.may), h.differsFromDatabase()); broken != "" {
				t.Fatalf("seed %d, after %q: %s", seed, played, broken)
			}
			was = is
			reached[is.stage]++
		}
	}
	for stage := scoreboard.Open; stage <= scoreboard.Published; stage++ {
		if reached[stage] < 30 {
			t.Errorf("stage %d was reached only %d times", stage, reached[stage])
		}
	}
}

func brokenLaw(was, is observation, may effect) string {
	for submission, pending := range was.pending {
		if now, counts := is.pending[submission]; counts && now != pending && may&movesFreeze == 0 {
			return fmt.Sprintf("law 3: whether %d is frozen has changed to %v", submission, now)
		}
	}
	switch {
	case may&changesLineup != 0:
		return ""
	case was.stage == scoreboard.Published && is.stage < scoreboard.Reveal:
		return "law 3: the final is no longer published"
	case len(was.finalists) > 0 && !slices.Equal(was.finalists, is.finalists):
		return fmt.Sprintf("law 4: the finalists were %v and are %v", was.finalists, is.finalists)
	case was.stage == scoreboard.Reveal && is.stage == scoreboard.Reveal && !slices.Equal(was.revealed, is.revealed):
		return fmt.Sprintf("law 4: the reveal was of %v and is of %v", was.revealed, is.revealed)
	default:
		return ""
	}
}

func (h *hall) differsFromDatabase() string {
	facts, err := h.store.Facts(h.describeNow().Contest)
	must(h.t, err)
	if got, want := h.state(h.scoreboardNow()), h.state(scoreboard.Build(facts)); got != want {
		return fmt.Sprintf("law 5: memory has\n%s\nand the database\n%s", got, want)
	}
	return ""
}
