package contest

// Failure is why an instance was not accepted. The set is closed, so the student may
// learn it of a hidden instance: a program cannot put its input into it.
type Failure string

// The failures.
const (
	OverLimit      Failure = "limit" // the instance's message names the limit, and nothing else
	BadAccess      Failure = "bad-access"
	BadArithmetic  Failure = "bad-arithmetic"
	BadInstruction Failure = "bad-instruction"
	Aborted        Failure = "aborted"
	Not64Bit       Failure = "not-64-bit"
	ErrorExit      Failure = "error-exit"
	WrongOutput    Failure = "wrong-output"
	WrongAnswer    Failure = "wrong-answer" // of an upload that is not run
)

// Advice gives the likely cause, and what to try.
func (f Failure) Advice() Text {
	switch f {
	case BadAccess:
		return Say("Your program used memory that is not its own (segmentation fault). Look for an index outside an array, a null pointer or an endless recursion. Compiling with -g -fsanitize=address shows the line.")
	case BadArithmetic:
		return Say("Your program most likely divided a whole number by zero (SIGFPE). Check each division and remainder for a divisor that can be 0.")
	case BadInstruction:
		return Say("Your program reached an instruction that cannot run (SIGILL). Look for a function that ends without returning its value, and for instructions that only some processors have.")
	case Aborted:
		return Say("Your program aborted itself (SIGABRT). Look for a failed assertion, an exception that nothing catches, or memory that is freed twice or overwritten.")
	case Not64Bit:
		return Say("The sandbox refused a 32-bit system call (SIGSYS). Build a 64-bit program: leave out -m32, and in assembly use syscall in place of int 0x80.")
	case WrongOutput:
		return Say("Your program ran to its end, but its output was not accepted. Check the format that the task asks for, and try edge cases and large numbers.")
	case WrongAnswer:
		return Say("Your answer was not accepted. Check the format that the task asks for.")
	default:
		return Say("Your program ended with an error, such as an exception that nothing catches or an exit status other than 0. Try it on very small and very large inputs of your own, and read the error there.")
	}
}

// ForStudent returns what the student may know of an instance. A hidden one loses
// its name and score, and its message unless that is in our words alone, or is to be told.
func (r InstanceResult) ForStudent() InstanceResult {
	if r.Sample {
		return r
	}
	shown := InstanceResult{Counts: r.Counts, Verdict: r.Verdict, Time: r.Time, Failure: r.Failure}
	switch {
	case r.Failure == OverLimit || r.Told:
		shown.Message = r.Message
	case r.Failure != "":
		shown.Message = r.Failure.Advice()
	}
	return shown
}
