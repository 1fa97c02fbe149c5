package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flavium/app/contest"
)

const mostPenalty = 1000

// readRanking settles the contest's rule, and refuses settings that contradict each other.
func (d *draft) readRanking() {
	kit, written, at := d.contest.Kit, d.Ranking, d.at.key("ranking")
	ties := contest.TiesByTime
	if !kit.Timed() {
		ties = contest.TiesByUpload
	}
	rule := contest.Ranking{
		By:       oneOf(written.By, at.key("by"), contest.ByScore, contest.ByTime),
		Relative: bool(written.Relative),
		Combine:  oneOf(written.Combine, at.key("combine"), contest.Sum, contest.Mean, contest.Geomean),
		Require:  oneOf(written.Require, at.key("require"), contest.AnyAccepted, contest.AllAccepted, contest.NoneRejected),
		Penalty:  float64(written.Penalty),
		Ties:     oneOf(cmp.Or(written.Ties, string(ties)), at.key("ties"), contest.TiesByTime, contest.TiesByUpload, contest.TiesShared),
		Entry:    oneOf(written.Entry, at.key("entry"), contest.BestEntry, contest.LastEntry, contest.ChosenEntry),
	}
	kit.Ranking = rule
	grouped := len(d.Groups) > 0
	for _, conflict := range []struct {
		holds        bool
		key, message string
	}{
		{rule.Penalty < 1 || rule.Penalty > mostPenalty, "penalty", "penalty is out of range; write a number from 1 to 1000, so that failing is never faster than solving"},
		{!kit.Timed() && rule.By == contest.ByTime, "by", "an answer is not run, so it has no time to rank by; remove by"},
		{!kit.Timed() && rule.Ties == contest.TiesByTime, "ties", "an answer is not run, so no time parts equal scores; write upload or shared"},
		{!kit.Timed() && rule.Penalty > 1, "penalty", "an answer is not run, so no time is charged; remove penalty"},
		{d.Instances == "" && rule.Penalty > 1, "penalty", "penalty is charged for failed instances, and there are none; add instances, or remove it"},
		{d.Instances == "" && rule.Combine != contest.Sum, "combine", "without instances there is nothing to combine; add instances, or remove it"},
		{rule.Entry != contest.BestEntry && d.contest.Tickets == contest.NoTickets, "entry",
			`entry picks among a ticket's uploads, and there are no tickets; add "tickets: self-service" or "tickets: issued"`},
		{grouped && rule.By == contest.ByTime, "by", "groups give points, which a ranking by time ignores; remove one of the two"},
		{grouped && rule.Relative, "relative", "groups give fixed points, which cannot be relative; remove one of the two"},
		{grouped && rule.Combine != contest.Sum, "combine", "the points of groups add up; remove combine, or the groups"},
		{grouped && rule.Require == contest.AllAccepted, "require", "if all instances are required, groups make no difference; remove one of the two"},
	} {
		if conflict.holds {
			at.key(conflict.key).fault("%s", conflict.message)
		}
	}
	d.readGroups()
}

func (d *draft) readGroups() {
	kit, at := d.contest.Kit, d.at.key("groups")
	switch {
	case len(d.Groups) == 0:
		return
	case d.Instances == "":
		at.fault("groups are folders of instances, and there are none; add instances, or remove them")
	case kit.Order == contest.Lowest:
		at.fault("the points of groups are to be won, so the lowest score cannot win; remove scoreOrder, or the groups")
	}
	for i, group := range d.Groups {
		folder := path.Clean(strings.ReplaceAll(group.Folder, `\`, "/"))
		overlaps := func(other contest.Group) bool {
			return inFolder(folder+"/", other.Folder) || inFolder(other.Folder, folder)
		}
		switch at := at.index(i); {
		case !at.key("points").written() || group.Points < 0:
			at.key("points").fault(`this group needs "points:" with a number that is not negative`)
		case slices.ContainsFunc(kit.Groups, overlaps):
			at.key("folder").fault("%q overlaps an earlier group; put each instance into one group, with a copy or a link where two need it", group.Folder)
		}
		kit.Groups = append(kit.Groups, contest.Group{Folder: folder, Points: float64(group.Points)})
	}
}

func inFolder(name, folder string) bool { return strings.HasPrefix(name, folder+"/") }

// assignGroups puts each hidden instance of a set into its group. Set is the key that names their folder.
func (d *draft) assignGroups(set string, instances []contest.Instance) {
	groups, at := d.contest.Kit.Groups, d.at.key("groups")
	if len(groups) == 0 || len(instances) == 0 {
		return
	}
	var left []string
	for i, instance := range instances {
		if instance.Sample {
			continue
		}
		instances[i].Group = 1 + slices.IndexFunc(groups, func(g contest.Group) bool { return inFolder(instance.Name, g.Folder) })
		if instances[i].Group == 0 {
			left = append(left, instance.Name)
		}
	}
	for i, group := range groups {
		if !slices.ContainsFunc(instances, func(instance contest.Instance) bool { return !instance.Sample && inFolder(instance.Name, group.Folder) }) {
			at.index(i).key("folder").fault("%s has no hidden instance in %q; name a folder from inside it, such as %q",
				set, group.Folder, path.Dir(instances[len(instances)-1].Name))
			return
		}
	}
	if len(left) > 0 {
		at.fault("%s: %q is in no group, so it could earn nothing; add a group for its folder, or move it into one", set, left[0])
	}
}

// expected returns nil if no score is written.
func (s score) expected(at place) *contest.Range {
	switch {
	case !at.written():
		return nil
	case at.key("min").written() != at.key("max").written() || s.Min > s.Max:
		at.fault("a range of scores needs both ends, the lower first; write score: {min: 2.9, max: 3}")
	}
	return &contest.Range{Min: float64(s.Min), Max: float64(s.Max)}
}
