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
	var marks []contest.Standing
	for _, baseline := range s.public.Baselines() {
		marks = append(marks, baseline.Standing)
	}
	return fmt.Sprintf("%p %v %v", s.leader(), s.baselines, marks) // a result never changes, so its address stands for it
}

// Compare sets a submission beside the public leader and the baselines. It is empty unless the submission has scored.
// CurveOf is [contest.Breakdown.Curve], or remembers what that returns.
func (s *Scoreboard) Compare(submission int64, curveOf func(contest.Breakdown) []contest.Solved) (comparison view.Comparison) {
	own := s.result(submission)
	if own == nil || own.Outcome != Scored {
		return comparison
	}
	board := s.public // as it would be with the submission, which a freeze may keep from it
	qualifies := board.scale.Require.MetBy(own.Instances)
	if qualifies {
		board.scale.Learn(own.Standing, own.Instances)
	}
	standing, baselines := board.scale.Standing(own.Standing, own.Instances), board.Baselines()
	for _, baseline := range baselines {
		beaten := qualifies && board.scale.Ordering().Compare(standing, baseline.Standing) < 0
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
