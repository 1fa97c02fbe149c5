package contest

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// sourceSuffixes mark an uploadFilename as text. Any other name may hold anything, such as a jar.
var sourceSuffixes = strings.Fields(`.c .cc .cpp .cxx .h .hpp .cs .go .java .kt .scala .groovy .py .rb .pl .lua .php
	.js .ts .rs .zig .swift .hs .ml .lisp .scm .rkt .clj .erl .ex .jl .r .m .d .nim .pas .f90 .s .asm .sh .bash .awk
	.sql .lp .smt2 .mzn .cnf .txt .csv .tsv .json .yaml .xml .md .tex`)

// IsTextName reports whether a file of that name must be text.
func IsTextName(name string) bool {
	return slices.Contains(sourceSuffixes, strings.ToLower(path.Ext(name)))
}

// CheckFile refuses content that cannot be the file with that name.
func CheckFile(name string, content []byte) error {
	text := bytes.TrimSpace(bytes.TrimPrefix(content, []byte(BOM)))
	if len(text) == 0 {
		return Invalid.Refuse("upload_empty", "Your file is empty. Save it in your editor, then upload it again.")
	}
	if !IsTextName(name) {
		return nil
	}
	starts := func(magic ...string) bool {
		return slices.ContainsFunc(magic, func(m string) bool { return bytes.HasPrefix(content, []byte(m)) })
	}
	const code = "upload_not_source"
	switch {
	case starts("\xca\xfe\xba\xbe"):
		return Invalid.Refuse(code, "This is a compiled Java class. Upload the source file, %s.", name)
	case starts("PK\x03\x04") && (bytes.Contains(content, []byte("[Content_Types].xml")) || bytes.Contains(content, []byte("mimetypeapplication/vnd.oasis"))):
		return Invalid.Refuse(code, "This is a spreadsheet or another office document. Save it as CSV or plain text, and upload that as %s.", name)
	case starts("PK\x03\x04", "\x1f\x8b", "7z\xbc\xaf", "Rar!\x1a"):
		return Invalid.Refuse(code, "This is a ZIP or another archive. Unpack it and upload the source file, %s.", name)
	case starts("%PDF-", `{\rtf`):
		return Invalid.Refuse(code, "This is a PDF or RTF document. Upload the plain source file, %s.", name)
	case IsUTF16(content):
		return Invalid.Refuse(code, "Your file is saved as UTF-16, which compilers cannot read. Save it as UTF-8 and upload it again.")
	case !strings.EqualFold(path.Ext(name), ".json") && isNotebook(text):
		return Invalid.Refuse(code, "This is a Jupyter notebook. Export its code as a script, from the File menu or with “jupyter nbconvert --to script”, and upload that as %s.", name)
	case bytes.IndexByte(content, 0) >= 0:
		return Invalid.Refuse(code, "This is a binary file, not text. Upload the source file, %s.", name)
	}
	return nil
}

func isNotebook(text []byte) bool {
	var notebook struct {
		Format int `json:"nbformat"`
	}
	return json.Unmarshal(text, &notebook) == nil && notebook.Format > 0
}

// TooLargeUpload refuses a file over the limit.
func TooLargeUpload(limit Bytes) *Refusal {
	return TooLarge.Refuse("upload_too_large",
		"Your file is larger than the limit of %s. Upload the source alone, without test data.", limit.String())
}

// DiskFull refuses an upload that there is no room for.
func DiskFull() *Refusal {
	return NoRoom.Refuse("disk_full", "The arena's disk is full, so your upload was not stored. Tell the staff, and try again in a few minutes.")
}
