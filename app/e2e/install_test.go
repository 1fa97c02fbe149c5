package e2e

import (
	"debug/buildinfo"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"flavium/app/e2e/need"
	"flavium/app/e2e/rig"
)

func goTool(t *testing.T, environment []string, args ...string) string {
	t.Helper()
	command := exec.Command("go", args...)
	command.Dir, command.Env = "../..", append(os.Environ(), environment...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func TestTheInstalledBinaryNeedsNothingFromTheCheckout(t *testing.T) {
	need.Program(t, "gcc")
	bin, home := t.TempDir(), t.TempDir()
	goTool(t, []string{"GOBIN=" + bin}, "install", "-buildvcs=false", ".")
	flavium := func(args ...string) *exec.Cmd {
		command := exec.Command(filepath.Join(bin, "flavium"), args...)
		command.Dir, command.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "FLAVIUM_LISTEN=127.0.0.1:0", "FLAVIUM_JOB_CPUS=-1"}
		return command
	}
	run := func(args ...string) string {
		output, err := flavium(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("flavium %v: %v\n%s", args, err, output)
		}
		return string(output)
	}
	rig.Contains(t, run("--version"), "flavium ", " linux/")

	demo := rig.Launch(t, flavium("demo"))
	page := demo.Get("/tour/").Is(http.StatusOK).Body
	demo.Get("/assets/" + rig.Between(page, `href="/assets/`, `"`)).Is(http.StatusOK)
	rig.Must(t, demo.End(syscall.SIGTERM))

	// The command that init suggests is the one that is run.
	suggested := strings.Fields(rig.Between(run("init", "."), "flavium submit ", "\n"))
	server := rig.Launch(t, flavium("serve", "--unconfined"))
	rig.Contains(t, run("submit", suggested[0], "--url", strings.Replace(suggested[2], "http://127.0.0.1:8080", server.URL, 1)), "Rank:      1 of 1")
}

func TestBuildsForOtherSystemsHoldSubmitAlone(t *testing.T) {
	for _, target := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		environment, binary := append(target, "CGO_ENABLED=0"), filepath.Join(t.TempDir(), "flavium")
		goTool(t, environment, "build", "-buildvcs=false", "-o", binary, ".")
		built, err := buildinfo.ReadFile(binary)
		rig.Must(t, err)
		isServers := func(m *debug.Module) bool {
			return strings.Contains(m.Path, "fiber") || strings.Contains(m.Path, "sqlite")
		}
		rig.Equal(t, "holds the server's libraries", slices.ContainsFunc(built.Deps, isServers), false)
		own := regexp.MustCompile(`(?m)^flavium/.*`).FindAllString(goTool(t, environment, "list", "-deps", "."), -1)
		slices.Sort(own)
		rig.Equal(t, "packages", own, []string{"flavium/app/cli", "flavium/app/client", "flavium/app/contest", "flavium/app/source", "flavium/app/view"})
	}
}

func TestTheServiceSetsOnlyVariablesThatServeReads(t *testing.T) {
	help, err := rig.Command(t, "serve", "--help").Output()
	rig.Must(t, err)
	manual, err := os.ReadFile("../../docs/deployment.md")
	rig.Must(t, err)
	settings := regexp.MustCompile(`(FLAVIUM_\w+)=`).FindAllStringSubmatch(deployFile(t, "flavium.service")+deployFile(t, "flavium.env")+string(manual), -1)
	if len(settings) == 0 {
		t.Fatal("no settings were found")
	}
	for _, setting := range settings {
		rig.Contains(t, string(help), "($"+setting[1]+")")
	}
}
