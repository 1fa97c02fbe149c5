// Package examples holds the contests that come with Flavium, and the templates
// for new ones. They are embedded, so they work without the source tree.
package examples

import (
	"embed"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed tour kuromasu divisor
var contests embed.FS

// Example is a complete contest with solutions to upload.
type Example struct {
	ID    string // the contest's id, and its folder here
	tools []tool
}

// Solution is one upload for an example.
type Solution struct {
	Name   string // its file name in the example's solutions folder
	Source []byte
}

// tool is a program or, if its name is absolute, a file, with its Debian package.
type tool struct{ name, debian string }

// All returns the examples, the showiest first.
func All() []Example {
	return []Example{
		{"tour", []tool{{"gcc", "gcc"}, {"awk", "mawk"}}},
		{"kuromasu", []tool{
			{"javac", "default-jdk-headless"},
			{"/usr/share/java/org.sat4j.core.jar", "sat4j"},
			{"python3", "python3"},
		}},
		{"divisor", []tool{{"awk", "mawk"}}},
	}
}

// Missing says what to install before the example can run, or is empty.
// Only what a job can see counts, whatever the user's own PATH holds.
func (e Example) Missing() string {
	var names, packages []string
	for _, t := range e.tools {
		if !foundByJobs(t.name) {
			names = append(names, path.Base(t.name))
			packages = append(packages, t.debian)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("%s (sudo apt install %s)", strings.Join(names, ", "), strings.Join(packages, " "))
}

// Write puts the contest into dir, with config.yaml at its top.
// It fails rather than replace a file.
func (e Example) Write(dir string) error {
	files, err := readTree(contests, e.ID)
	if err != nil {
		return err
	}
	return writeTree(dir, files)
}

// Solutions returns the example's solutions, from poor to good.
func (e Example) Solutions() []Solution {
	files, err := readTree(contests, path.Join(e.ID, "solutions"))
	if err != nil {
		return nil // only an Example that is not from All has no such folder
	}
	solutions := make([]Solution, len(files))
	for i, f := range files {
		solutions[i] = Solution{Name: f.name, Source: f.content}
	}
	return solutions
}

// foundByJobs reports whether a job without mounts has a program, or a file with an absolute path.
func foundByJobs(name string) bool {
	folders := []string{"/usr/local/bin", "/usr/bin", "/bin"}
	if filepath.IsAbs(name) {
		folders = []string{"/"}
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		target, err := filepath.EvalSymlinks(filepath.Join(folder, name))
		return err == nil && (strings.HasPrefix(target, "/usr/") || strings.HasPrefix(target, "/bin/"))
	})
}
