package config

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"flavium/app/contest"
	"flavium/app/source"
)

// secret is a file or folder that students must not get to see.
type secret struct {
	path string
	what string // for messages
	at   place  // where it is named
}

// secrets holds what is kept from the steps, across all contests.
type secrets struct {
	dataDir string
	// server is kept from every step, and judging from all but the checker.
	server, judging hiddenSet
	named           []secret
	// checkerDirs are hidden whole, except from a script that lies in one.
	checkerDirs []string
	// leftovers are where the Kotlin flavium leaves the last student's upload.
	leftovers []string
}

// hiddenSet knows files by path and by inode, so that no kind of link reveals them.
type hiddenSet struct {
	paths []string
	files map[fileID]bool
}

type fileID struct{ device, inode uint64 }

func idOf(info fs.FileInfo) fileID {
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{stat.Dev, stat.Ino}
}

func (h *hiddenSet) add(path string) {
	h.paths = append(h.paths, path)
	if info, err := os.Stat(path); err == nil {
		h.files[idOf(info)] = true
	}
}

func (h *hiddenSet) holds(item found) bool {
	return h.files[idOf(item.info)] || slices.ContainsFunc(h.paths, func(path string) bool { return within(item.path, path) })
}

func findSecrets(file string, options Options, drafts []*draft) *secrets {
	s := &secrets{
		dataDir: realPath(options.DataDir),
		server:  hiddenSet{files: map[fileID]bool{}},
		judging: hiddenSet{files: map[fileID]bool{}},
	}
	name := func(set *hiddenSet, path, what string, at place) {
		if path != "" {
			set.add(path)
			s.named = append(s.named, secret{path, what, at})
		}
	}
	name(&s.server, s.dataDir, "the data directory", place{})
	name(&s.server, realPath(file), "the configuration", place{})
	for _, hidden := range slices.DeleteFunc(slices.Clone(options.Hidden), func(path string) bool { return path == "" }) {
		name(&s.server, realPath(hidden), "a file of the server", place{})
	}
	// The program and where its output goes change without any edit to a contest.
	for _, own := range []string{"/proc/self/exe", "/proc/self/fd/1", "/proc/self/fd/2"} {
		if info, err := os.Stat(own); err == nil {
			s.server.files[idOf(info)] = true
		}
	}
	for _, d := range drafts {
		of := " of " + strconv.Quote(d.ID)
		name(&s.judging, d.source.InstancesDir, "the instances"+of, d.at.key("instances"))
		name(&s.judging, d.source.FinalInstancesDir, "the final instances"+of, d.at.key("finalInstances"))
		name(&s.judging, d.source.CheckScript, "the checker"+of, d.at.key("checkScript"))
		for i, baseline := range d.source.Baselines {
			name(&s.judging, baseline, "a baseline"+of, d.at.key("baselines").index(i).key("file"))
		}
		for _, entry := range d.entries {
			if entry.edit == cleanText {
				s.judging.files[idOf(entry.info)] = true
			}
		}
		if d.source.CheckScript != "" {
			s.checkerDirs = append(s.checkerDirs, filepath.Dir(d.source.CheckScript))
			for _, path := range sourcesOf(d.source.CheckScript) {
				s.judging.add(path)
			}
		}
		if d.source.WorkFolder != "" && d.UploadFilename != "" && len(d.Languages) == 0 && d.contest.Kit.Submission == contest.FileSubmission {
			s.leftovers = append(s.leftovers, filepath.Join(d.source.WorkFolder, d.UploadFilename))
		}
	}
	return s
}

// sourcesOf returns where a program's source would lie beside it.
func sourcesOf(program string) []string {
	var paths []string
	for extension := range strings.FieldsSeq(".awk .c .cc .cpp .go .h .hs .java .js .kt .pl .py .rb .rs") {
		paths = append(paths, realPath(stem(program)+extension))
	}
	return paths
}

var (
	// serverFile matches what this server or the Kotlin one keeps beside its configuration.
	serverFile = regexp.MustCompile(`^(nohup\.out|flavium|.*\.(mv|trace|lock|h2)\.db|` +
		`flavium([-_.].*)?\.(jar|pid|log(\..*)?|(db|sqlite3?)(-wal|-shm|-journal)?))$`)
	logFile = regexp.MustCompile(`\.log([.-][\d-]+)?(\.gz)?$`)
)

// ofServer reports whether something met in a folder belongs to a server, this one or another.
func (s *secrets) ofServer(item found, root string) bool {
	if s.server.holds(item) || item.link && hiddenByName(item.path, root) {
		return true
	}
	if item.info.IsDir() {
		return isDataDir(item.path)
	}
	return s.isLeftover(item.path) || serverFile.MatchString(filepath.Base(item.path)) || path.Dir(item.name) == "." && logFile.MatchString(item.name)
}

// isLeftover reports whether a file is an old upload or one of its Java classes.
func (s *secrets) isLeftover(file string) bool {
	return slices.ContainsFunc(s.leftovers, func(upload string) bool {
		isClass := file == stem(upload)+".class" || strings.HasPrefix(file, stem(upload)+"$")
		return file == upload || isClass
	})
}

// hiddenByName judges a link's target by the folders that it does not share with root.
func hiddenByName(target, root string) bool {
	for ; !within(root, target); target = filepath.Dir(target) {
		if source.IsClutter(filepath.Base(target)) || isDataDir(target) {
			return true
		}
	}
	return false
}

// ofJudging reports whether something met in a folder would give a contest away.
func (s *secrets) ofJudging(item found, root string) bool {
	return s.judging.holds(item) ||
		slices.ContainsFunc(s.checkerDirs, func(dir string) bool { return within(item.path, dir) && !within(root, dir) })
}
