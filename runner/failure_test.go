//go:build linux

package runner

import (
	"runtime"
	"testing"

	"flavium/app/contest"
	"flavium/app/e2e/need"
)

// inC returns a contest with one hidden instance, whose reset compiles the upload as C.
func inC(t *testing.T, flags string) *stage {
	need.Program(t, "gcc")
	s := echo(t, "secret").reset("exec gcc -x c -o program upload.sh " + flags)
	s.script(s.kit.Languages[0].RunScript, "exec ./program")
	return s
}

func TestCrashIsExplainedOnAHiddenInstance(t *testing.T) {
	tests := []struct {
		name, flags, source, advice string
		onlyX86                     bool
	}{
		{"a null pointer", "", "int *volatile cell; int main(void) { return *cell; }", "null pointer", false},
		{"an assertion", "", "#include <assert.h>\nint main(void) { assert(1 > 2); }", "failed assertion", false},
		{"a trap", "", "int main(void) { __builtin_trap(); }", "without returning its value", false},
		{"a remainder by zero", "", "volatile int rows; int main(void) { return 12 % rows; }", "by zero", true},
		{"a 32-bit program", "-m32 -nostdlib -static", `void _start(void) { asm("int $0x80" :: "a"(1), "b"(0)); }`, "leave out -m32", true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.onlyX86 && runtime.GOARCH != "amd64" {
				t.Skip("other processors do not crash at this")
			}
			s := inC(t, test.flags)
			for _, script := range []string{"exec ./program", "./program; exit $?"} {
				s.script(s.kit.Languages[0].RunScript, script)
				instance := s.upload(test.source).is(contest.NoScore, test.advice).Instances[0].ForStudent()
				equal(t, "verdict", instance.Verdict, contest.RunFailed)
				contains(t, instance.Message.String(), test.advice)
			}
		})
	}
}

func TestHiddenInstanceGetsAReasonInOurWordsAlone(t *testing.T) {
	s := echo(t, "secret-exit", "secret-wrong", "secret-chatty", "secret-right")
	s.kit.Limits.Output = contest.MiB
	e := s.upload(`read x; case $x in *-exit) exit 77;; *-wrong) echo leak-$x;; *-chatty) yes $x >&2;; *) echo $x;; esac`).scores(1)
	contains(t, e.Instances[0].Message.String(), "77")
	contains(t, e.Instances[1].Message.String(), "leak-")
	for i, reason := range []string{"ended with an error", "output was not accepted", "limit of 1 MiB, and stderr counts"} {
		shown := e.Instances[i].ForStudent()
		contains(t, shown.Message.String(), reason)
		lacks(t, shown.Name+shown.Message.String(), "secret", "77", "leak")
	}
	equal(t, "the message on an accepted instance", e.Instances[3].ForStudent().Message.String(), "")
}

const recursion = `#include <pthread.h>
#include <stdio.h>
pthread_barrier_t all;
long sum(long n) { volatile char frame[1000] = {1}; return n ? sum(n - 1) + frame[0] : 0; }
void *work(void *depth) { pthread_barrier_wait(&all); return (void *)sum((long)depth); }
int main(void) {
	pthread_t threads[200];
	pthread_barrier_init(&all, 0, 201);
	for (int i = 0; i < 200; i++)
		if (pthread_create(&threads[i], 0, work, (void *)(i ? 10L : DEPTH))) return 1;
	work((void *)DEPTH);
	for (int i = 0; i < 200; i++) pthread_join(threads[i], 0);
	puts("text-of-secret");
}`

func TestStackMayUseTheMemoryLimitBesideManyThreads(t *testing.T) {
	inC(t, "-pthread -DDEPTH=100000L").upload(recursion).scores(1) // 100 MB, in main and in a thread
}

func TestEndlessRecursionIsNamedAsALikelyCause(t *testing.T) {
	s := inC(t, "")
	s.kit.Limits.Memory = 128 * contest.MiB
	s.upload("int main(void) { return main() + 1; }").is(contest.NoScore, "endless recursion")
}

func TestAddressSanitizerRunsAndReports(t *testing.T) {
	// Without PIE, since older sanitizers collide with the address randomization of newer kernels.
	s := inC(t, "-g -no-pie -fsanitize=address")
	const source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { char *leaked = malloc(8); leaked[INDEX] = 1; puts(\"text-of-secret\"); }"
	s.upload("#define INDEX 7\n" + source).scores(1)
	contains(t, text(s.upload("#define INDEX 8\n"+source).is(contest.NoScore).progress.StaffLog), "heap-buffer-overflow")
}
