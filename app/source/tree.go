package source

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"strconv"

	"flavium/app/contest"
)

// MostFiles is how many files a project may have, without its clutter.
const MostFiles = 2000

// UnpackedLimit is how large a project may be unpacked, given the limit for its upload.
func UnpackedLimit(upload contest.Bytes) contest.Bytes { return 4 * max(upload, 16*contest.MiB) }

// tree collects the files of a project, and refuses the first that it cannot take.
type tree struct {
	files   []File
	isDir   map[string]bool // by path, of each file and folder so far
	limit   contest.Bytes
	content contest.Bytes
}

func newTree(uploadLimit contest.Bytes) *tree {
	return &tree{isDir: map[string]bool{}, limit: UnpackedLimit(uploadLimit)}
}

func (t *tree) addFiles(files []File) error {
	for _, file := range files {
		var mode fs.FileMode
		if file.Executable {
			mode = 0o755
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file.Content)), nil }
		if err := t.add(file.Name, mode, int64(len(file.Content)), open); err != nil {
			return err
		}
	}
	return nil
}

// add opens a file only if it belongs to the project and its stated size fits.
func (t *tree) add(sent string, mode fs.FileMode, size int64, open func() (io.ReadCloser, error)) error {
	name, err := cleanName(sent)
	switch {
	case err != nil || name == "" || mode.IsDir():
		return err
	case !mode.IsRegular():
		return contest.Invalid.Refuse("project_link", "“%s” is a link or a special file. Put a plain copy in its place, or leave it out.", shorten(name))
	case len(t.files) == MostFiles:
		return contest.TooLarge.Refuse("project_too_many_files",
			"Your project has more than %s files, from “%s” on. Leave out what is built or downloaded.", strconv.Itoa(MostFiles), shorten(name))
	case size < 0 || contest.Bytes(size) > t.limit-t.content:
		return t.tooLarge(name)
	case !t.claim(name):
		return contest.Invalid.Refuse("project_path", "Your project has “%s” twice. Keep one, or pack the folders into a ZIP.", shorten(name))
	}
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	content := make([]byte, size)
	if _, err = io.ReadFull(file, content); err == nil {
		_, err = io.CopyN(io.Discard, file, 1) // a ZIP's checksum is tested at the file's end
	}
	if err != io.EOF { //nolint:errorlint // anything but the plain end means that the size or the content is wrong
		return errDamaged
	}
	t.content += contest.Bytes(size)
	t.files = append(t.files, File{Name: name, Content: content, Executable: mode&0o111 != 0 || bytes.HasPrefix(content, []byte("#!"))})
	return nil
}

// claim reports whether a file's name is free, and none of its folders is a file.
func (t *tree) claim(name string) bool {
	if _, taken := t.isDir[name]; taken {
		return false
	}
	t.isDir[name] = false
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if isDir, known := t.isDir[folder]; known {
			return isDir
		}
		t.isDir[folder] = true
	}
	return true
}

func (t *tree) tooLarge(name string) error {
	return contest.TooLarge.Refuse("project_too_large",
		"Unpacked, your project passes the limit of %s at “%s”. Leave out test data and what is built.", t.limit.String(), shorten(name))
}
