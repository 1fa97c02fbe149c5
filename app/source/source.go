// Package source turns what a student sends into what is stored and run.
//
// It settles the language, brings text into one encoding, and turns any archive or
// choice of files into one plain ZIP. What cannot be a solution is refused at once,
// with a [contest.Refusal]. Nothing here touches the disk, except to read a folder.
package source

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"flavium/app/contest"
)

// File is a file as it was sent, or one of a project.
type File struct {
	Name       string // with "/" between folders
	Content    []byte
	Executable bool
}

// Read makes a source of the files of one upload. Language is the one that the sender named, or empty.
func Read(kit *contest.Kit, files []File, language string) (contest.Source, error) {
	var size contest.Bytes
	for _, file := range files {
		size += contest.Bytes(len(file.Content))
	}
	switch {
	case size > kit.Limits.Upload:
		return contest.Source{}, contest.TooLargeUpload(kit.Limits.Upload)
	case kit.Submission == contest.ProjectSubmission:
		return readProject(kit, files, language)
	case len(files) != 1:
		return contest.Source{}, contest.Invalid.Refuse("several_files", "More than one file came with the upload. Put your solution into one file and upload that.")
	default:
		return readFile(kit, files[0], language)
	}
}

func readFile(kit *contest.Kit, file File, named string) (contest.Source, error) {
	language, err := chooseLanguage(kit, named, languagesOf(kit, file.Name))
	if err != nil {
		// That it is an archive, say, tells more than that its extension is unknown.
		if notText := contest.CheckFile(kit.Languages[0].UploadFilename, plainText(file.Content)); named == "" && notText != nil {
			return contest.Source{}, notText
		}
		return contest.Source{}, err
	}
	// A contest with just scripts of its own gets the bytes as they came.
	if (language.Name != "" || kit.Submission == contest.AnswerSubmission) && contest.IsTextName(language.UploadFilename) {
		file.Content = plainText(file.Content)
	}
	return contest.Source{Language: language.Name, Content: file.Content}, contest.CheckFile(language.UploadFilename, file.Content)
}

// languagesOf returns the contest's languages that have the extension of one of the names.
func languagesOf(kit *contest.Kit, names ...string) []contest.Language {
	return slices.DeleteFunc(slices.Clone(kit.Languages), func(l contest.Language) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return isIn(l, name) })
	})
}

func isIn(language contest.Language, name string) bool {
	return slices.Contains(language.Extensions, strings.ToLower(path.Ext(name)))
}

// chooseLanguage takes the language that was named, or else the only one that fits.
func chooseLanguage(kit *contest.Kit, named string, fitting []contest.Language) (contest.Language, error) {
	named = strings.TrimSpace(named)
	i := slices.IndexFunc(kit.Languages, func(l contest.Language) bool {
		return strings.EqualFold(l.Name, named) || strings.EqualFold(l.Title, named)
	})
	switch {
	case kit.NamedLanguages() == nil || named == "" && len(kit.Languages) == 1:
		return kit.Languages[0], nil
	case named != "" && i >= 0:
		return kit.Languages[i], nil
	case named != "":
		return contest.Language{}, contest.Invalid.Refuse("unknown_language", "This contest does not take the language “%s”. Choose one of: %s.",
			shorten(named), describe(kit.Languages))
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) == 0:
		return contest.Language{}, contest.Invalid.Refuse("unknown_language",
			"No file name ends as those of this contest's languages do: %s. Rename your file, or choose its language.", describe(kit.Languages))
	default:
		return contest.Language{}, contest.Invalid.Refuse("ambiguous_language",
			"Your upload could be in more than one language: %s. Choose its language.", describe(fitting))
	}
}

func describe(languages []contest.Language) string {
	var all []string
	for _, l := range languages {
		all = append(all, l.Name+" ("+l.Extensions[0]+")")
	}
	return strings.Join(all, ", ")
}

// shorten makes a sender's text fit into a message.
func shorten(text string) string {
	const most = 120
	if len(text) > most {
		text = text[:most] + "…"
	}
	return strings.ToValidUTF8(strings.Join(strings.Fields(text), " "), "")
}

// declaredEncoding matches a source that names a legacy encoding in its first two lines, by which its interpreter will read it.
var declaredEncoding = regexp.MustCompile(`\A(.*\n)?[ \t]*#.*coding[:=][ \t]*[^uU\s]`)

// plainText returns text as UTF-8 with LF and no byte order mark. What is not UTF-8 is
// taken for Windows-1252. A file with a zero byte is no text, and stays as it is.
func plainText(content []byte) []byte {
	text := bytes.TrimPrefix(content, []byte(contest.BOM))
	switch {
	case contest.IsUTF16(content):
		text = []byte(contest.DecodeText(content))
	case bytes.IndexByte(content, 0) >= 0:
		return content
	case !utf8.Valid(text) && !declaredEncoding.Match(text):
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // every byte has a character
	}
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}
