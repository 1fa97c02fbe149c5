package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"flavium/app/e2e/rig"
)

func serveAsRoot(b *testing.B, folder *rig.Folder) server {
	if os.Geteuid() != 0 {
		b.Skip("needs root")
	}
	return serve(b, folder)
}

// serveAsUser starts a server that cannot raise a priority. Under root it gets
// cgroups of its own on v1, without the one that would give it more CPU weight.
func serveAsUser(b *testing.B, folder *rig.Folder) server {
	if os.Geteuid() != 0 {
		return serve(b, folder)
	}
	const nobody = 65534
	membership, err := os.ReadFile("/proc/self/cgroup")
	rig.Must(b, err)
	var script string
	for line := range strings.Lines(string(membership)) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if !slices.Contains([]string{"memory", "pids", "cpuacct"}, parts[1]) {
			continue
		}
		dir, err := os.MkdirTemp(filepath.Join("/sys/fs/cgroup", parts[1], parts[2]), "flavium-bench-")
		rig.Must(b, err)
		b.Cleanup(func() { rig.Must(b, os.Remove(dir)) })
		rig.Must(b, os.Chown(dir, nobody, nobody))
		rig.Must(b, os.Chown(dir+"/cgroup.procs", nobody, nobody))
		script += "echo 0 >'" + dir + "/cgroup.procs' && "
	}
	if strings.Count(script, "&&") < 3 {
		b.Skip("on this host, run it as an ordinary user with a delegated cgroup")
	}
	for _, dir := range []string{built, filepath.Dir(folder.Dir), filepath.Dir(folder.Data)} {
		rig.Must(b, os.Chown(dir, nobody, nobody))
	}
	direct := serveCommand(b, folder)
	command := exec.Command("sh", append([]string{"-c", script + `exec "$0" "$@"`}, direct.Args...)...)
	command.Env, command.SysProcAttr = direct.Env, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return server{rig.Launch(b, command), b}
}
