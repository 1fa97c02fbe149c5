package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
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
	fmt.Fprintf(revision, "%q\n", []string{
		kit.UploadFilename, kit.ResetScript, kit.RunScript, kit.CheckScript, kit.RegexScore, string(kit.Order),
	})
	fmt.Fprintf(revision, "%q\n%q\n%q\n", kit.CheckArgs, kit.Mounts, kit.Env)
	// The host's share of memory is left out, so that moving to another host marks no results.
	fmt.Fprintf(revision, "%d %d %d %d %d %d %d %d %d\n", limits.ResetTime, limits.RunTime, limits.JobTime, limits.CheckTime,
		cmp.Or(contest.Bytes(d.Limits.Memory), defaultMemory), limits.Processes, limits.Disk, limits.Output, len(kit.Samples()))

	digest, final := sha256.New(), sha256.New()
	for _, entry := range d.entries {
		line := fmt.Appendf(nil, "%q %o %s\n", entry.name, entry.mode(), entry.sum.Hash)
		digest.Write(line)
		if !entry.aside && !entry.info.IsDir() {
			revision.Write(line)
		}
		if strings.HasPrefix(entry.name, "final/") {
			final.Write(line)
		}
	}
	kit.Revision = hex.EncodeToString(revision.Sum(nil)[:16])
	final.Write([]byte(kit.Revision))
	kit.FinalRevision = hex.EncodeToString(final.Sum(nil)[:16])
	// Only caches go by the digest, so it may change with each version.
	fmt.Fprintf(digest, "%#v", *kit)
	kit.Digest = hex.EncodeToString(digest.Sum(nil)[:16])
}
