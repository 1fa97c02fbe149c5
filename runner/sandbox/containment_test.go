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

// TestContainment also runs on cgroup v2: see TestContainmentOnCgroupV2.
func TestContainment(t *testing.T) {
	s := whole(t)
	t.Log(s.Confinement().Findings)
	t.Run("probes", func(t *testing.T) {
		findings, err := s.Probe(t.Context())
		if err != nil || len(findings) != len(probes()) {
			t.Fatal(findings, err)
		}
		for _, finding := range findings {
			if !finding.Holds {
				t.Errorf("%s: %s", finding.Name, finding.Detail)
			}
		}
	})
	for name, test := range map[string]func(*testing.T, *Sandbox){
		"fork loop": testForkLoop, "every folder is limited": testEveryFolderIsLimited,
		"no privileges": testNoPrivileges, "nothing passes on": testNothingPassesOn,
		"system calls": testSystemCalls, "all that the limits allow": testAllThatLimitsAllow,
		"orphans are reaped": testOrphansAreReaped, "a run copies nothing": testRunCopiesNothing,
	} {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

func TestProbesNoticeWhatIsMissing(t *testing.T) {
	need.Program(t, "bash")
	s := openWith(t, Options{CPUs: -1}, []mode{{}})
	s.helper.close()
	s.helper, s.setup.Cgroups, s.setup.Filter = nil, cgroups{}, false
	findings, err := s.Probe(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var holding []string
	for _, finding := range findings {
		if finding.Holds {
			holding = append(holding, finding.Name)
		}
	}
	if got := strings.Join(holding, ", "); got != "daemons, output, time" {
		t.Errorf("with plain processes these hold: %s", got)
	}
}

func testForkLoop(t *testing.T, s *Sandbox) {
	w := newWorkspace(t, s, WorkspaceSpec{})
	sleep, running := sleeper()
	// Each process starts two more, six levels deep.
	got := sh(t, w, Discard, `grow() { [ $1 = 0 ] && exec `+sleep+`; grow $(($1-1)) & grow $(($1-1)) & wait; }; grow 6`)
	if got.Exceeded != ProcessLimit || running() {
		t.Errorf("got %+v, running %v", got.Exit, running())
	}
	sh(t, w, Discard, "echo next").prints(t, "next\n")
}

func testEveryFolderIsLimited(t *testing.T, s *Sandbox) {
	for _, work := range []WorkMode{Keep, Discard, Empty} {
		for _, folder := range []string{".", "/dev/shm", "$HOME"} {
			w := newWorkspace(t, s, WorkspaceSpec{Disk: probeLimits().Disk})
			if got := sh(t, w, work, "head -c 16777216 /dev/zero >"+folder+"/big"); got.Exceeded != DiskLimit {
				t.Errorf("mode %d, %s: got %+v", work, folder, got.Exit)
			}
		}
	}
}

func testAllThatLimitsAllow(t *testing.T, s *Sandbox) {
	limits := probeLimits()
	text := fmt.Sprintf(`head -c %d /dev/zero >file; i=1; while [ $((i+=1)) -le %d ]; do sleep 30 & done`, limits.Disk, limits.Processes)
	sh(t, newWorkspace(t, s, WorkspaceSpec{}), Discard, text).prints(t, "")
}

func testOrphansAreReaped(t *testing.T, s *Sandbox) {
	const text = `i=0; while [ $((i+=1)) -le 3 ]; do orphan=$(true & echo $!); while [ -e /proc/$orphan ]; do :; done; done`
	sh(t, newWorkspace(t, s, WorkspaceSpec{}), Discard, text).prints(t, "")
}

// Without the overlay all else would pass, only slower.
func testRunCopiesNothing(t *testing.T, s *Sandbox) {
	if s.setup.Mode.UserNamespace && !s.helper.Overlays {
		t.Skip("in a user namespace, overlays need Linux 6.6")
	}
	sh(t, newWorkspace(t, s, WorkspaceSpec{}), Discard, "grep -c '/sandbox/work overlay' /proc/mounts").prints(t, "1\n")
}

func testNoPrivileges(t *testing.T, s *Sandbox) {
	shown := t.TempDir()
	if err := os.Chmod(shown, 0o777); err != nil {
		t.Fatal(err)
	}
	text := `id -u; id -G; grep -c '^Cap.*0000000000000000$' /proc/self/status
		for file in /new /usr/new /etc/passwd /dev/new "$0" "${0%/*}/new" "$1/new" /proc/sys/kernel/hostname; do echo x >>"$file" && echo "wrote $file"; done
		command -v unshare >/dev/null || echo "unshare is missing"
		unshare --user true && echo "made a namespace"
		for path in /root /var /sys/kernel /etc/shadow /dev/tty /dev/kmsg; do [ ! -e $path ] || echo "sees $path"; done`
	run(t, newWorkspace(t, s, WorkspaceSpec{}), Step{Script: script(t, text), ShowFolder: true, Args: []Arg{Literal(shown)}, Mounts: []string{shown}}).
		prints(t, fmt.Sprintf("%d\n%[1]d\n5\n", jobID))
}

func testNothingPassesOn(t *testing.T, s *Sandbox) {
	const (
		look = `ls -A . /tmp /dev/shm "$HOME"; cat built /proc/sysvipc/shm /proc/sysvipc/msg /proc/sysvipc/sem /proc/sys/kernel/hostname
			echo $$ /proc/[0-9]*; grep -c . /proc/net/unix; ls -ld --time-style=full-iso /dev/null built; ulimit -n; umask`
		litter = `touch new /tmp/new /dev/shm/new "$HOME/new"; echo more >>built; chmod 600 built; touch /dev/null
			ipcmk -M 4096 >/dev/null && ipcmk -Q >/dev/null && ipcmk -S 1 >/dev/null && echo littered; ulimit -n 20; umask 77; sleep 60 &`
	)
	w := newWorkspace(t, s, WorkspaceSpec{})
	sh(t, w, Keep, "echo built >built").prints(t, "")
	first := sh(t, w, Discard, look)
	if littered := sh(t, w, Discard, litter+"\n"+look); !strings.HasPrefix(littered.stdout, "littered\n") || strings.HasSuffix(littered.stdout, first.stdout) {
		t.Fatalf("the litter does not show even within its step: %+v", littered)
	}
	sh(t, w, Discard, look).prints(t, first.stdout)
}

// It needs /dev/shm, Unix sockets and threads. The runner's tests use gcc, g++ and the JVM.
func TestPythonsMultiprocessingWorks(t *testing.T) {
	python := need.Program(t, "/usr/bin/python3")
	text := python + ` -c 'import multiprocessing as m; print(m.Pool(1).apply(str, ["hi"]))'`
	sh(t, newWorkspace(t, whole(t), WorkspaceSpec{}), Discard, text).prints(t, "hi\n")
}

func TestATimedStepCannotLeaveItsCPUs(t *testing.T) {
	need.Program(t, "taskset")
	s := openWith(t, Options{CPUs: 1}, modes())
	if s.ReservedCPUs() == 0 {
		need.Missing(t, "two CPUs")
	}
	allowed := func(status string) string {
		_, list, _ := strings.Cut(status, "Cpus_allowed_list:")
		return strings.Fields(list)[0]
	}
	own, err := exec.Command("cat", "/proc/self/status").Output()
	if err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t, s, WorkspaceSpec{})
	timed := allowed(run(t, w, Step{Script: script(t, "cat /proc/self/status"), Timed: true}).stdout)
	moved := allowed(run(t, w, Step{Script: script(t, "taskset -c "+allowed(string(own))+" cat /proc/self/status"), Timed: true}).stdout)
	if timed == allowed(string(own)) || strings.ContainsAny(timed, ",-") || moved != timed {
		t.Errorf("the server may use %s, a timed step %s, and one that asks for the server's %s", allowed(string(own)), timed, moved)
	}
	if s.setup.CPUs.Server.IsSet(int(number(timed))) {
		t.Errorf("the server may use CPU %s too", timed)
	}
}

func TestOnlyADeadSandboxsLeavingsAreSwept(t *testing.T) {
	parent := t.TempDir()
	take := func() claim {
		c, err := claimDir(parent, os.RemoveAll)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { c.lock.Close() })
		return c
	}
	live, dead := take(), take()
	dead.lock.Close()
	eventually(t, "the dead one's folder is swept", func() bool {
		take()
		_, err := os.Stat(dead.path)
		return err != nil
	})
	if _, err := os.Stat(live.path); err != nil {
		t.Error(err)
	}
}
