package contest

import (
	"slices"
)

// SubmissionKind says what a contest's uploads are.
type SubmissionKind string

// The kinds.
const (
	FileSubmission    SubmissionKind = "file"
	ProjectSubmission SubmissionKind = "project" // a tree of files, kept as a ZIP
	AnswerSubmission  SubmissionKind = "answer"  // it is judged, not run
)

// Language is how an upload is named, built and started.
type Language struct {
	// Name is empty for the only language of a contest that lists none.
	Name       string
	Title      string
	Extensions []string // in lower case, with the dot
	Version    string   // of a built-in language, on the server
	Commands   []string // that build and start an upload, for students to read

	UploadFilename string
	ResetScript    string
	RunScript      string
	// OutOfMemory, on the stderr of a run that fails, makes its verdict [MemoryLimit].
	OutOfMemory string
	Setup       Setup
}

// Setup is what a folder of scripts needs on each machine before the first job.
type Setup struct {
	// Script, if there is one, runs once in a copy of its folder. The other scripts then start from that copy.
	Script string
	// Digest names the copy, which lies beside the kit. It covers all that the script is given.
	Digest    string
	Toolchain string   // the built-in language whose toolchain the scripts use, if any
	Env       []string // NAME=value
}

// Source is an upload as it is stored and run.
type Source struct {
	Language string
	Content  []byte
}

// Language returns the language of a stored upload, if the contest still has it. A contest's only
// language also takes the uploads from before it was given a name, or from before it lost it.
func (k *Kit) Language(name string) (Language, bool) {
	if len(k.Languages) == 1 && (name == "" || k.Languages[0].Name == "") {
		return k.Languages[0], true
	}
	if i := slices.IndexFunc(k.Languages, func(l Language) bool { return l.Name == name }); i >= 0 {
		return k.Languages[i], true
	}
	return Language{}, false
}

// LanguageTitle returns what pages call a stored upload's language.
func (k *Kit) LanguageTitle(name string) string {
	if language, found := k.Language(name); found && language.Name == name {
		return language.Title
	}
	return name
}

// NamedLanguages returns the languages that the contest lists.
func (k *Kit) NamedLanguages() []Language {
	if k.Languages[0].Name == "" {
		return nil
	}
	return k.Languages
}

// FileName returns the name under which a source is offered for download.
func (k *Kit) FileName(language string) string {
	switch l, found := k.Language(language); {
	case k.Submission == ProjectSubmission:
		return "project.zip"
	case found:
		return l.UploadFilename
	default:
		return "upload"
	}
}

// Timed reports whether results have a time. Those of answers are all zero, so the earlier upload wins a tie.
func (k *Kit) Timed() bool { return k.Submission != AnswerSubmission }

// Folders names all that a machine keeps for the kit, side by side: its own directory, and what each setup makes.
func (k *Kit) Folders() []string {
	folders := []string{k.Digest, k.CheckSetup.Digest}
	for _, language := range k.Languages {
		folders = append(folders, language.Setup.Digest)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}
