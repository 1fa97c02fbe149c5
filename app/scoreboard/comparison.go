package scoreboard

import (
	"fmt"

	"flavium/app/contest"
	"flavium/app/view"
)

// leader returns who the public knows to be first, with the figures from the contest and not from a final, or nil.
func (s *Scoreboard) leader() *contest.Entry {
	if len(s.public.rows) == 0 || len(s.public.contenders) > 0 {
		return nil
	}
	return &s.result(s.public.rows[0].ID).Entry
}

// Rivals names those whom Compare would show. It changes when they do.
func (s *Scoreboard) Rivals() string {
	return fmt.Sprintf("%p %v", s.leader(), s.baselines) // an entry never changes, so its address stands for it
}

// Compare sets a submission beside the public leader and the baselines. It is empty unless the submission has scored.
// CurveOf is [contest.Breakdown.Curve], or remembers what that returns.
func (s *Scoreboard) Compare(submission int64, curveOf func(contest.Breakdown) []contest.Solved) (comparison view.Comparison) {
	own := s.result(submission)
	if own == nil || own.Outcome != Scored {
		return comparison
	}
	order, baselines := s.public.by.Given(own.Instances.HasNegative()), s.public.Baselines()
	for _, baseline := range baselines {
		beaten := order.Compare(own.Standing, baseline.Standing) < 0
		comparison.Marks = append(comparison.Marks, view.Mark{Name: baseline.Pseudonym, Score: baseline.Score, Beaten: beaten})
	}
	curve := func(kind view.CurveKind, entry *contest.Entry) view.Curve {
		return view.Curve{Name: entry.Pseudonym, Kind: kind, Points: curveOf(entry.Instances)}
	}
	first := curve(view.OwnCurve, &own.Entry)
	if first.Points == nil || !s.facts.Contest.Kit.Timed() {
		return comparison
	}

	comparison.Curves = []view.Curve{first}
	if leader := s.leader(); leader != nil && leader.ID != own.ID {
		comparison.Curves = append(comparison.Curves, curve(view.LeaderCurve, leader))
	}
	for _, baseline := range baselines {
		comparison.Curves = append(comparison.Curves, curve(view.BaselineCurve, baseline))
	}
	return comparison
}
