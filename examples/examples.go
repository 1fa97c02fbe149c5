// Package examples holds the contests that come with Flavium. They are embedded,
// so they work without the source tree.
package examples

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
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
		if !visibleToJobs(t.name) {
			names = append(names, path.Base(t.name))
			packages = append(packages, t.debian)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("%s (sudo apt install %s)", strings.Join(names, ", "), strings.Join(packages, " "))
}

// visibleToJobs reports whether a job without mounts finds a program or file.
func visibleToJobs(name string) bool {
	candidates := []string{name}
	if !path.IsAbs(name) {
		candidates = []string{"/usr/local/bin/" + name, "/usr/bin/" + name, "/bin/" + name}
	}
	return slices.ContainsFunc(candidates, func(candidate string) bool {
		target, err := filepath.EvalSymlinks(candidate)
		return err == nil && inSystem(target)
	})
}

// inSystem reports whether a path lies in the folders that every job sees.
func inSystem(name string) bool {
	return strings.HasPrefix(name, "/usr/") || strings.HasPrefix(name, "/bin/")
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

// file is one file of a contest, named relative to the contest's folder.
type file struct {
	name    string
	content []byte
}

// readTree returns the files beneath root in lexical order.
func readTree(fsys fs.FS, root string) ([]file, error) {
	var files []file
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(fsys, name)
		files = append(files, file{strings.TrimPrefix(name, root+"/"), content})
		return err
	})
	return files, err
}

// writeTree writes all the files or, if one of them exists, none.
func writeTree(dir string, files []file) error {
	for _, f := range files {
		target := filepath.Join(dir, f.name)
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("%s already exists, so nothing was written; choose a new folder", target)
		}
	}
	for _, f := range files {
		target := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		// Embedding drops the run bits.
		mode := fs.FileMode(0o644)
		if bytes.HasPrefix(f.content, []byte("#!")) {
			mode = 0o755
		}
		if err := os.WriteFile(target, f.content, mode); err != nil {
			return err
		}
	}
	return nil
}
