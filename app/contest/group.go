package contest

// Group is a set of instances that earns its points only if all of them are accepted.
type Group struct {
	Folder string
	Points float64
}

// Skips reports whether an instance is left out, because the verdict of the one before it has settled all that it could bear on.
func (k *Kit) Skips(next, before Instance, verdict Verdict) bool {
	return verdict != Accepted && (k.Ranking.Require == AllAccepted || next.Group != 0 && next.Group == before.Group)
}

// Points adds up the groups whose instances have all been accepted, and counts the others.
func (k *Kit) Points(instances []Instance, results []InstanceResult) (points float64, missed int) {
	failed := map[int]bool{}
	for i, instance := range instances {
		failed[instance.Group] = failed[instance.Group] || results[i].Verdict != Accepted
	}
	for i, group := range k.Groups {
		if failed[i+1] {
			missed++
		} else {
			points += group.Points
		}
	}
	return points, missed
}
