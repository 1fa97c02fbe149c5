//go:build linux

package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"flavium/app/e2e/need"
)

// guestPrograms are those that the tests use there.
var guestPrograms = strings.Fields("sh bash cat chmod grep head id ipcmk ls setsid sleep tail touch true unshare")

// TestContainmentOnCgroupV2 boots a kernel whose init is this test binary, and
// runs TestContainment and TestTiming there as root and as a user with a delegated cgroup.
func TestContainmentOnCgroupV2(t *testing.T) {
	qemu := need.Program(t, "qemu-system-x86_64")
	need.Program(t, "cpio")
	cache, _ := os.UserCacheDir() // without one, the kernel is missing too
	kernels, _ := filepath.Glob(cache + "/flavium/kernel/boot/vmlinuz-*")
	modules, _ := filepath.Glob(cache + "/flavium/kernel/*/modules/*/kernel/fs/overlayfs/overlay.ko")
	if len(kernels) == 0 {
		need.Missing(t, "the kernel that .ci/run downloads")
	}
	root := guestFiles(t, modules)
	pack := exec.Command("sh", "-c", "find . | cpio --quiet -o -H newc -R 0:0 >../initrd")
	pack.Dir = root
	if output, err := pack.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	// Its status says nothing about the guest, whose own lines do.
	output, _ := exec.CommandContext(ctx, qemu, "-accel", "tcg", "-smp", "2", "-m", "1024", "-nic", "none", "-nographic", "-no-reboot",
		"-kernel", kernels[0], "-initrd", root+"/../initrd", "-append", "console=ttyS0 quiet panic=-1 "+guestVariable+"=1").CombinedOutput()
	for _, line := range []string{"--- PASS: TestContainment ", "--- PASS: TestTiming ", "own cgroup (v2)"} {
		if strings.Count(string(output), line) != 2 {
			t.Fatalf("the guest printed:\n%s", output)
		}
	}
	t.Logf("%s", output)
}

// guestFiles lays out this binary, the programs and their libraries.
func guestFiles(t *testing.T, overlayModules []string) string {
	root := filepath.Join(t.TempDir(), "root")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"/init": self, guestCalls: callsProgram(t)}
	for _, name := range guestPrograms {
		files["/usr/bin/"+name] = need.Program(t, name)
	}
	for _, program := range slices.Collect(maps.Values(files)) {
		needed, _ := exec.Command("ldd", program).Output() // a static program needs none
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(needed), -1) {
			files[library] = library
		}
	}
	files["/bin/sh"] = files["/usr/bin/sh"]
	for _, module := range overlayModules {
		files["/overlay.ko"] = module
	}
	for path, source := range files {
		content, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		writeFile(t, root+path, string(content))
	}
	return root
}

// guestVariable tells the test binary that it runs in the virtual machine.
const guestVariable = "FLAVIUM_TEST_GUEST"

func TestMain(m *testing.M) {
	if os.Getpid() == 1 && os.Getenv(guestVariable) != "" {
		fmt.Println("guest:", cmp.Or(bootGuest(), testInGuest(0), testInGuest(1000)))
		_ = unix.Reboot(unix.LINUX_REBOOT_CMD_RESTART) // which ends qemu, as would failing to
	}
	os.Exit(m.Run())
}

func bootGuest() error {
	// The kernel's first root cannot be left by pivot_root, but a mount on top of it can.
	err := cmp.Or(makeDirs("/", -1, "new", "proc", "sys", "tmp"), os.MkdirAll("/dev", 0o755),
		bind("/", "/new"), unix.Chdir("/new"), mount(".", "/", "", unix.MS_MOVE, ""), unix.Chroot("."),
		mount("proc", "/proc", "proc", 0, ""), mount("sysfs", "/sys", "sysfs", 0, ""), mount("dev", "/dev", "devtmpfs", 0, ""),
		mount("tmp", "/tmp", "tmpfs", 0, ""), mount("cgroup", "/sys/fs/cgroup", "cgroup2", 0, "nsdelegate"), enableControllers("/sys/fs/cgroup"))
	if module, missing := os.ReadFile("/overlay.ko"); missing == nil {
		err = cmp.Or(err, unix.InitModule(module, ""))
	}
	socket, socketErr := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	loopback, nameErr := unix.NewIfreq("lo")
	if err = cmp.Or(err, socketErr, nameErr); err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

// testInGuest runs the tests as a user, alone in a cgroup that is delegated as systemd does it.
func testInGuest(user int) error {
	dir := fmt.Sprint("/sys/fs/cgroup/service-", user)
	err := os.Mkdir(dir, 0o755)
	for _, name := range []string{".", "cgroup.procs", "cgroup.subtree_control", "cgroup.threads"} {
		err = cmp.Or(err, os.Chown(filepath.Join(dir, name), user, user))
	}
	cgroup, openErr := os.Open(dir)
	if err = cmp.Or(err, openErr); err != nil {
		return err
	}
	test := exec.Command("/init", "-test.v", "-test.run", "^Test(Containment|Timing)$")
	test.Env, test.Stdout, test.Stderr = []string{"FLAVIUM_TEST_ALL=1", guestVariable + "=1"}, os.Stdout, os.Stderr
	test.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(cgroup.Fd()), Credential: &syscall.Credential{Uid: uint32(user), Gid: uint32(user)}}
	return test.Run()
}
