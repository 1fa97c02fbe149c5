//go:build linux

// Package runner evaluates one job: reset, then run and check for each instance,
// and all runs again while the job contends for the top. An answer is only checked.
// Before a machine's first job come the setups of its language and the checker. A run that the host disturbs
// is replaced by another.
//
// Every step runs in the sandbox. What the student's program does wrong becomes
// a verdict. What the staff's scripts or the host do wrong becomes a system
// error, whose cause only staff see.
package runner

import (
	"context"
	"errors"
	"path/filepath"
	"syscall"

	"flavium/app/contest"
	"flavium/runner/languages"
	"flavium/runner/sandbox"
)

// Runner evaluates jobs in a sandbox. Times compare only if it is given one job at a time.
type Runner struct {
	sandbox    *sandbox.Sandbox
	patterns   patterns
	toolchains toolchains
}

// New returns a runner. Closing the sandbox remains the caller's task.
func New(box *sandbox.Sandbox) *Runner {
	return &Runner{sandbox: box, toolchains: toolchains{found: map[string]languages.Toolchain{}}}
}

// Evaluate takes a job through the pipeline and reports to progress on the way.
// It returns an error only if ctx ended, which kills the current step at once.
func (r *Runner) Evaluate(ctx context.Context, job contest.Job, progress *contest.Progress) (contest.Result, error) {
	e := &evaluation{job: job, kit: job.Kit, progress: progress, log: progress.Log, reruns: reruns{budget: job.Timing.Budget}}
	if job.Final {
		e.log = progress.StaffLog
	}
	result, err := e.evaluate(ctx, r)
	if ctx.Err() != nil {
		return contest.Result{}, ctx.Err()
	}
	if err != nil {
		_, done := progress.Now()
		return contest.Result{
			Verdict:      contest.SystemError,
			Message:      contest.Say("The arena could not evaluate your upload. This does not count against you. Staff can see the cause and run it again."),
			Instances:    done,
			Disturbance:  e.disturbance,
			Cause:        err.Error(),
			BeforeUpload: !e.uploadSeen,
		}, nil
	}
	result.Disturbance = e.disturbance
	return result, nil
}

// evaluation is one job on its way through the pipeline.
type evaluation struct {
	job      contest.Job
	kit      *contest.Kit
	progress *contest.Progress
	log      *contest.Log // for the output of reset and of public test cases

	language                      contest.Language
	languageScripts, checkScripts scripts

	workspace   *sandbox.Workspace
	judge       judge
	uploadSeen  bool // a step has been given the upload, which may therefore be the cause of an error
	clock       jobClock
	reruns      reruns
	disturbance contest.Disturbance
}

func (e *evaluation) evaluate(ctx context.Context, r *Runner) (contest.Result, error) {
	err := e.setUp(ctx, r)
	if err != nil || e.job.SetupOnly {
		return contest.Result{}, err
	}
	if e.judge, err = e.newJudge(&r.patterns); err != nil {
		return contest.Result{}, err
	}
	if e.workspace, err = e.openWorkspace(ctx, r.sandbox); err != nil {
		e.uploadSeen = errors.Is(err, syscall.ENOSPC) // it may be the upload that did not fit
		return contest.Result{}, err
	}
	defer e.closeWorkspace()
	if e.kit.Submission == contest.AnswerSubmission {
		return e.judgeAnswer(ctx)
	}

	exit, err := e.reset(ctx)
	if err != nil {
		return contest.Result{}, err
	}
	if failed(exit) {
		verdict, message := resetFailure(exit, e.resetLimits())
		return contest.Result{Verdict: verdict, Message: message}, nil
	}
	first, err := e.firstPass(ctx)
	if err != nil {
		return contest.Result{}, err
	}
	result := e.conclude(first)
	if result.Verdict == contest.Scored {
		e.disturbance.Disturbed = e.add(first).disturbed
		e.remeasure(ctx, first, &result)
	}
	return result, nil
}

// closeWorkspace reports a failure without spoiling a result that is already known.
func (e *evaluation) closeWorkspace() {
	if err := e.workspace.Close(); err != nil {
		e.progress.StaffLog.Heading("The work directory could not be erased: " + err.Error())
	}
}

// newJudge picks the contest's way of scoring.
func (e *evaluation) newJudge(patterns *patterns) (judge, error) {
	switch {
	case e.job.Final && len(e.kit.FinalInstances) == 0:
		return nil, errors.New("the contest has no finalInstances")
	case e.kit.CheckScript != "":
		return e.check, nil
	case len(e.job.Instances()) > 0:
		return e.answerJudge()
	default:
		return e.regexJudge(patterns)
	}
}

// path turns a name in the kit into a path on the host. No name gives no path.
func (e *evaluation) path(name string) string {
	if name == "" {
		return ""
	}
	return filepath.Join(e.kit.Dir, name)
}
