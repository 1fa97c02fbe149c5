package config

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"flavium/app/contest"
	"flavium/app/source"
)

// allowance bounds a folder that is copied into a kit.
type allowance struct {
	files int
	size  contest.Bytes
}

// maxFile bounds any one file.
const maxFile = contest.GiB

// found is a file, or a folder, met on a walk.
type found struct {
	name string // from the walk's root, as reached
	path string // real
	info fs.FileInfo
	link bool
}

// walk lists a folder with its links followed, leaving out clutter and what is
// neither file nor folder.
type walk struct {
	at     place
	root   string
	limit  allowance
	remedy string // for a folder past the limit
	admit  func(found) bool
	free   func(found) bool  // optional: what the limit does not count
	broken func(name string) // optional: told of each link that leads nowhere

	used  allowance
	found []found // files, and folders that have nothing in them
}

// run reports whether the folder was within its limit and could be read.
func (w *walk) run() bool { return w.folder("", []string{w.root}) }

// folder lists the last of a chain of folders, each entered from the one before.
func (w *walk) folder(name string, chain []string) bool {
	dir := chain[len(chain)-1]
	children, err := os.ReadDir(dir)
	if err != nil {
		w.at.unreadable(dir, err)
		return false
	}
	if info, err := os.Stat(dir); err == nil && len(children) == 0 && name != "" {
		w.found = append(w.found, found{name: name, path: dir, info: info})
	}
	for _, child := range children {
		if source.IsClutter(child.Name()) {
			continue
		}
		item := found{name: path.Join(name, child.Name()), path: filepath.Join(dir, child.Name()), link: child.Type()&fs.ModeSymlink != 0}
		if item.link {
			item.path = realPath(item.path)
		}
		if item.info, err = os.Stat(item.path); err != nil {
			if !item.link && !os.IsNotExist(err) {
				w.at.unreadable(item.path, err)
				return false
			}
			if w.broken != nil {
				w.broken(item.name)
			}
			continue
		}
		isDir := item.info.IsDir()
		if !isDir && !item.info.Mode().IsRegular() || !w.admit(item) ||
			isDir && slices.ContainsFunc(chain, func(entered string) bool { return within(entered, item.path) }) {
			continue
		}
		if !w.charge(item) || isDir && !w.folder(item.name, append(chain, item.path)) {
			return false
		}
		if !isDir {
			w.found = append(w.found, item)
		}
	}
	return true
}

func (w *walk) charge(item found) bool {
	size := contest.Bytes(item.info.Size())
	if w.free == nil || !w.free(item) {
		w.used.files++
		w.used.size += size
	}
	switch {
	case w.used.files > w.limit.files:
		w.at.fault("%s: %s holds more than %d files and folders; %s", w.at.name(), w.root, w.limit.files, w.remedy)
	case w.used.size > w.limit.size:
		w.at.fault("%s: %s holds more than %s; %s", w.at.name(), w.root, w.limit.size, w.remedy)
	case size > maxFile:
		w.at.fault("%s: %s is larger than %s; %s", w.at.name(), item.path, maxFile, w.remedy)
	default:
		return true
	}
	return false
}
