//go:build linux

package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

// step returns what all steps have in common.
func (e *evaluation) step(from scripts, script string, limit time.Duration, limits contest.Limits) sandbox.Step {
	path := e.path(script)
	if from.copy != "" {
		path = filepath.Join(from.copy, filepath.Base(script))
	}
	return sandbox.Step{
		Script: path,
		Mounts: from.mounts,
		Env:    from.env,
		Limits: sandbox.Limits{
			Time:      limit,
			Memory:    int64(limits.Memory),
			Disk:      int64(limits.Disk),
			Output:    int64(limits.Output),
			Processes: limits.Processes,
		},
	}
}

// reset lets the reset script prepare the work directory.
func (e *evaluation) reset(ctx context.Context) (sandbox.Exit, error) {
	step := e.step(e.languageScripts, e.language.ResetScript, e.kit.Limits.ResetTime, e.resetLimits())
	step.ShowFolder = true
	step.Work = sandbox.Keep
	step.Args = []sandbox.Arg{sandbox.WorkDir("")}
	step.Stdout, step.Stderr = e.log.Writer(contest.Stdout), e.log.Writer(contest.Stderr)

	e.progress.Begin(contest.Step{Kind: contest.ResetStep, Instances: len(e.job.Instances()), Run: 1})
	e.log.Heading(contest.ResetHeading)
	exit, err := e.workspace.Run(ctx, step)
	e.log.Flush()
	e.uploadSeen = err == nil || errors.Is(err, sandbox.ErrUnderWay)
	if err != nil {
		return exit, fmt.Errorf("resetScript: %w", err)
	}
	return exit, nil
}

// run starts the run script on an instance, from the work directory as reset left it.
func (e *evaluation) run(ctx context.Context, step sandbox.Step, instance contest.Instance) (sandbox.Exit, error) {
	step.Timed = true
	step.ShowFolder = e.language.Name != ""
	step.Work = sandbox.Discard
	step.Args = []sandbox.Arg{sandbox.WorkDir("")}
	if instance.Input != "" {
		input, err := os.Open(e.path(instance.Input))
		if err != nil {
			return sandbox.Exit{}, err
		}
		defer input.Close()
		step.Stdin = input
	}
	withOutOfMemory := watchForOutOfMemory(&step, e.language.OutOfMemory)
	exit, err := e.workspace.Run(ctx, step)
	if err != nil {
		return exit, fmt.Errorf("runScript: %w", err)
	}
	return withOutOfMemory(exit), nil
}
