//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// These tell the test binary that it is a server, what its step runs, and its first mode.
const commandVariable, modeVariable = "FLAVIUM_TEST_COMMAND", "FLAVIUM_TEST_MODE"

func TestNothingSurvivesTheServer(t *testing.T) {
	if command := os.Getenv(commandVariable); command != "" {
		s := openWith(t, Options{CPUs: -1}, modes()[number(os.Getenv(modeVariable)):])
		for _, claim := range s.claims {
			fmt.Println(claim.path)
		}
		_, _, _ = s.shell(t.Context(), command, Limits{Time: time.Minute})
		return
	}
	for _, first := range []int{0, len(modes()) - 1} {
		sleep, running := sleeper()
		var claims strings.Builder
		server := exec.Command("/proc/self/exe", "-test.run=^TestNothingSurvivesTheServer$")
		server.Env = append(os.Environ(), commandVariable+"=setsid "+sleep+" & wait", fmt.Sprint(modeVariable, "=", first))
		server.Stdout = &claims
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "it sleeps", running)
		_, _ = server.Process.Kill(), server.Wait()
		eventually(t, "the step is gone", func() bool { return !running() })
		for path := range strings.Lines(claims.String()) {
			eventually(t, path+" is gone", func() bool {
				_, err := os.Stat(strings.TrimSpace(path))
				return err != nil
			})
		}
	}
}

func helpersChildren(s *Sandbox) (pids []string) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.helper.cmd.Process.Pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		pids = append(pids, strings.Fields(string(text))...)
	}
	return pids
}

func TestKilledNurseryAndReapersAreReplaced(t *testing.T) {
	s := whole(t)
	w := newWorkspace(t, s, WorkspaceSpec{})
	var children []string
	eventually(t, "there are a nursery and a spare reaper", func() bool {
		children = helpersChildren(s)
		return len(children) >= 2
	})
	for _, child := range children {
		_ = unix.Kill(int(number(child)), unix.SIGKILL)
	}
	for _, child := range children {
		eventually(t, "it is dead", func() bool {
			stat := readControl("/proc/"+child, "stat")
			return stat == "" || strings.Contains(stat, ") Z ")
		})
	}
	for range 3 {
		sh(t, w, Discard, "echo $$").prints(t, "2\n")
	}
}
