package source

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"flavium/app/contest"
)

// unpacking bounds how many projects are in memory at once.
var unpacking = make(chan struct{}, 2)

// readProject takes one archive, or any files that are not one.
func readProject(kit *contest.Kit, sent []File, named string) (contest.Source, error) {
	unpacking <- struct{}{}
	defer func() { <-unpacking }()
	tree := newTree(kit.Limits.Upload)
	var err error
	if len(sent) == 1 && isArchive(sent[0].Content) {
		err = tree.addArchive(sent[0].Content)
	} else {
		err = tree.addFiles(sent)
	}
	if err != nil {
		return contest.Source{}, err
	}
	if !slices.ContainsFunc(tree.files, func(file File) bool { return len(file.Content) > 0 }) {
		return contest.Source{}, contest.Invalid.Refuse("upload_empty", "Your project holds no file with anything in it. Pack the folder with your sources, and upload that.")
	}
	files, err := unwrap(tree.files, kit.Requires)
	if err != nil {
		return contest.Source{}, err
	}
	language, err := chooseLanguage(kit, named, languagesOfProject(kit, files))
	if err != nil {
		return contest.Source{}, err
	}
	for i, file := range files {
		if isIn(language, file.Name) {
			files[i].Content = plainText(file.Content)
		}
	}
	return contest.Source{Language: language.Name, Content: Pack(files)}, nil
}

// languagesOfProject lets a main file decide, so that a helper script in another language does no harm.
func languagesOfProject(kit *contest.Kit, files []File) []contest.Language {
	var all, mains []string
	for _, file := range files {
		all = append(all, file.Name)
		if stem, _, _ := strings.Cut(strings.ToLower(path.Base(file.Name)), "."); stem == "main" || stem == "solution" {
			mains = append(mains, file.Name)
		}
	}
	if fitting := languagesOf(kit, mains...); len(fitting) > 0 {
		return fitting
	}
	return languagesOf(kit, all...)
}

// unwrap removes the folder that holds everything, if there is one. Where the
// contest requires files, it removes as many such folders as bring those to the top.
func unwrap(files []File, requires []string) ([]File, error) {
	if len(requires) == 0 {
		files, _ = withoutTopFolder(files)
		return files, nil
	}
	lacking := missing(files, requires)
	for wrapped := true; len(lacking) > 0 && wrapped; {
		files, wrapped = withoutTopFolder(files)
		if now := missing(files, requires); len(now) < len(lacking) {
			lacking = now
		}
	}
	if len(lacking) > 0 {
		return nil, contest.Invalid.Refuse("project_incomplete",
			"Your project lacks %s. Add that to its top folder, spelt just so, and upload it again.", strings.Join(lacking, ", "))
	}
	return files, nil
}

func withoutTopFolder(files []File) (_ []File, had bool) {
	top, _, _ := strings.Cut(files[0].Name, "/")
	inner := slices.Clone(files)
	for i := range inner {
		if inner[i].Name, had = strings.CutPrefix(inner[i].Name, top+"/"); !had {
			return files, false
		}
	}
	return inner, true
}

// missing returns the required names that are neither a file nor a folder. A name may be a pattern.
func missing(files []File, requires []string) []string {
	return slices.DeleteFunc(slices.Clone(requires), func(required string) bool {
		return slices.ContainsFunc(files, func(file File) bool {
			for name := file.Name; name != "."; name = path.Dir(name) {
				if matches, _ := path.Match(required, name); matches { // loading has checked the pattern
					return true
				}
			}
			return false
		})
	})
}

// cleanName returns a file's place in a project, or "" for clutter.
func cleanName(sent string) (string, error) {
	const longestName, longestPath, deepest = 255, 1024, 32
	name := norm.NFC.String(strings.ReplaceAll(sent, `\`, "/")) // as Windows and macOS write names
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || part == "." })
	switch {
	case strings.HasPrefix(name, "/") || slices.Contains(parts, "..") || len(name) > 2 && name[1:3] == ":/":
		return "", contest.Invalid.Refuse("project_path", "The path “%s” leads out of your project. Pack the project's folder itself, and upload that.", shorten(sent))
	case len(parts) == 0 || slices.ContainsFunc(parts, isProjectClutter):
		return "", nil
	case len(name) > longestPath || len(parts) > deepest || strings.ContainsFunc(name, unicode.IsControl) || !fs.ValidPath(path.Join(parts...)) ||
		slices.ContainsFunc(parts, func(part string) bool { return len(part) > longestName }):
		return "", contest.Invalid.Refuse("project_path", "The path “%s” is too long, or has characters that a name cannot have. Rename the file.", shorten(sent))
	default:
		return path.Join(parts...), nil
	}
}

// IsClutter reports whether a name is a dot-file's, or one that editors, file
// managers and interpreters leave about.
func IsClutter(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ":zone.identifier") ||
		slices.Contains([]string{".bak", ".orig", ".swp"}, path.Ext(name)) ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "lost+found", "icon\r"}, name)
}

// isProjectClutter adds what is made for the student's own machine.
func isProjectClutter(name string) bool {
	return IsClutter(name) || name == "venv" || name == "node_modules" || path.Ext(name) == ".o"
}
