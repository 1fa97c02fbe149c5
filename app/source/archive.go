package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"flavium/app/contest"
)

var errDamaged = errors.New("the archive is damaged")

func hasPrefix(content []byte, magic ...string) bool {
	for _, prefix := range magic {
		if bytes.HasPrefix(content, []byte(prefix)) {
			return true
		}
	}
	return false
}

func isZip(content []byte) bool  { return hasPrefix(content, "PK\x03\x04", "PK\x05\x06") }
func isGzip(content []byte) bool { return hasPrefix(content, "\x1f\x8b") }
func isTar(content []byte) bool {
	return len(content) > 257 && hasPrefix(content[257:], "ustar\x00", "ustar  \x00")
}

// isArchive also knows the formats that are not read, so that they are refused as what they are.
func isArchive(content []byte) bool {
	return isZip(content) || isGzip(content) || isTar(content) ||
		hasPrefix(content, "7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "BZh9")
}

func (t *tree) addArchive(content []byte) (err error) {
	switch {
	case isZip(content):
		err = t.addZip(content)
	case isTar(content):
		err = t.addTar(bytes.NewReader(content))
	case isGzip(content):
		var plain io.Reader
		if plain, err = gzip.NewReader(bytes.NewReader(content)); err == nil {
			err = t.addTar(plain)
		}
	default:
		err = zip.ErrAlgorithm
	}
	switch _, refused := errors.AsType[*contest.Refusal](err); {
	case err == nil || refused:
		return err
	case errors.Is(err, zip.ErrAlgorithm):
		return contest.Invalid.Refuse("project_unreadable", "This archive has a password, or a format that the arena does not read. Make a plain ZIP or .tar.gz, and upload that.")
	default:
		return contest.Invalid.Refuse("project_unreadable", "This archive is damaged or incomplete. Pack your project again, and upload that.")
	}
}

func (t *tree) addZip(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // add names the path
		return err
	}
	for _, file := range archive.File {
		const encrypted = 1
		if file.Flags&encrypted != 0 {
			return zip.ErrAlgorithm
		}
		name, mode := file.Name, file.Mode()
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's own; every byte has a character
		}
		if strings.HasSuffix(name, `\`) { // a folder, from PowerShell
			mode |= fs.ModeDir
		}
		if err := t.add(name, mode, int64(min(file.UncompressedSize64, math.MaxInt64)), file.Open); err != nil {
			return err
		}
	}
	return nil
}

// addTar must read through clutter too, so it bounds the whole stream.
func (t *tree) addTar(plain io.Reader) error {
	stream := &io.LimitedReader{R: plain, N: 2 * int64(t.limit)}
	archive := tar.NewReader(stream)
	for name := ""; ; {
		header, err := archive.Next()
		if header != nil {
			name, err = header.Name, t.addTarEntry(header, archive)
		} else if err == io.EOF { //nolint:errorlint // as the reader documents it
			_, err = io.Copy(io.Discard, stream) // gzip's checksum comes last
			if stream.N > 0 {
				return err
			}
		}
		if stream.N <= 0 {
			return t.tooLarge(name)
		}
		if err != nil {
			return err
		}
	}
}

func (t *tree) addTarEntry(header *tar.Header, content io.Reader) error {
	mode := header.FileInfo().Mode()
	switch header.Typeflag {
	case tar.TypeXGlobalHeader: // git archive's note of the commit
		return nil
	case tar.TypeLink:
		mode |= fs.ModeSymlink
	}
	return t.add(header.Name, mode, header.Size, func() (io.ReadCloser, error) { return io.NopCloser(content), nil })
}

// Pack returns files as a ZIP that has no dates and no owners.
func Pack(files []File) []byte {
	var packed bytes.Buffer // takes every write
	archive := zip.NewWriter(&packed)
	for _, file := range files {
		const newYear1980 = 1<<5 | 1
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate, ModifiedDate: newYear1980} //nolint:staticcheck // Modified would add a field to each file
		if header.SetMode(0o644); file.Executable {
			header.SetMode(0o755)
		}
		entry, _ := archive.CreateHeader(header)
		_, _ = entry.Write(file.Content)
	}
	_ = archive.Close()
	return packed.Bytes()
}

// Unpack returns the files of a project as [Read] made it.
func Unpack(project []byte) ([]File, error) {
	tree := newTree(0)
	tree.limit = math.MaxInt64 // it kept the limit that applied when it came
	if err := tree.addZip(project); err != nil {
		return nil, errors.New("the upload is not a project; it may be from before the contest took those")
	}
	return tree.files, nil
}
