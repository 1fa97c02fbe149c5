package config

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flavium/app/contest"
	"flavium/app/source"
	"flavium/runner/languages"
)

func (d *draft) findBaselines() {
	seen := map[string]bool{}
	for i, baseline := range d.Baselines {
		at, name := d.at.key("baselines").index(i), strings.TrimSpace(baseline.Name)
		switch {
		case name == "":
			at.key("name").fault(`this baseline has no name; add "name:" with what the leaderboard should call it`)
		case seen[strings.ToLower(name)]:
			at.key("name").fault("there is already a baseline named %q; give each a name of its own", name)
		}
		seen[strings.ToLower(name)] = true
		path, upload := d.readUpload(at.key("file"), baseline.File, baseline.Language)
		d.source.Baselines = append(d.source.Baselines, path)
		d.contest.Baselines = append(d.contest.Baselines, contest.Baseline{
			Name: name, Language: upload.Language, Upload: upload.Content, Score: baseline.Score.expected(at.key("score")),
		})
	}
}

// findStarters gives each language the starter that it names, or the contest's if that is in it, or else its built-in one.
func (d *draft) findStarters() {
	kit, starters := d.contest.Kit, map[string][]byte{}
	read := func(at place, written, language string) {
		if written != "" {
			path, starter := d.readUpload(at, written, language)
			d.source.Starters, starters[starter.Language] = append(d.source.Starters, path), starter.Content
		}
	}
	read(d.at.key("starter"), d.Starter, "")
	for i, language := range kit.NamedLanguages() {
		read(d.at.key("languages").index(i).key("starter"), d.Languages[i].Starter, language.Name)
	}
	// A whole program is no start where it must fit the staff's files, or the project's rules.
	generic := kit.Submission == contest.FileSubmission && !isFolder(d.source.WorkFolder)
	for _, language := range kit.Languages {
		content := starters[language.Name]
		if builtin, isBuiltin := languages.Named(language.Setup.Toolchain); content == nil && isBuiltin && generic {
			content = builtin.Starter()
		}
		if content != nil {
			d.contest.Starters = append(d.contest.Starters, contest.Source{Language: language.Name, Content: content})
		}
	}
}

// readUpload reads a file or, for a project, a folder that a student could also upload.
func (d *draft) readUpload(at place, written, language string) (string, contest.Source) {
	kit, find := d.contest.Kit, d.findFile
	if kit.Submission == contest.ProjectSubmission {
		find = d.find
	}
	path, info := find(at, written)
	if info == nil {
		return "", contest.Source{}
	}
	if size := contest.Bytes(info.Size()); size > kit.Limits.Upload {
		at.fault("%s %q is %s, and an upload may be %s; raise limits.upload", at.name(), written, size, kit.Limits.Upload)
		return path, contest.Source{}
	}
	var err error
	file := source.File{Name: filepath.Base(written)}
	if info.IsDir() {
		file, err = source.PackFolder(path, kit.Limits.Upload, nil)
	} else {
		file.Content, err = os.ReadFile(path)
	}
	upload := contest.Source{Content: file.Content}
	sound := !slices.ContainsFunc(kit.NamedLanguages(), func(l contest.Language) bool { return len(l.Extensions) == 0 })
	if err == nil && sound && (kit.NamedLanguages() != nil || kit.Submission != contest.FileSubmission) {
		upload, err = source.Read(kit, []source.File{file}, language)
	}
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
		at.fault("%s %q would be refused as an upload; a student would read: %v", at.name(), written, refusal)
	} else if err != nil {
		at.unreadable(path, err)
	}
	return path, upload
}
