//go:build linux

package runner

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"flavium/app/contest"
	"flavium/runner/sandbox"
)

func failed(exit sandbox.Exit) bool { return exit.Code != 0 || exit.Exceeded != sandbox.NoLimit }

// endedWell reports whether a run's output is to be judged.
func endedWell(exit sandbox.Exit, normalCodes []int) bool {
	normal := slices.Contains(normalCodes, exit.Code) || len(normalCodes) == 0 && exit.Code == 0
	return exit.Exceeded == sandbox.NoLimit && (normal || endedBySIGTERM(exit))
}

// endedBySIGTERM reports whether the signal that begins a run's grace has ended it. Shells and Java say so in their exit code.
func endedBySIGTERM(exit sandbox.Exit) bool {
	return exit.Terminated && (exit.Signal == unix.SIGTERM || exit.Code == 128+int(unix.SIGTERM))
}

// resetFailure words a reset step that failed.
func resetFailure(exit sandbox.Exit, limits contest.Limits) (contest.Verdict, contest.Text) {
	switch exit.Exceeded {
	case sandbox.TimeLimit:
		return contest.TimeLimit, contest.Say(
			"The preparation took longer than the limit of %s. Make your file simpler to compile.", FormatLimit(limits.ResetTime))
	case sandbox.MemoryLimit:
		return contest.MemoryLimit, contest.Say(
			"The preparation needed more memory than the limit of %s. Make your file simpler to compile.", limits.Memory.String())
	case sandbox.OutputLimit:
		return contest.OutputLimit, contest.Say(
			"The preparation printed more than the limit of %s. Start with the first message in the output.", limits.Output.String())
	case sandbox.ProcessLimit:
		return contest.ResetFailed, contest.Say(
			"The preparation needed more than the limit of %s processes and threads. Make your file simpler to compile.", strconv.Itoa(limits.Processes))
	case sandbox.DiskLimit:
		return contest.ResetFailed, contest.Say(
			"The preparation needed more disk space than the limit of %s. Make your file simpler to compile.", limits.Disk.String())
	}
	return contest.ResetFailed, contest.Say(
		"The preparation failed with exit status %s, which usually means that your file does not compile. Look at the output, mend the file and upload it again.",
		exitStatus(exit))
}

// runFailure words a run step that failed.
func runFailure(exit sandbox.Exit, limits contest.Limits) (contest.Verdict, contest.Failure, contest.Text) {
	switch exit.Exceeded {
	case sandbox.TimeLimit:
		return contest.TimeLimit, contest.OverLimit, contest.Say(
			"The run took longer than the limit of %s. Look for an endless loop, or make your program faster.", FormatLimit(limits.RunTime))
	case sandbox.MemoryLimit:
		return contest.MemoryLimit, contest.OverLimit, contest.Say(
			"The run needed more memory than the limit of %s. Look for an endless recursion, or keep less data at a time.", limits.Memory.String())
	case sandbox.OutputLimit:
		return contest.OutputLimit, contest.OverLimit, contest.Say(
			"The run printed more than the limit of %s, and stderr counts too. Remove debugging output, or look for an endless loop.", limits.Output.String())
	case sandbox.ProcessLimit:
		return contest.RunFailed, contest.OverLimit, contest.Say(
			"The run needed more than the limit of %s processes and threads. Start fewer of them.", strconv.Itoa(limits.Processes))
	case sandbox.DiskLimit:
		return contest.RunFailed, contest.OverLimit, contest.Say(
			"The run needed more disk space than the limit of %s. Write fewer or smaller files.", limits.Disk.String())
	}
	if exit.Code == 0 {
		return contest.RunFailed, contest.OverLimit, contest.Say("The run ended with exit status 0, and this contest asks for another. The task says which.")
	}
	if crash, known := crashes[fatalSignal(exit)]; known {
		return contest.RunFailed, crash, crash.Advice()
	}
	return contest.RunFailed, contest.ErrorExit, contest.Say(
		"The run failed with exit status %s. Look at the output for an error message. If there is none, make sure that your program ends with status 0.", exitStatus(exit))
}

var crashes = map[unix.Signal]contest.Failure{
	unix.SIGSEGV: contest.BadAccess,
	unix.SIGBUS:  contest.BadAccess,
	unix.SIGFPE:  contest.BadArithmetic,
	unix.SIGILL:  contest.BadInstruction,
	unix.SIGTRAP: contest.BadInstruction,
	unix.SIGABRT: contest.Aborted,
	unix.SIGSYS:  contest.Not64Bit, // the sandbox's filter kills for nothing else
}

// fatalSignal is the signal that ended the script or, as a shell reports it, its last command.
func fatalSignal(exit sandbox.Exit) unix.Signal {
	return cmp.Or(exit.Signal, unix.Signal(max(exit.Code-128, 0)))
}

func outOfJobTime(limits contest.Limits) contest.Text {
	return contest.Say("All runs together took longer than the limit of %s, so the rest was left out. Make your program faster.",
		FormatLimit(limits.JobTime))
}

func exitStatus(exit sandbox.Exit) string {
	if exit.Signal != 0 {
		return signalName(exit)
	}
	return strconv.Itoa(exit.Code)
}

func signalName(exit sandbox.Exit) string {
	return cmp.Or(unix.SignalName(exit.Signal), "SIG"+strconv.Itoa(int(exit.Signal)))
}

// FormatLimit shows a time limit as staff would write it: 500 ms, 1.5 s, 5 min.
func FormatLimit(d time.Duration) string {
	unit, name := time.Second, " s"
	switch {
	case d < time.Second:
		unit, name = time.Millisecond, " ms"
	case d%time.Minute == 0:
		unit, name = time.Minute, " min"
	}
	return strconv.FormatFloat(float64(d)/float64(unit), 'f', -1, 64) + name
}
