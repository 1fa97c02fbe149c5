//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"strings"
)

const containerRemedy = `Start the container with "--privileged --cgroupns=private" and Flavium as its only process, or run Flavium on the host.`

func inContainer() bool {
	_, docker := os.Stat("/.dockerenv")
	_, podman := os.Stat("/run/.containerenv")
	return docker == nil || podman == nil || os.Getenv("KUBERNETES_SERVICE_HOST") != ""
}

func namespacesRemedy() string {
	setting := func(name string) string { return strings.TrimSpace(readControl("/proc/sys", name)) }
	switch {
	case inContainer():
		return containerRemedy
	case setting("user/max_user_namespaces") == "0":
		return "Allow user namespaces: sudo sysctl user.max_user_namespaces=10000"
	case os.Geteuid() != 0 && setting("kernel/unprivileged_userns_clone") == "0":
		return "Allow user namespaces: sudo sysctl kernel.unprivileged_userns_clone=1"
	case os.Geteuid() != 0 && setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
		program, _ := os.Executable()
		return fmt.Sprintf(`Let AppArmor grant Flavium user namespaces: echo 'abi <abi/4.0>, profile flavium "%s" flags=(unconfined) { userns, }'`+
			` | sudo tee /etc/apparmor.d/flavium && sudo apparmor_parser -r /etc/apparmor.d/flavium`, program)
	}
	return "Use Linux 5.12 or later, and do not restrict namespaces or hide parts of /proc in the service's unit."
}

func cgroupsRemedy() string {
	own, _ := ownCgroups()
	switch {
	case os.Geteuid() != 0 && own.Version == 1:
		return `This host has cgroup v1, which systemd does not delegate. Run Flavium as root, or boot with "systemd.unified_cgroup_hierarchy=1".`
	case inContainer():
		return containerRemedy
	case os.Geteuid() == 0:
		return `Give Flavium a cgroup of its own, with "Delegate=yes" in its unit or: systemd-run --scope -p Delegate=yes flavium serve`
	}
	return `Give Flavium a cgroup of its own, with "Delegate=yes" in its unit or: systemd-run --user --scope -p Delegate=yes flavium serve`
}
