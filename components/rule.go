package components

import (
	"context"
	"path"
	"strings"

	"flavium/app/contest"
)

// ruleText states how a contest ranks.
func ruleText(ctx context.Context, kit *contest.Kit) string {
	scale := kit.Scale()
	sentences := append(scoreRule(ctx, kit), orderRule(ctx, kit)...)
	switch scale.Require {
	case contest.AllAccepted:
		sentences = append(sentences, t(ctx, "Only uploads that solve every instance are ranked."))
	case contest.NoneRejected:
		sentences = append(sentences, t(ctx, "An upload with a wrong answer is not ranked."))
	}
	switch scale.Ranking.Entry {
	case contest.LastEntry:
		sentences = append(sentences, t(ctx, "Your last ranked upload holds your row."))
	case contest.ChosenEntry:
		sentences = append(sentences, t(ctx, "The upload that you choose holds your row, and until then your best."))
	}
	return strings.Join(sentences, " ")
}

// scoreRule says how a score comes about.
func scoreRule(ctx context.Context, kit *contest.Kit) (sentences []string) {
	scale := kit.Scale()
	say := func(sentence string) { sentences = append(sentences, sentence) }
	switch several := len(kit.Instances) > 0; {
	case len(kit.Groups) > 0:
		var groups []string
		for _, group := range kit.Groups {
			groups = append(groups, path.Base(group.Folder)+" ("+scoreText(ctx, group.Points)+")")
		}
		return []string{t(ctx, "A group earns its points only if all its instances are accepted: %s.", strings.Join(groups, ", "))}
	case !several && scale.Relative:
		return []string{t(ctx, "The best result earns 100 points, and the others their share of that.")}
	case !several:
		return nil
	case scale.Relative && scale.By == contest.ByTime:
		say(t(ctx, "On each instance the best time earns 100 points, and the others their share of that."))
	case scale.Relative:
		say(t(ctx, "On each instance the best result earns 100 points, and the others their share of that."))
	case scale.By == contest.ByTime:
		say(t(ctx, "An instance counts with its time in seconds, or with %s if it fails.", scoreText(ctx, contest.RoundScore(scale.Charge().Seconds()))))
	}
	switch scale.Combine {
	case contest.Mean:
		say(t(ctx, "The score is the mean over the instances."))
	case contest.Geomean:
		say(t(ctx, "The score is the geometric mean over the instances."))
	default:
		say(t(ctx, "The score is the sum over the instances."))
	}
	return sentences
}

// orderRule says who is ahead.
func orderRule(ctx context.Context, kit *contest.Kit) []string {
	scale := kit.Scale()
	order := scale.Ordering()
	var wins string
	switch {
	case order.AcceptedFirst && len(kit.Instances) == 0:
		wins = t(ctx, "The lowest score wins.")
	case order.AcceptedFirst && order.Scores == contest.Lowest:
		wins = t(ctx, "Of those who solve the most, the lowest score wins.")
	case order.AcceptedFirst:
		wins = t(ctx, "Of those who solve the most, the highest score wins.")
	case order.Scores == contest.Highest:
		wins = t(ctx, "The highest score wins.")
	default:
		wins = t(ctx, "The shortest time wins.")
	}
	switch {
	case scale.Ties == contest.TiesShared:
		return []string{wins, t(ctx, "Equal results share a rank.")}
	case order.Time && order.Scores != "":
		return []string{wins, t(ctx, "A tie goes to the faster program.")}
	default:
		return []string{wins, t(ctx, "A tie goes to the earlier upload.")}
	}
}

// scoreLabel names a contest's score.
func scoreLabel(ctx context.Context, kit *contest.Kit) string {
	if kit.Ranking.By == contest.ByTime && !kit.Ranking.Relative {
		return t(ctx, "Seconds")
	}
	return t(ctx, "Score")
}

// timeNote says beside a result's time whether it bears on the rank.
func timeNote(ctx context.Context, kit *contest.Kit) string {
	if scale := kit.Scale(); scale.TimeRanks() {
		return t(ctx, "this time ranks")
	}
	return ""
}
