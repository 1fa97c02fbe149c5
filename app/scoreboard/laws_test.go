package scoreboard

import (
	"slices"
	"testing"
	"time"

	"flavium/app/contest"
)

// Laws 3 and 4 speak of actions, and law 5 also of the database, so package arena tests them.

func TestFailingOrBeingSlowerNeverImprovesARank(t *testing.T) {
	for seed := range uint64(1000) {
		d := newDice(seed)
		good := d.instances()
		worse := slices.Clone(good)
		if i := d.IntN(len(worse)); worse[i].Verdict == contest.Accepted && d.IntN(2) == 0 {
			worse[i] = crashed
		} else {
			worse[i].Time += time.Second
		}

		// The result is the first of the contest or one in its final, once as it was and once worse.
		facts, inFinal, rival := d.facts(), d.IntN(3) == 0, d.instances()
		facts.Results = slices.DeleteFunc(facts.Results, func(r *Result) bool { return r.ID <= 2 })
		with := func(own, other []contest.InstanceResult) *Scoreboard {
			facts := facts
			facts.Results = append([]*Result{judged(1, 0, own...), judged(2, 0, other...)}, facts.Results...)
			if inFinal {
				facts.Results[0], facts.Results[1] = judged(1, 0, accepted(1, 1)), judged(2, 0, accepted(1, 1))
				facts.Batches.Final, facts.Decisions.Finale.Published = []Run{finalRun(1, own...), finalRun(2, other...)}, true
			}
			return Build(facts)
		}
		rule := facts.Contest.Kit.Ranking
		for _, audience := range []Audience{Public, Staff} {
			// Side by side the worse one has the earlier upload, so it leads where the rule sees no difference.
			board := with(worse, good).For(audience)
			behind, ahead := board.Placing(1), board.Placing(2)
			if behind.Rank > 0 && (ahead.Rank == 0 || behind.Rank < ahead.Rank && board.compareMerit(board.Row(behind.Place).Entry, board.Row(ahead.Place).Entry) != 0) {
				t.Fatalf("seed %d, %+v: %v has rank %d, and %v has rank %d", seed, rule, worse, behind.Rank, good, ahead.Rank)
			}
			if !rule.Relative { // which moves the others' scores too
				continue
			}
			was, is := with(good, rival).For(audience).Placing(1).Rank, with(worse, rival).For(audience).Placing(1).Rank
			if is > 0 && (was == 0 || is < was) {
				t.Fatalf("seed %d, %+v: %v has rank %d, where %v would have %d", seed, rule, worse, is, good, was)
			}
		}
	}
}

func TestNothingPublicDependsOnWhatThePublicMayNotKnow(t *testing.T) {
	differed := 0
	for seed := range uint64(300) {
		d := newDice(seed)
		one := d.facts()
		one.Decisions.Finale.Top = d.IntN(2) * 5 // the title of a reveal shows nothing either
		other := one
		other.Results = slices.Clone(one.Results)
		d.lowestScore = -9
		for i, r := range one.Results {
			if r.Role == contest.ByStudent && !r.Uploaded.Before(minute(60)) {
				other.Results[i] = judged(r.ID, r.Ticket, d.instances()...)
				other.Results[i].Hidden, other.Results[i].Withdrawn, other.Results[i].Archived = r.Hidden, r.Withdrawn, r.Archived
			}
		}
		for _, facts := range []*Facts{&one, &other} {
			for _, finalist := range Build(*facts).Qualified(4) {
				if seed%2 == 0 {
					facts.Batches.Final = append(facts.Batches.Final, finalRun(finalist.ID, d.instances()...))
				}
			}
		}
		if got, want := everything(Build(one), Public), everything(Build(other), Public); got != want {
			t.Fatalf("seed %d: the public can tell\n%s\nfrom\n%s", seed, got, want)
		}
		if everything(Build(one), Staff) != everything(Build(other), Staff) {
			differed++
		}
	}
	if differed < 250 {
		t.Errorf("staff could tell only %d pairs apart", differed)
	}
}

func TestNothingPublicDependsOnThePlacesThatARevealWithholds(t *testing.T) {
	for seed := range uint64(100) {
		d := newDice(seed * 3)
		facts := newFacts(contest.Highest)
		for id := range int64(12) {
			facts.Results = append(facts.Results, judged(id+1, 0, accepted(float64(d.IntN(9)), 1)))
		}
		const top = 6
		step := 1 + d.IntN(top-1)
		finalists := Build(facts).Qualified(top)
		seen := func() string {
			open := top + 1 - step
			facts.Batches.Final, facts.Decisions.Finale = nil, Finale{Top: top, Step: step}
			for i, place := range d.Perm(open) {
				facts.Batches.Final = append(facts.Batches.Final, finalRun(finalists[i].ID, accepted(float64(100+place), 1+d.IntN(9))))
			}
			for i, finalist := range finalists[open:] {
				facts.Batches.Final = append(facts.Batches.Final, finalRun(finalist.ID, accepted(float64(i), 1)))
			}
			return everything(Build(facts), Public)
		}
		if got, want := seen(), seen(); got != want {
			t.Fatalf("seed %d: the public can tell\n%s\nfrom\n%s", seed, got, want)
		}
	}
}

func TestAScoreboardThatFollowsChangesEqualsOneBuiltAfresh(t *testing.T) {
	for seed := range uint64(40) {
		d := newDice(seed)
		s := Build(d.contest())
		for range 60 {
			earlier, looked := s, everything(s, Public)+everything(s, Staff)
			var submissions []int64
			var found []*Result
			for id := 1 + d.Int64N(110); id < 110; id += 1 + d.Int64N(150) {
				if submissions = append(submissions, id); d.IntN(5) > 0 {
					found = append(found, d.result(id))
				}
			}
			s = s.WithResults(submissions, found)
			if d.IntN(5) == 0 {
				s = s.WithDecisions(Decisions{Finale: Finale{Top: d.IntN(2) * 4, Step: d.IntN(8)}})
			}

			fresh := Build(s.Facts())
			if got, want := everything(s, Public)+everything(s, Staff), everything(fresh, Public)+everything(fresh, Staff); got != want {
				t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, want)
			}
			if got, want := [...]int{s.unfinished, s.systemErrors, s.outdated}, [...]int{fresh.unfinished, fresh.systemErrors, fresh.outdated}; got != want {
				t.Fatalf("seed %d: got the counts %v, want %v", seed, got, want)
			}
			if everything(earlier, Public)+everything(earlier, Staff) != looked {
				t.Fatalf("seed %d: an earlier scoreboard has changed", seed)
			}
		}
	}
}
