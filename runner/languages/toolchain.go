package languages

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Toolchain is a language's installation on this machine.
type Toolchain struct {
	Prefix  string // the folder that holds bin/
	Version string
	// Mounts are what jobs must be shown of it. There are none for the system's own.
	Mounts []string
}

// findTime bounds a toolchain that hangs, as a version manager may when it tries a download.
const findTime = time.Minute

// Find returns the toolchain that comes first on this process's PATH. It asks the program
// itself where it is installed, because rustup, pyenv and their like put a proxy on the PATH.
func (l Language) Find(ctx context.Context) (Toolchain, error) {
	if _, err := exec.LookPath(l.Program); err != nil {
		return Toolchain{}, fmt.Errorf("%s needs %s, which is not on the PATH; install it (sudo apt install %s), or add its folder to the PATH",
			l.Title, l.Program, l.Package)
	}
	ctx, cancel := context.WithTimeout(ctx, findTime)
	defer cancel()
	var complaints strings.Builder
	find := exec.CommandContext(ctx, "/bin/sh", "-ec", string(read("builtin", l.Name, "find.sh")))
	find.Dir, find.Stderr, find.WaitDelay = "/", &complaints, time.Second // no folder of a project chooses the version
	find.Env = append(os.Environ(), "LC_ALL=C", "PATH="+os.Getenv("PATH")+":/usr/bin:/bin")
	output, err := find.Output()
	prefix, version, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if err == nil {
		prefix, err = filepath.EvalSymlinks(prefix)
	}
	if err == nil {
		_, err = os.Stat(filepath.Join(prefix, "bin", l.Program))
	}
	if err != nil {
		return Toolchain{}, fmt.Errorf("%s does not say where it is installed (%q); put a working one first on the PATH, such as that of sudo apt install %s",
			l.Program, strings.TrimSpace(string(output)+complaints.String()), l.Package)
	}
	return Toolchain{Prefix: prefix, Version: version, Mounts: mountsFor(prefix)}, nil
}

// mountsFor shows only the programs and libraries of a prefix that also holds private files, such as ~/.local.
func mountsFor(prefix string) []string {
	if prefix == "/" || strings.HasPrefix(prefix+"/", "/usr/") {
		return nil
	}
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
