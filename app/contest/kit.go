package contest

import (
	"time"
)

// Kit is all that a runner needs to evaluate an upload: settings, and a private
// copy of the contest's files that later edits by staff cannot touch. A kit and
// its directory never change, so both can be sent to a worker and cached there.
//
// File names are relative to Dir. The directory holds only folders and regular
// files, and the folder of each script holds just what its step may see.
type Kit struct {
	Dir string `json:"-"`
	// Digest covers everything in the kit.
	Digest string
	// Revision covers what decides a result, and is recorded with each one.
	Revision string
	// FinalRevision is Revision for the runs of a final, so it also covers the final's instances.
	FinalRevision string

	Submission SubmissionKind
	Requires   []string   // the paths or patterns that a project must hold
	Languages  []Language // at least one

	CheckScript string // empty: compare with the answers, or use RegexScore
	CheckSetup  Setup  // builds a checker that is given as source
	CheckArgs   []string
	ExitCodes   []int  // with which a run ends normally; empty is just 0
	RegexScore  string // set for classic scoring only
	WorkFolder  string // empty: jobs start with the upload alone

	Instances      []Instance // samples first
	FinalInstances []Instance

	Order   Order
	Ranking Ranking
	Groups  []Group

	Mounts []string // absolute paths of the host, shown read-only
	Env    []string // NAME=value
	Limits Limits
}

// Instance is one input that the run script is started on.
type Instance struct {
	Name   string // as staff named it; public only for a sample
	Input  string
	Answer string // empty if there is none
	Sample bool
	Group  int // from 1, or 0 for none; the instances of a group follow one another
}

// Limits bound what one upload may use.
type Limits struct {
	Upload    Bytes
	ResetTime time.Duration
	RunTime   time.Duration // each run
	Grace     time.Duration // after RunTime and SIGTERM, for a run to print what it has
	JobTime   time.Duration // all runs of a job together
	CheckTime time.Duration
	Memory    Bytes
	Processes int
	Disk      Bytes
	Output    Bytes // beyond this a step is stopped
	Log       Bytes // kept and shown for each stream
	Waiting   int   // uploads in this contest's queue
}

// Samples returns the instances that students may see.
func (k *Kit) Samples() []Instance {
	n := 0
	for n < len(k.Instances) && k.Instances[n].Sample {
		n++
	}
	return k.Instances[:n]
}
