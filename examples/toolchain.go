package examples

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// jobPath is the PATH of a job whose contest sets none.
const jobPath = "/usr/local/bin:/usr/bin:/bin"

// toolchain is what a contest must set for its jobs to use the author's compiler.
// Both fields are empty for the system's own.
type toolchain struct {
	Mounts []string
	Env    map[string]string
}

// probe asks a program where it is installed. Its place on PATH cannot tell,
// because pyenv, asdf, ccache and their like put a script there.
type probe struct {
	args   []string
	prefix *regexp.Regexp // group 1 is the folder that holds bin/
	// libraries is the folder beneath it that compiled programs need to be told of.
	libraries string
}

func gccProbe() probe {
	return probe{[]string{"-print-libgcc-file-name"}, regexp.MustCompile(`(?m)^(/.*)/lib(?:64)?/gcc/`), "lib64"}
}

func javaProbe() probe {
	// Java 8 names the runtime inside the JDK.
	return probe{[]string{"-J-XshowSettings:properties", "-version"}, regexp.MustCompile(`(?m)java\.home = (.*?)(?:/jre)?$`), ""}
}

func pythonProbe() probe {
	return probe{[]string{"-c", "import sys; print('prefix', sys.base_prefix)"}, regexp.MustCompile(`(?m)^prefix (.*)$`), ""}
}

func findToolchain(ctx context.Context, lang language) (toolchain, error) {
	name := lang.compiler.name
	output, err := exec.CommandContext(ctx, name, lang.probe.args...).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return toolchain{}, fmt.Errorf("a %s contest needs %s, which is not on your PATH; install it (sudo apt install %s) or choose another --language",
			lang.Title, name, lang.compiler.debian)
	}
	match := lang.probe.prefix.FindSubmatch(output)
	if err != nil || match == nil {
		return toolchain{}, fmt.Errorf("%s did not say where it is installed; put a working one first on your PATH. It printed: %q",
			name, strings.TrimSpace(string(output)))
	}
	prefix, err := filepath.EvalSymlinks(string(match[1]))
	if err != nil {
		return toolchain{}, fmt.Errorf("find %s: %w", name, err)
	}
	program, err := filepath.EvalSymlinks(filepath.Join(prefix, "bin", name))
	if err != nil {
		return toolchain{}, fmt.Errorf("find %s: %w", name, err)
	}
	if program == foundByJobs(name) {
		return toolchain{}, nil
	}
	tools := toolchain{Env: map[string]string{"PATH": filepath.Join(prefix, "bin") + ":" + jobPath}}
	if lang.probe.libraries != "" {
		tools.Env["LD_LIBRARY_PATH"] = filepath.Join(prefix, lang.probe.libraries)
	}
	if !inSystem(prefix) {
		tools.Mounts = mountsFor(prefix)
	}
	return tools, nil
}

// mountsFor returns what jobs must see of an installation. A prefix that programs
// share with private files, such as ~/.local, is shown only in part.
func mountsFor(prefix string) []string {
	home, _ := os.UserHomeDir() // without a home, there is none to protect
	home, _ = filepath.EvalSymlinks(home)
	if prefix != home && filepath.Base(prefix) != ".local" {
		return []string{prefix}
	}
	var mounts []string
	for _, name := range []string{"bin", "include", "lib", "lib64", "libexec"} {
		folder := filepath.Join(prefix, name)
		if _, err := os.Stat(folder); err == nil {
			mounts = append(mounts, folder)
		}
	}
	return mounts
}

// foundByJobs returns the file that a job without mounts gets for a program's
// name or an absolute path, or "" if it gets none.
func foundByJobs(name string) string {
	folders := filepath.SplitList(jobPath)
	if filepath.IsAbs(name) {
		folders = []string{"/"}
	}
	for _, folder := range folders {
		if target, err := filepath.EvalSymlinks(filepath.Join(folder, name)); err == nil && inSystem(target) {
			return target
		}
	}
	return ""
}

// inSystem reports whether a path lies in the folders that every job sees.
func inSystem(name string) bool {
	return strings.HasPrefix(name+"/", "/usr/") || strings.HasPrefix(name, "/bin/")
}
