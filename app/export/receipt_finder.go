package export

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"flavium/app/contest"
	"flavium/app/view"
)

// The limits of one check.
const (
	// MaxHandIns bounds one request with hand-ins, and any one file that the command is given.
	MaxHandIns = 256 * contest.MiB

	maxMember         = 64 * contest.MiB // one file in a ZIP, unpacked
	maxUnpacked       = contest.GiB
	maxFiles          = 200_000 // and as many receipts
	maxDepth          = 5       // of ZIPs and mails within each other
	maxReceiptsInFile = 1000
	maxPath           = 1000
)

// ReceiptFinder gathers the receipts in what students have handed in. It works in memory alone.
type ReceiptFinder struct {
	handIns  []view.HandIn
	files    int
	unpacked contest.Bytes
}

// HandIns returns what was found, by path. A receipt that could be read has no status yet: its signature is still to be checked.
func (f *ReceiptFinder) HandIns() ([]view.HandIn, error) {
	if len(f.handIns) == 0 {
		return nil, contest.Invalid.RefuseInEnglish("no_file", "There are no files to check. Choose the ZIP, folder or files with the students' receipts.")
	}
	slices.SortStableFunc(f.handIns, func(a, b view.HandIn) int { return cmp.Compare(a.Path, b.Path) })
	return f.handIns, nil
}

// Add reads one file, which may be a ZIP or a mail. A file that cannot be read is noted, and is no error.
func (f *ReceiptFinder) Add(name string, file io.Reader) error {
	found, err := f.read(cleanPath(name), file, MaxHandIns, 0)
	f.handIns = append(f.handIns, found...)
	return err
}

// AddPath reads a file, or all files beneath a folder.
func (f *ReceiptFinder) AddPath(root string) error {
	if info, err := os.Stat(root); err != nil {
		return err
	} else if !info.IsDir() {
		return f.addFile(root)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		name = filepath.Join(root, name)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			// A student's link could lead to another's receipt, or to a device that never ends.
			f.handIns = append(f.handIns, unreadable(cleanPath(name), "It is a link or a device, not a file.")...)
			return nil
		default:
			return f.addFile(name)
		}
	})
}

func (f *ReceiptFinder) addFile(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return f.Add(name, file)
}

// cleanPath reads a name as Windows and macOS put it into a ZIP.
func cleanPath(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte is a character
	}
	return norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
}

func isClutter(name string) bool {
	base := path.Base(name)
	return strings.Contains("/"+name, "/__MACOSX/") || strings.HasPrefix(base, "._") ||
		slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, base)
}

func unreadable(name, note string) []view.HandIn {
	return []view.HandIn{{Path: name, Status: view.Unreadable, Note: note}}
}

// spend counts work against the limits of the whole check.
func (f *ReceiptFinder) spend(name string, files, size int) error {
	f.files, f.unpacked = f.files+files, f.unpacked+contest.Bytes(size)
	if f.files > maxFiles || f.unpacked > maxUnpacked {
		return contest.TooLarge.RefuseInEnglish("too_many_receipts", fmt.Sprintf(
			"One check takes up to %d files and %s unpacked, and that was used up at %s. Take out what holds no receipts, and try again.",
			maxFiles, maxUnpacked, name))
	}
	return nil
}

func (f *ReceiptFinder) read(name string, file io.Reader, limit contest.Bytes, depth int) ([]view.HandIn, error) {
	if isClutter(name) {
		return nil, nil
	}
	if len(name) > maxPath {
		name = strings.ToValidUTF8(name[:maxPath], "") + "…"
	}
	content, failure := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	switch err := f.spend(name, 1, len(content)); {
	case err != nil:
		return nil, err
	case failure != nil:
		return unreadable(name, "It is damaged or cut short."), nil
	case len(content) > int(limit):
		return unreadable(name, fmt.Sprintf("It is larger than %s.", limit)), nil
	case depth > maxDepth:
		return unreadable(name, "It lies within too many archives."), nil
	}
	var found []view.HandIn
	var err error
	switch kind := http.DetectContentType(content); kind {
	case "application/zip":
		found, err = f.readZIP(name, content, depth)
		if strings.EqualFold(path.Ext(name), ".zip") || depth == 0 && path.Ext(name) == "" {
			if len(found) > 0 || err != nil {
				return found, err
			}
		}
	case "application/pdf", "image/png", "image/jpeg", "application/x-gzip", "application/x-rar-compressed":
		return unreadable(name, fmt.Sprintf("It is of type %s. Ask for the receipt as it was downloaded.", kind)), nil
	default:
		found, err = f.readText(name, content, depth)
	}
	return asOneFile(name, found), err
}

func (f *ReceiptFinder) readZIP(name string, content []byte, depth int) (found []view.HandIn, _ error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil || overlaps(archive, len(content)) {
		return unreadable(name, "This ZIP is damaged or cut short."), nil
	}
	for _, member := range archive.File {
		inner := name + "/" + cleanPath(member.Name)
		if strings.HasSuffix(inner, "/") {
			continue
		}
		const encrypted = 1
		file, err := member.Open()
		if err != nil || member.Flags&encrypted != 0 {
			if err := f.spend(name, 1, len(inner)); err != nil {
				return nil, err
			}
			found = append(found, unreadable(inner, "It has a password, or is packed in an unusual way. Unpack it first.")...)
			continue
		}
		more, err := f.read(inner, file, maxMember, depth+1)
		if _ = file.Close(); err != nil { // closing repeats what reading found
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// overlaps reports whether a ZIP's files share their bytes, which would make little input much work.
func overlaps(archive *zip.Reader, size int) bool {
	left := uint64(size)
	for _, member := range archive.File {
		if member.CompressedSize64 > left {
			return true
		}
		left -= member.CompressedSize64
	}
	return false
}

func (f *ReceiptFinder) readText(name string, content []byte, depth int) (found []view.HandIn, _ error) {
	parts := mailParts(content)
	if len(parts) == 0 {
		found = receiptsIn(words(content))
		if len(found) > maxReceiptsInFile {
			return unreadable(name, fmt.Sprintf("It holds more than %d receipts.", maxReceiptsInFile)), nil
		}
		return found, f.spend(name, max(len(found)-1, 0), 0)
	}
	for _, part := range parts {
		more, err := f.read(name, bytes.NewReader(part), maxMember, depth+1)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

// asOneFile sums up the parts of a text, mail or document. A receipt that it repeats, as a reply does, counts once.
func asOneFile(name string, parts []view.HandIn) (found []view.HandIn) {
	type copyOf struct{ statement, signature string }
	seen := map[copyOf]bool{}
	for _, h := range parts {
		if key := (copyOf{h.Receipt.Statement(), string(h.Receipt.Signature)}); (h.Status == "" || h.Status == view.Incomplete) && !seen[key] {
			h.Path, seen[key] = name, true
			found = append(found, h)
		}
	}
	if len(found) > 0 {
		return found
	}
	if i := slices.IndexFunc(parts, func(h view.HandIn) bool { return h.Status == view.Unreadable }); i >= 0 {
		return unreadable(name, parts[i].Note)
	}
	return []view.HandIn{{Path: name, Status: view.NoReceipt}}
}
