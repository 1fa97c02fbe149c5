package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"flavium/app/contest"
)

// findFiles finds what the contest names on the host.
func (d *draft) findFiles() {
	kit := d.contest.Kit
	if d.CheckScript != "" {
		d.findChecker()
	}
	if d.WorkFolder != "" {
		d.source.WorkFolder = realPath(d.path(d.WorkFolder))
		if _, err := os.Stat(d.source.WorkFolder); !errors.Is(err, fs.ErrNotExist) {
			d.source.WorkFolder = d.findFolder(d.at.key("workFolder"), d.WorkFolder)
		}
	}
	d.findStarters()
	for i, mount := range d.Mounts {
		path, _ := d.find(d.at.key("mounts").index(i), mount)
		d.source.Mounts = append(d.source.Mounts, path)
		kit.Mounts = append(kit.Mounts, d.path(mount))
	}
	d.findBaselines()
	d.findInstances()
}

func (d *draft) path(written string) string {
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(d.dir, written)
}

// find returns the real path of something that must exist, or reports it and returns none.
func (d *draft) find(at place, written string) (string, fs.FileInfo) {
	if written == "" {
		at.fault("%s is empty; write a path, relative to this file", at.name())
		return "", nil
	}
	path := d.path(written)
	info, err := os.Stat(path)
	switch {
	case err == nil:
		return realPath(path), info
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		at.fault("%s %q does not exist; %s", at.name(), written, remedyForMissing(at, written, path))
	default:
		at.unreadable(path, err)
	}
	return "", nil
}

func remedyForMissing(at place, written, path string) string {
	neighbours, _ := os.ReadDir(filepath.Dir(path)) // with no folder there is nothing to suggest
	var names []string
	for _, neighbour := range neighbours {
		names = append(names, neighbour.Name())
	}
	switch meant, isClose := nearest(filepath.Base(path), names); {
	case strings.Contains(written, `\`):
		return `separate folders with "/"`
	case strings.HasPrefix(written, "~"):
		return `write the home directory out in place of "~"`
	case !at.written():
		return "that is the default, so create " + path + " or set " + at.name()
	case isClose && meant != filepath.Base(path):
		return `did you mean "` + filepath.Join(filepath.Dir(filepath.Clean(written)), meant) + `"?`
	default:
		return "create " + path + " or correct the path, which is relative to this file"
	}
}

func (d *draft) findFile(at place, written string) (string, fs.FileInfo) {
	path, info := d.find(at, written)
	if info != nil && !info.Mode().IsRegular() {
		at.fault("%s %q is not a file; name the file itself", at.name(), written)
		return "", nil
	}
	return path, info
}

func (d *draft) findFolder(at place, written string) string {
	path, info := d.find(at, written)
	if info != nil && !info.IsDir() {
		at.fault("%s %q is not a folder; name the folder that holds the files", at.name(), written)
		return ""
	}
	return path
}

// findScript checks that a script can start, and adds it to a folder of the kit.
func (d *draft) findScript(at place, written, folder string) (path, name string) {
	key := at.name()
	path, info := d.findFile(at, written)
	if info == nil {
		return "", ""
	}
	head, err := readHead(path)
	if err != nil {
		at.unreadable(path, err)
		return "", ""
	}
	if info.Mode()&0o111 == 0 {
		at.fault("%s %q is not executable; run: chmod +x %s", key, written, path)
	}
	script := entry{name: folder + "/" + plainName(filepath.Base(path)), path: path, info: info, at: at}
	switch {
	case bytes.HasPrefix(head, []byte("\x7fELF")):
	case contest.HasBOM(head):
		at.fault(`%s %q starts with a byte order mark (BOM), which hides its #! line; save it as "UTF-8 without BOM"`, key, written)
	case hasCRLF(head):
		at.fault(`%s %q has Windows line ends (CRLF), with which it cannot run; save it with LF, or run: sed -i 's/\r$//' %s`, key, written, path)
	case bytes.HasPrefix(head, []byte("#!")):
	case key != "checkScript" && slices.Contains([]string{"", ".sh"}, filepath.Ext(path)) && !bytes.Contains(head, []byte{0}):
		script.edit = addShebang
	default:
		at.fault(`%s %q has no #! line and is not a Linux program; start it with a line such as "#!/usr/bin/env python3", or compile it`, key, written)
	}
	if i := slices.IndexFunc(d.entries, func(e entry) bool { return e.name == script.name }); i < 0 {
		d.entries = append(d.entries, script)
	} else if d.entries[i].path != path {
		at.fault("%s %q has the same file name as %s; rename one", key, written, d.entries[i].path)
	}
	if key != "checkScript" {
		d.scripts = append(d.scripts, script)
	}
	return path, script.name
}

// canStart reports whether a file is executable and has a #! line, or is a Linux program.
func canStart(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	head, _ := readHead(path) // what cannot be read is reported when it is copied
	return bytes.HasPrefix(head, []byte("\x7fELF")) || info.Mode()&0o111 != 0 && bytes.HasPrefix(head, []byte("#!")) && !hasCRLF(head)
}

func readHead(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 64<<10))
}

// hasCRLF looks only at text, since a script may carry an archive at its end.
func hasCRLF(head []byte) bool {
	if bytes.Contains(head, []byte{0}) {
		head = head[:bytes.IndexByte(head, '\n')+1]
	}
	return bytes.Contains(head, []byte("\r\n"))
}

// plainName keeps a script's own path free of what a careless shell would split or expand.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(`*?[\`, r) {
			return '_'
		}
		return r
	}, name)
}

// realPath makes a path absolute and resolves the links in as much of it as exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// within reports whether a path is a folder or lies beneath it. Nothing is within "".
func within(path, folder string) bool {
	return path != "" && folder != "" && (path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/"))
}

func overlap(a, b string) bool { return within(a, b) || within(b, a) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
