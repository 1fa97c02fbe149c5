package contest

import (
	"slices"
	"sync"
)

// StepKind names a step of the pipeline.
type StepKind string

// The steps.
const (
	SetupStep StepKind = "setup"
	ResetStep StepKind = "reset"
	RunStep   StepKind = "run"
	CheckStep StepKind = "check"
)

// Step says what a running job is doing.
type Step struct {
	Kind      StepKind
	Instance  int // from 1; 0 during reset and in a contest without instances
	Instances int
	Run       int // from 1; above 1 the job is being measured again
	Runs      int // 0 until the first run has decided it
}

// Progress is a running job as it can be watched. The runner writes to it and
// viewers read from it at their own pace, so no viewer can slow a run. All
// methods are safe for concurrent use.
type Progress struct {
	// Log holds what the student may read: reset, samples and a classic run.
	Log *Log
	// StaffLog holds the rest: hidden instances and the checker's notes.
	StaffLog *Log

	changed   func()
	mu        sync.Mutex
	step      Step
	instances []InstanceResult
}

// NewProgress returns the progress of a job that is about to start. The logs
// keep up to limit of each stream. Changed is called after every change and
// must not block.
func NewProgress(limit Bytes, changed func()) *Progress {
	return &Progress{
		Log:      NewLog(limit, changed),
		StaffLog: NewLog(limit, changed),
		changed:  changed,
		step:     Step{Kind: ResetStep, Run: 1},
	}
}

// Begin announces a step.
func (p *Progress) Begin(step Step) {
	p.mu.Lock()
	p.step = step
	p.mu.Unlock()
	p.changed()
}

// Add records the next instances of the first run.
func (p *Progress) Add(results ...InstanceResult) {
	p.mu.Lock()
	p.instances = append(p.instances, results...)
	p.mu.Unlock()
	p.changed()
}

// Now returns the current step and the instances done, which callers must not change.
func (p *Progress) Now() (Step, []InstanceResult) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.step, slices.Clip(p.instances)
}
