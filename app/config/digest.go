package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"flavium/app/contest"
)

// seal gives the kit its revisions and its digest, once every entry has its sum.
//
// Results are stored with their revision, so what goes into it is spelled out
// here: it must not change when a field is added to a kit.
func (d *draft) seal() {
	kit, limits := d.contest.Kit, d.contest.Kit.Limits
	slices.SortFunc(d.entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })

	revision := sha256.New()
	only, _ := kit.Language("")
	if only.Name != "" {
		only = contest.Language{} // so that offering one more built-in language marks no result as outdated
	}
	fmt.Fprintf(revision, "%q\n", []string{
		only.UploadFilename, only.ResetScript, only.RunScript, kit.CheckScript, kit.RegexScore, string(kit.Order),
	})
	fmt.Fprintf(revision, "%q\n%q\n%q\n", kit.CheckArgs, kit.Mounts, kit.Env)
	// The host's share of memory is left out, so that moving to another host marks no results.
	fmt.Fprintf(revision, "%d %d %d %d %d %d %d %d %d\n", limits.ResetTime, limits.RunTime, limits.JobTime, limits.CheckTime,
		cmp.Or(contest.Bytes(d.Limits.Memory), defaultMemory), limits.Processes, limits.Disk, limits.Output, len(kit.Samples()))
	if d.ownSettings != nil || kit.Submission != contest.FileSubmission {
		slices.SortFunc(d.ownSettings, slices.Compare)
		fmt.Fprintf(revision, "%s %q\n", kit.Submission, d.ownSettings)
	}
	if limits.Grace > 0 || kit.ExitCodes != nil {
		fmt.Fprintln(revision, limits.Grace, kit.ExitCodes)
	}
	if kit.Ranking.Require == contest.AllAccepted || len(kit.Groups) > 0 { // these leave instances out; the other rules only rank
		fmt.Fprintf(revision, "%t %v\n", len(kit.Groups) == 0, kit.Groups)
		for _, instance := range kit.Instances {
			fmt.Fprintln(revision, instance.Group)
		}
	}

	digest, final := sha256.New(), sha256.New()
	for _, entry := range d.entries {
		line := entry.line()
		digest.Write(line)
		if !entry.aside && !entry.isDir() {
			revision.Write(line)
		}
		if strings.HasPrefix(entry.name, "final/") {
			final.Write(line)
		}
	}
	kit.Revision = hex.EncodeToString(revision.Sum(nil)[:16])
	for _, instance := range kit.FinalInstances {
		if instance.Group != 0 {
			fmt.Fprintln(final, instance.Group)
		}
	}
	final.Write([]byte(kit.Revision))
	kit.FinalRevision = hex.EncodeToString(final.Sum(nil)[:16])
	d.nameSetup(&kit.CheckSetup)
	for i := range kit.Languages {
		d.nameSetup(&kit.Languages[i].Setup)
	}
	// Only caches go by the digest, so it may change with each version.
	fmt.Fprintf(digest, "%#v", *kit)
	kit.Digest = hex.EncodeToString(digest.Sum(nil)[:16])
}

func (e entry) line() []byte { return fmt.Appendf(nil, "%q %o %s\n", e.name, e.mode(), e.sum.Hash) }

// nameSetup names a setup by what it is given, so that contests and revisions share it where they can.
func (d *draft) nameSetup(setup *contest.Setup) {
	if setup.Script == "" {
		return
	}
	kit, digest := d.contest.Kit, sha256.New()
	fmt.Fprintf(digest, "%q %q %q %q\n", *setup, d.toolchains[setup.Toolchain], kit.Mounts, kit.Env)
	for _, entry := range d.entries {
		if strings.HasPrefix(entry.name, path.Dir(setup.Script)+"/") {
			digest.Write(entry.line())
		}
	}
	setup.Digest = "setup-" + hex.EncodeToString(digest.Sum(nil)[:16])
}
