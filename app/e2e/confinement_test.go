package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

// asNobody returns a maker of commands that run as a user who has no cgroup, and so no whole confinement.
func asNobody(t *testing.T) func(args ...string) *exec.Cmd {
	if os.Geteuid() != 0 {
		need.Missing(t, "root, to become another user")
	}
	dir, err := os.MkdirTemp("/tmp", "flavium-nobody-")
	rig.Must(t, err)
	t.Cleanup(func() { rig.Must(t, os.RemoveAll(dir)) })
	rig.Must(t, os.Chown(dir, 65534, 65534))
	program := filepath.Join(dir, "flavium")
	rig.Must(t, exec.Command("install", rig.Command(t).Path, program).Run())
	return func(args ...string) *exec.Cmd {
		command := rig.Command(t, args...)
		command.Path, command.Dir, command.Env = program, dir, append(command.Env, "TMPDIR="+dir)
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		return command
	}
}

func TestWithoutWholeConfinementOnlyTrustedCodeRuns(t *testing.T) {
	command := asNobody(t)
	fails := func(args ...string) string {
		output, err := command(args...).CombinedOutput()
		if err == nil {
			t.Errorf("%s ended without an error", args)
		}
		return string(output)
	}
	rig.Must(t, command("init", ".").Run())
	rig.Contains(t, fails("serve", "--listen", "127.0.0.1:0"), "confinement is not whole", "To mend it", "--unconfined")
	rig.Contains(t, fails("demo", "--listen", "0.0.0.0:0"), "confinement is not whole")
	rig.Contains(t, fails("doctor"), "FAIL  memory: a step may use", "ok    time", "Confinement is not whole")

	trusted := rig.Launch(t, command("serve", "--listen", "127.0.0.1:0", "--unconfined"))
	trusted.SignIn()
	trusted.Get("/admin").Is(http.StatusOK, "The sandbox is incomplete.")

	demo := rig.Launch(t, command("demo", "--listen", "127.0.0.1:0", "--job-cpus=-1"))
	rig.Contains(t, demo.Greeting, "Confinement is not whole, missing: ")
	demo.Stream("/tour/events").Until(`class="podium first"`)
}

func TestDoctorFindsAWholeSandboxWhole(t *testing.T) {
	if a := rig.Start(t, rig.Shell("sat")); !a.Sandbox.Confinement().Whole() {
		need.Missing(t, "root or a delegated cgroup")
	}
	output, err := rig.Command(t, "doctor").Output()
	rig.Must(t, err)
	rig.Contains(t, string(output), "ok    network", "noise: the same work took", "Confinement is whole.")
	rig.Equal(t, "failed probes", strings.Count(string(output), "FAIL"), 0)
}
