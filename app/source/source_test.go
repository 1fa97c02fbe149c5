package source_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"flavium/app/contest"
	"flavium/app/source"
)

func kit(kind contest.SubmissionKind, requires ...string) *contest.Kit {
	return &contest.Kit{Submission: kind, Requires: requires, Limits: contest.Limits{Upload: contest.MiB}, Languages: []contest.Language{
		{Name: "c", Title: "C", Extensions: []string{".c"}, UploadFilename: "solution.c"},
		{Name: "cpp", Title: "C++", Extensions: []string{".cpp", ".cc"}, UploadFilename: "solution.cpp"},
		{Name: "python", Title: "Python", Extensions: []string{".py"}, UploadFilename: "solution.py"},
	}}
}

// outcome is a refusal's code and message, or else what describe says.
func outcome(t *testing.T, err error, describe func() string) string {
	t.Helper()
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
		return refusal.Code + ": " + refusal.Error()
	}
	if err != nil {
		t.Fatal(err)
	}
	return describe()
}

func TestAFileGetsItsLanguageAndPlainText(t *testing.T) {
	for _, test := range []struct{ rule, name, language, content, want string }{
		{"the extension, in any case", "A.CC", "", "ä", "cpp ä"},
		{"the field goes first", "a.c", " C++ ", "x", "cpp x"},
		{"a byte order mark and CRLF", "a.c", "", "\uFEFFä\r\nb\r\n", "c ä\nb\n"},
		{"CR alone", "a.c", "", "a\rb", "c a\nb"},
		{"Windows-1252", "a.py", "", "# coding: utf-8\n\xe4\x80", "python # coding: utf-8\nä€"},
		{"an encoding that the file declares", "a.py", "", "#!/bin/x\n# -*- coding: koi8-r -*-\n\xe4", "python #!/bin/x\n# -*- coding: koi8-r -*-\n\xe4"},
		{"UTF-16", "a.c", "", "\xff\xfe\xe4\x00\r\x00\n\x00", "c ä\n"},
		{"no language's extension", "a.txt", "", "x", "unknown_language: No file name ends as those of this contest's languages do: c (.c), cpp (.cpp), python (.py)."},
		{"an archive", "a.zip", "", "PK\x03\x04\x00", "upload_not_source: This is a ZIP"},
		{"a program", "a.c", "", "\x7fELF\x00\xff", "upload_not_source: This is a binary"},
		{"too much", "a.c", "", strings.Repeat("x", 1<<20+1), "upload_too_large"},
	} {
		read, err := source.Read(kit(contest.FileSubmission), []source.File{{Name: test.name, Content: []byte(test.content)}}, test.language)
		got := outcome(t, err, func() string { return read.Language + " " + string(read.Content) })
		if got != test.want && (err == nil || !strings.HasPrefix(got, test.want)) {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}

func TestAContestWithJustScriptsGetsTheBytesAsTheyCame(t *testing.T) {
	classic := &contest.Kit{Submission: contest.FileSubmission, Limits: contest.Limits{Upload: contest.KiB}, Languages: []contest.Language{{UploadFilename: "A.java"}}}
	const sent = "\uFEFF\xe4\r\n"
	if read, err := source.Read(classic, []source.File{{Name: "a.py", Content: []byte(sent)}}, "python"); err != nil || string(read.Content) != sent || read.Language != "" {
		t.Errorf("got %q, %v", read, err)
	}
}

// The archives below hold "x" in each file. A name that ends in "@" is a link.
func zipOf(names ...string) []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range names {
		header := &zip.FileHeader{Name: strings.TrimSuffix(name, "@")}
		if header.Name != name {
			header.SetMode(fs.ModeSymlink)
		}
		file, _ := archive.CreateHeader(header)
		_, _ = io.WriteString(file, "x") // a folder refuses it
	}
	_ = archive.Close()
	return buffer.Bytes()
}

func tarOf(headers ...tar.Header) []byte {
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	for _, header := range headers {
		if header.Typeflag == 0 {
			header.Size = 1
		}
		_ = archive.WriteHeader(&header)
		_, _ = io.WriteString(archive, "x") // only a file takes it
	}
	_ = archive.Close()
	return buffer.Bytes()
}

func gzipped(parts ...io.Reader) []byte {
	var buffer bytes.Buffer
	packer := gzip.NewWriter(&buffer)
	_, _ = io.Copy(packer, io.MultiReader(parts...))
	_ = packer.Close()
	return buffer.Bytes()
}

func readProject(t *testing.T, k *contest.Kit, archive []byte) string {
	t.Helper()
	read, err := source.Read(k, []source.File{{Name: "sent", Content: archive}}, "")
	return outcome(t, err, func() string {
		files, err := source.Unpack(read.Content)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, file := range files {
			names = append(names, file.Name+map[bool]string{true: "*"}[file.Executable])
		}
		return read.Language + ": " + strings.Join(names, " ")
	})
}

var archives = func() []struct {
	rule    string
	archive []byte
	want    string
} {
	var many []string
	for i := range source.MostFiles + 1 {
		many = append(many, fmt.Sprintf("%d.c", i))
	}
	whole, locked := zipOf("a.c", "b.c"), zipOf("a.c")
	locked[bytes.Index(locked, []byte("PK\x01\x02"))+8] |= 1
	fromGitHub := gzipped(bytes.NewReader(tarOf(tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "abc"}},
		tar.Header{Name: "repo-main/", Typeflag: tar.TypeDir}, tar.Header{Name: "repo-main/.gitignore"}, tar.Header{Name: "repo-main/a.py", Mode: 0o775})))
	return []struct {
		rule    string
		archive []byte
		want    string
	}{
		{"no wrapping", zipOf("a.c", "lib/b.c"), "c: a.c lib/b.c"},
		{"only one folder goes", zipOf("sheet/src/a.c"), "c: src/a.c"},
		{"macOS", zipOf("sheet/", "sheet/.DS_Store", "sheet/Lo\u0308sung.c", "__MACOSX/sheet/._a.c"), "c: Lösung.c"},
		{"Windows", zipOf(`sheet\`, `sheet\lib\`, "sheet\\L\x94sung.c", `sheet\lib\b.c`, `sheet\Thumbs.db`), "c: Lösung.c lib/b.c"},
		{"GitHub", fromGitHub, "python: a.py*"},
		{"tar of the current folder", tarOf(tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: "./a.c"}, tar.Header{Name: "./._a.c"}, tar.Header{Name: "./a.o"}), "c: a.c"},
		{"a link in clutter", zipOf("a.py", "venv/bin/python@", ".git/x@"), "python: a.py"},
		{"the main file names the language", zipOf("plot.py", "src/Main.cpp", "lib.c"), "cpp: plot.py src/Main.cpp lib.c"},
		{"two languages", zipOf("a.py", "b.c"), "ambiguous_language: Your upload could be in more than one language: c (.c), python (.py)."},
		{"a path upwards", zipOf("a.c", "sheet/../../b.c"), "project_path: The path “sheet/../../b.c” leads out"},
		{"an absolute path", tarOf(tar.Header{Name: "/home/a.c"}), "project_path: The path “/home/a.c” leads out"},
		{"a drive", zipOf(`C:\a.c`), `project_path: The path “C:\a.c” leads out`},
		{"a line break", zipOf("a\n.c"), "project_path: The path “a .c” is too long, or has"},
		{"a link", zipOf("a.c", "b.c@"), "project_link: “b.c”"},
		{"a hard link", tarOf(tar.Header{Name: "b.c", Typeflag: tar.TypeLink, Linkname: "a.c"}), "project_link: “b.c”"},
		{"a device", tarOf(tar.Header{Name: "b.c", Typeflag: tar.TypeChar}), "project_link: “b.c”"},
		{"a file twice", zipOf("a.c", "./a.c"), "project_path: Your project has “a.c” twice"},
		{"a file as a folder", zipOf("a.c", "a.c/b/c.c"), "project_path: Your project has “a.c/b/c.c” twice"},
		{"too many files", zipOf(many...), "project_too_many_files: Your project has more than 2000 files, from “2000.c” on"},
		{"nothing but clutter", zipOf(".git/config"), "upload_empty"},
		{"cut short", whole[:len(whole)-30], "project_unreadable: This archive is damaged"},
		{"a changed byte", bytes.Replace(whole, []byte("a.cx"), []byte("a.cy"), 1), "project_unreadable: This archive is damaged"},
		{"a tar cut short", fromGitHub[:len(fromGitHub)-6], "project_unreadable: This archive is damaged"},
		{"a password", locked, "project_unreadable: This archive has a password"},
		{"7-Zip", []byte("7z\xbc\xaf\x27\x1c"), "project_unreadable: This archive has a password, or a format"},
	}
}()

func TestArchivesAsPeopleMakeThem(t *testing.T) {
	for _, test := range archives {
		got := readProject(t, kit(contest.ProjectSubmission), test.archive)
		if refused := strings.Contains(strings.Fields(test.want)[0], "_"); got != test.want && (!refused || !strings.HasPrefix(got, test.want)) {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}

func TestWhatAProjectRequiresDecidesWhatWrapsIt(t *testing.T) {
	for want, names := range map[string][]string{
		"c: Makefile src/a.c":                                        {"sheet/sheet/Makefile", "sheet/sheet/src/a.c"},
		"project_incomplete: Your project lacks Makefile. ":          {"sheet/makefile", "sheet/src/a.c"},
		"project_incomplete: Your project lacks Makefile, src/*.c. ": {"a.c"},
	} {
		if got := readProject(t, kit(contest.ProjectSubmission, "Makefile", "src/*.c"), zipOf(names...)); !strings.HasPrefix(got, want) {
			t.Errorf("%v: got %q, want %q", names, got, want)
		}
	}
	if got := readProject(t, kit(contest.ProjectSubmission, "src"), zipOf("src/a.c")); got != "c: src/a.c" {
		t.Errorf("a required folder alone: got %q", got)
	}
}

type zeros struct{}

func (zeros) Read(buffer []byte) (int, error) {
	clear(buffer)
	return len(buffer), nil
}

// bombs are each smaller than an upload may be, and unpack to far more than a project may.
func bombs() map[string][]byte {
	const size = 300 << 20
	all := map[string][]byte{}
	for _, name := range []string{"big.c", ".git/big"} {
		var head bytes.Buffer
		_ = tar.NewWriter(&head).WriteHeader(&tar.Header{Name: name, Size: size})
		all["a tar with "+name] = gzipped(&head, io.LimitReader(zeros{}, size))
	}
	var parts, liar bytes.Buffer
	archive := zip.NewWriter(&parts)
	for i := range 30 {
		file, _ := archive.Create(fmt.Sprintf("%d.c", i))
		_, _ = io.CopyN(file, zeros{}, size/30)
	}
	_ = archive.Close()
	first, _ := zip.NewReader(bytes.NewReader(parts.Bytes()), int64(parts.Len()))
	archive = zip.NewWriter(&liar)
	header := first.File[0].FileHeader
	header.UncompressedSize64 = 10
	file, _ := archive.CreateRaw(&header)
	packed, _ := first.File[0].OpenRaw()
	_, _ = io.Copy(file, packed)
	_ = archive.Close()
	all["a ZIP of many parts"], all["a ZIP that understates a size"] = parts.Bytes(), liar.Bytes()
	return all
}

func TestABombIsRefusedInBoundedMemory(t *testing.T) {
	all := bombs()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := readProject(t, kit(contest.ProjectSubmission), all[name])
		runtime.ReadMemStats(&after)
		if allocated := contest.Bytes(after.TotalAlloc - before.TotalAlloc); !strings.HasPrefix(got, "project_") || allocated > source.UnpackedLimit(contest.MiB)+contest.MiB {
			t.Errorf("%s: %s allocated, and %q", name, allocated, got)
		}
	}
}

func FuzzAnyArchiveIsRefusedOrBecomesAPlainTree(f *testing.F) {
	for _, test := range archives {
		if len(test.archive) < 8<<10 {
			f.Add(test.archive)
		}
	}
	f.Fuzz(func(t *testing.T, archive []byte) {
		read, err := source.Read(kit(contest.ProjectSubmission), []source.File{{Name: "a.c", Content: archive}}, "c")
		outcome(t, err, func() string {
			stored, err := zip.NewReader(bytes.NewReader(read.Content), int64(len(read.Content)))
			if err != nil {
				t.Fatal(err)
			}
			var names, unpacked []string
			for _, file := range stored.File {
				if names = append(names, file.Name); !fs.ValidPath(file.Name) || !file.Mode().IsRegular() || strings.ContainsAny(file.Name, "\\\n") {
					t.Errorf("it holds %q as %v", file.Name, file.Mode())
				}
			}
			files, err := source.Unpack(read.Content)
			for _, file := range files {
				unpacked = append(unpacked, file.Name)
			}
			if err != nil || !reflect.DeepEqual(unpacked, names) {
				t.Errorf("%q unpacks to %q: %v", names, unpacked, err)
			}
			return ""
		})
	})
}
