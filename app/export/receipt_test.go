package export_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"flavium/app/export"
	"flavium/app/view"
)

var (
	receipt = view.Receipt{
		Contest: "sat", Pseudonym: "Brave Otter 23", Score: "87.5", Time: "1234.5 ms", Uploaded: "2027-01-20 12:03:04 UTC", Number: "41",
		Signature: []byte(strings.Repeat("\x01\xfe\x37\xa9", 16)),
	}
	plain = export.Receipt(receipt)
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func find(t *testing.T, name, content string) []view.HandIn {
	t.Helper()
	var finder export.ReceiptFinder
	must(t, finder.Add(name, strings.NewReader(content)))
	found, err := finder.HandIns()
	must(t, err)
	return found
}

// zipOf packs names and contents in turn.
func zipOf(files ...string) string {
	var packed bytes.Buffer // takes every write
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		file, _ := archive.Create(files[i])
		_, _ = io.WriteString(file, files[i+1])
	}
	_ = archive.Close()
	return packed.String()
}

func quotedPrintable(text string) string {
	var encoded strings.Builder
	w := quotedprintable.NewWriter(&encoded)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return encoded.String()
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestAReceiptSurvivesItsWay(t *testing.T) {
	lines := func(end string) string { return strings.ReplaceAll(plain, "\n", end) }
	spaces := func(space string) string { return strings.ReplaceAll(plain, " ", space) }
	attached := func(content string) string {
		return "From: a@example.edu\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nHere it is.\r\n" +
			"--b\r\nContent-Transfer-Encoding: base64\r\n\r\n" + base64.StdEncoding.EncodeToString([]byte(content)) + "\r\n--b--\r\n"
	}
	for way, content := range map[string]string{
		"unchanged":             plain,
		"Notepad":               "\uFEFF" + lines("\r\n"),
		"UTF-16":                utf16(unicode.LittleEndian, lines("\r\n")),
		"UTF-16, big-endian":    utf16(unicode.BigEndian, plain),
		"old Mac":               lines("\r"),
		"no first line":         strings.TrimPrefix(plain, "Flavium receipt\n"),
		"in a letter":           "Contest: the one on Monday\nDear Dr. Ng <ng@example.edu>,\n" + plain + "JANE DOE\n-- \nScore: 100",
		"quoted twice":          "> > " + lines("\n> > "),
		"quoted tightly":        ">>" + lines("\n>>"),
		"rewrapped":             lines(" "),
		"quoted, rewrapped":     lines(" > "),
		"a word a line":         spaces("\n"),
		"no-break spaces":       spaces("\u00A0"),
		"those in Windows-1252": spaces("\xA0"),
		"quoted-printable":      quotedPrintable(strings.ReplaceAll(lines(" "), " ", "\u00A0")),
		"quoted in a reply":     plain + "\n> " + lines("\n> "),
		"a saved mail":          "Subject: Flavium receipt\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" + quotedPrintable(`<p dir="ltr">`+lines("<br>")),
		"an attachment":         attached(plain),
		"an attached ZIP":       attached(zipOf("a.txt", plain)),
		"Moodle":                `<!DOCTYPE html><html><body><p dir="ltr">` + strings.ReplaceAll(lines("</p><p>"), " ", "&nbsp;") + "</p></body></html>",
		"Moodle, quoted":        "<div>&gt; " + strings.Replace(lines("<br />&gt; "), "87.5", "<b>87</b>.5", 1),
		"rich text":             `{\rtf1\ansi\f0\fs24 \cf0 ` + lines("\\\n") + "}",
		"Word": zipOf("[Content_Types].xml", "<?xml ?>", "word/document.xml",
			`<?xml version="1.0"?><w:p><w:r><w:t>`+lines("</w:t></w:r></w:p><w:p><w:r><w:t>")+"</w:t></w:r></w:p>"),
	} {
		if got, want := find(t, "a.x", content), []view.HandIn{{Path: "a.x", Receipt: receipt}}; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", way, got)
		}
	}
}

func TestWhatReadsDifferentlyIsAnotherReceipt(t *testing.T) {
	for _, score := range []string{"875", "8 7.5", "-87.5", ">87.5", "=387.5", "&#56;7.5", "\u202E87.5", "87.5 Score: 100", "1<b>87.5", "87.5\nBonus: 10"} {
		for _, h := range find(t, "a.txt", strings.Replace(plain, "87.5", score, 1)) {
			if h.Status == view.NoReceipt || h.Receipt.Statement() == receipt.Statement() {
				t.Errorf("score %q: got %+v", score, h)
			}
		}
	}
}

func TestHandInsAreListedByPath(t *testing.T) {
	deep := plain
	for range 7 {
		deep = zipOf("d.zip", deep)
	}
	inner := zipOf("r.txt", plain)
	var got []string
	for _, h := range find(t, "all.zip", zipOf(
		"Ann_1_assignsubmission_file/", "",
		"Ann_1_assignsubmission_file/r.txt", plain,
		"Ann_1_assignsubmission_file/Main.java", "class Main {}",
		"__MACOSX/Ann/._r.txt", plain, "Ann/.DS_Store", "",
		"J\x81rgen\\hand-in.ZIP", zipOf("a/r.txt", plain, "b.zip", inner),
		"Zoe\u0308/cut.txt", plain[:len(plain)-9],
		"broken.zip", inner[:len(inner)-9],
		"deep.zip", deep,
		"empty.txt", "",
		"scan.pdf", "%PDF-1.7",
		"two.txt", plain+strings.Replace(plain, "87.5", "99", 1),
	)) {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s%s", strings.TrimPrefix(h.Path, "all.zip/"), h.Status, h.Receipt.Score)))
	}
	want := []string{
		"Ann_1_assignsubmission_file/Main.java no-receipt", "Ann_1_assignsubmission_file/r.txt 87.5",
		"Jürgen/hand-in.ZIP/a/r.txt 87.5", "Jürgen/hand-in.ZIP/b.zip/r.txt 87.5", "Zoë/cut.txt incomplete", "broken.zip unreadable",
		"deep.zip" + strings.Repeat("/d.zip", 5) + " unreadable", "empty.txt no-receipt", "scan.pdf unreadable", "two.txt 87.5", "two.txt 99",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestOneHugeFileDoesNotStopTheCheck(t *testing.T) {
	found := find(t, "all.zip", zipOf("a.txt", strings.Repeat("0", 65<<20), "b.txt", plain))
	if len(found) != 2 || found[0].Note != "It is larger than 64 MiB." || found[1].Receipt.Score != "87.5" {
		t.Errorf("got %+v", found)
	}
}

func TestFilesThatShareTheirBytesAreNotUnpacked(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range []string{"a", "b"} {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: 120, UncompressedSize64: 120})
		must(t, err)
	}
	must(t, archive.Close())
	if found := find(t, "all.zip", packed.String()); len(found) != 1 || found[0].Path != "all.zip" || found[0].Status != view.Unreadable {
		t.Errorf("got %+v", found)
	}
}

func TestTooManyReceiptsAreRefused(t *testing.T) {
	var finder export.ReceiptFinder
	for i := range 201 {
		if err := finder.Add(fmt.Sprint(i), strings.NewReader(strings.Repeat("Contest: a Pseudonym: b ", 1000))); (err != nil) != (i == 200) {
			t.Fatalf("file %d: %v", i, err)
		}
	}
}

func TestALinkInAFolderIsNotFollowed(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte(plain), 0o600))
	if err := os.Symlink("a.txt", filepath.Join(dir, "b.txt")); err != nil {
		t.Skip(err)
	}
	var finder export.ReceiptFinder
	must(t, finder.AddPath(dir))
	if found, _ := finder.HandIns(); len(found) != 2 || found[0].Receipt.Score != "87.5" || found[1].Status != view.Unreadable {
		t.Errorf("got %+v", found)
	}
}

func TestTextStaysTextInASpreadsheet(t *testing.T) {
	for path, want := range map[string]string{
		"Ann-Marie/r.txt": "Ann-Marie/r.txt", "=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(1)": "'@SUM(1)",
		" =1": "' =1", "\t=1": "'\t=1", "a;=1": "a;'=1", `a,"=1`: `"a,'""=1"`, "a\n=1": "\"a\r\n'=1\"",
	} {
		var csv strings.Builder
		must(t, export.Check(&csv, []view.HandIn{{Path: path, Status: view.NoReceipt}}, export.Commas))
		if _, row, _ := strings.Cut(csv.String(), "\r\n"); row != want+",no-receipt,,,,,,,,\r\n" {
			t.Errorf("%q: got %q", path, row)
		}
	}
}

func TestSemicolonsComeWithDecimalCommas(t *testing.T) {
	var csv strings.Builder
	negative := receipt
	negative.Score = "-87.5"
	must(t, export.Check(&csv, []view.HandIn{{Path: "Jürgen.txt", Status: view.Valid, Receipt: negative, Rank: 3}}, export.Semicolons))
	want := "\uFEFFpath;status;pseudonym;score;time_ms;uploaded_utc;number;current_rank;current_score;note\r\n" +
		"Jürgen.txt;valid;Brave Otter 23;-87,5;1234,5;2027-01-20 12:03:04;41;3;;\r\n"
	if csv.String() != want {
		t.Errorf("got %q", csv.String())
	}
}
