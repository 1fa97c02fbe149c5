//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"flavium/app/e2e/need"
)

func TestAStepInheritsNoLimitFromTheServersShell(t *testing.T) {
	const serverVariable = "FLAVIUM_TEST_SERVER"
	if os.Getenv(serverVariable) != "" {
		s := openWith(t, Options{CPUs: -1}, modes())
		_, limits, err := s.shell(t.Context(), "cat /proc/self/limits", probeLimits())
		fmt.Printf("%s%v\n%s\nend\n", limits, err, s.Confinement().Summary())
		return
	}
	bash := need.Program(t, "bash")
	seenAfter := func(ulimit string) string {
		server := exec.Command(bash, "-c", ulimit+` && exec "$0" -test.run='^`+t.Name()+`$'`, os.Args[0])
		server.Env = append(os.Environ(), serverVariable+"=1")
		output, err := server.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		seen, _, _ := strings.Cut(string(output), "\nend\n")
		return seen
	}
	usual := seenAfter("true")
	if !strings.Contains(strings.Join(strings.Fields(usual), " "), fmt.Sprint("stack size ", probeLimits().Memory)) {
		t.Errorf("the stack is not the memory limit:\n%s", usual)
	}
	if seen := seenAfter("ulimit -S -s 2048 -t 900 -f 90000 -n 300 -v 90000000 -d 80000000 -l 16 -i 200 -q 100"); seen != usual {
		t.Errorf("after ulimit a step has\n%s\nin place of\n%s", seen, usual)
	}
	// A hard limit is either raised, or keeps the server from starting.
	if seen := seenAfter("ulimit -s 2048"); seen != usual && !strings.HasSuffix(seen, rlimitsName) {
		t.Errorf("after a hard ulimit a step has\n%s", seen)
	}
}
