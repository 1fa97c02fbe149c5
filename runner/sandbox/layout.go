//go:build linux

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sys/unix"
)

// A layout is where a step finds its things.
type layout struct {
	base      string // holds work, script and the inputs
	work      string
	script    string
	home, tmp string
}

func inputPath(base string, index int) string { return fmt.Sprintf("%s/input-%d", base, index+1) }

func (l layout) argv(args []wireArg) []string {
	argv := []string{l.script}
	for i, arg := range args {
		switch arg.Kind {
		case literalArg:
			argv = append(argv, arg.Text)
		case workDirArg:
			argv = append(argv, l.work+arg.Text)
		case hostFileArg:
			argv = append(argv, inputPath(l.base, i))
		}
	}
	return argv
}

func (l layout) env(extra []string) []string {
	env := []string{
		"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + l.home, "TMPDIR=" + l.tmp, "LANG=C.UTF-8",
		// The leak check of -fsanitize=address needs ptrace, and would fail every run at its exit.
		"LSAN_OPTIONS=detect_leaks=0",
	}
	for _, pair := range extra {
		name, _, _ := strings.Cut(pair, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
		env = append(env, pair)
	}
	return env
}

// openInputs opens the host files among args. The other places hold nil.
func openInputs(args []wireArg) ([]*os.File, error) {
	files := make([]*os.File, len(args))
	for i, arg := range args {
		if arg.Kind == hostFileArg && arg.Text != "" {
			var err error
			if files[i], err = openRegular(arg.Text); err != nil {
				return files, err
			}
		}
	}
	return files, nil
}

func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return openFile(path, unix.O_RDONLY)
}

// placeInputs copies the inputs into base. A mount would give their names away,
// and their owner may not let others read them.
func placeInputs(base string, args []wireArg, inputs []*os.File) error {
	for i, arg := range args {
		if arg.Kind == hostFileArg {
			if err := writeCopy(inputPath(base, i), inputs[i], 0o444); err != nil {
				return err
			}
		}
	}
	return nil
}

// scriptPath is the path below base by which a script in base/script is started.
// A name with spaces gets a link that has none.
func scriptPath(base, script string) (string, error) {
	path := "script/" + filepath.Base(script)
	if !strings.ContainsFunc(path, unicode.IsSpace) {
		return path, nil
	}
	return "start", os.Symlink(path, base+"/start")
}
