package config

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"flavium/app/contest"
	"flavium/app/source"
	"flavium/runner/languages"
)

// projectUploadLimit is the default for archives and answers, which are larger than a source file.
const projectUploadLimit = 16 * contest.MiB

var (
	languageName      = regexp.MustCompile(`^[a-z0-9][a-z0-9+#_-]{0,31}$`)
	languageExtension = regexp.MustCompile(`^\.[^./\s]+$`)
)

// scriptFolder is a folder of the host that a language's scripts see.
type scriptFolder struct {
	at     place
	origin string
	folder string // in the kit
}

// readLanguages settles what is uploaded, and how it is built and started.
func (d *draft) readLanguages() {
	kit := d.contest.Kit
	kit.Submission = oneOf(d.Submission, d.at.key("submission"), contest.FileSubmission, contest.ProjectSubmission, contest.AnswerSubmission)
	if kit.Submission != contest.FileSubmission && !d.at.key("limits").key("upload").written() {
		kit.Limits.Upload = projectUploadLimit
	}
	d.readRequires()
	switch {
	case kit.Submission == contest.AnswerSubmission:
		d.readAnswerLanguage()
	case len(d.Languages) == 0:
		d.readOnlyLanguage()
	default:
		d.refuseKeys("each language has its own; remove it, or move it into an entry of languages", "uploadFilename", "resetScript", "runScript")
		for i, written := range d.Languages {
			d.readLanguage(written, d.at.key("languages").index(i))
		}
	}
}

func (d *draft) refuseKeys(reason string, keys ...string) {
	for _, key := range keys {
		if at := d.at.key(key); at.written() {
			at.refuse("%s has no effect here, since %s", key, reason)
		}
	}
}

func (d *draft) readRequires() {
	if d.contest.Kit.Submission != contest.ProjectSubmission {
		d.refuseKeys(`an upload is one file; remove it, or add "submission: project"`, "requires")
	}
	for i, written := range d.Requires {
		name := path.Clean(written)
		if _, err := path.Match(name, ""); err != nil || !filepath.IsLocal(name) || slices.ContainsFunc(strings.Split(name, "/"), source.IsClutter) {
			d.at.key("requires").index(i).fault("no project can hold %q; write a path within it that is no dot-file, such as Makefile or src/*.c", written)
		}
		d.contest.Kit.Requires = append(d.contest.Kit.Requires, name)
	}
}

// readAnswerLanguage leaves nothing but the file's name.
func (d *draft) readAnswerLanguage() {
	d.refuseKeys(`an answer is not run; remove it, or remove "submission: answer"`, "languages", "resetScript", "runScript", "regexScore", "workFolder", "timing", "exitCodes")
	if d.CheckScript == "" && d.Instances == "" {
		d.at.key("submission").fault("nothing judges the answers; add a checkScript, or instances with answers to compare with")
	}
	language := contest.Language{UploadFilename: "answer.txt"}
	if at := d.at.key("uploadFilename"); at.written() {
		language.UploadFilename = checkFilename(at, d.UploadFilename)
	}
	d.WorkFolder, d.contest.Timing.Repeats, d.contest.Kit.Languages = "", 1, []contest.Language{language}
}

// readOnlyLanguage reads the keys with which a contest describes its one language itself.
func (d *draft) readOnlyLanguage() {
	language := contest.Language{UploadFilename: checkFilename(d.at.key("uploadFilename"), d.UploadFilename)}
	if d.contest.Kit.Submission == contest.ProjectSubmission {
		d.refuseKeys("a project's files keep their names; remove it, or name the file under requires", "uploadFilename")
	}
	d.source.ResetScript, language.ResetScript = d.findScript(d.at.key("resetScript"), d.ResetScript, "reset")
	d.source.RunScript, language.RunScript = d.findScript(d.at.key("runScript"), d.RunScript, "run")
	d.showFolderOf(d.at.key("resetScript"), d.source.ResetScript, "reset")
	d.contest.Kit.Languages = []contest.Language{language}
}

func (d *draft) showFolderOf(at place, script, folder string) {
	if script != "" {
		d.scriptFolders = append(d.scriptFolders, scriptFolder{at, filepath.Dir(script), folder})
		d.source.ScriptFolders[folder] = filepath.Dir(script)
	}
}

func checkFilename(at place, name string) string {
	if name == "" || name == "." || name == ".." || len(name) > 255 || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
		at.fault("uploadFilename %q is not a plain file name; write one without folders, such as Solver.java", name)
	}
	return name
}

// readLanguage reads an entry of languages. It is a built-in one unless it has scripts.
func (d *draft) readLanguage(written language, at place) {
	language := contest.Language{Name: strings.ToLower(written.Name), Title: written.Name}
	var flags []string
	switch builtin, isBuiltin := languages.Named(written.Name); {
	case written.ResetScript != "" || written.RunScript != "" || written.SetupScript != "":
		d.readOwnScripts(&language, written, at)
	case isBuiltin:
		language, flags = d.addBuiltin(builtin, at), builtin.Flags
	default:
		meant, _ := nearest(written.Name, languages.Names())
		at.fault("%q is no built-in language (%s); write %q, or give it extensions, a resetScript and a runScript",
			written.Name, strings.Join(languages.Names(), ", "), meant)
	}
	language.Title, language.OutOfMemory = cmp.Or(written.Title, language.Title), cmp.Or(written.OutOfMemory, language.OutOfMemory)
	language.UploadFilename = cmp.Or(written.UploadFilename, language.UploadFilename)
	if written.Extensions != nil {
		language.Extensions = nil
	}
	for i, extension := range written.Extensions {
		if extension = "." + strings.TrimLeft(strings.ToLower(extension), "*."); !languageExtension.MatchString(extension) {
			at.key("extensions").index(i).fault(`%q is no extension; write one such as ".hs"`, written.Extensions[i])
		}
		language.Extensions = append(language.Extensions, extension)
	}
	var ownFlags []string
	for _, flag := range written.Flags {
		ownFlags = append(ownFlags, strings.Fields(string(flag))...)
	}
	allFlags := strings.Join(slices.Concat(flags, ownFlags), " ")
	language.Setup.Env = []string{"FLAVIUM_FLAGS=" + allFlags}
	for i, command := range language.Commands {
		language.Commands[i] = strings.Join(strings.Fields(strings.ReplaceAll(command, "FLAGS", allFlags)), " ")
	}
	d.completeLanguage(&language, at)
	if language.Setup.Toolchain == "" || ownFlags != nil || written.UploadFilename != "" || written.OutOfMemory != "" {
		d.ownSettings = append(d.ownSettings, []string{language.Name, language.UploadFilename, language.ResetScript, language.RunScript,
			language.Setup.Script, strings.Join(ownFlags, " "), written.OutOfMemory})
	}
	d.contest.Kit.Languages = append(d.contest.Kit.Languages, language)
}

// completeLanguage takes the extension from the file's name or the name from the extension, and checks both.
func (d *draft) completeLanguage(language *contest.Language, at place) {
	if extension := path.Ext(language.UploadFilename); len(language.Extensions) == 0 && extension != "" {
		language.Extensions = []string{strings.ToLower(extension)}
	}
	switch builtin, _ := languages.Named(language.Setup.Toolchain); {
	case language.RunScript == "": // that has been reported
	case !languageName.MatchString(language.Name):
		at.fault(`a language cannot be named %q; use up to 32 letters a-z, digits, "+", "#", "-" and "_"`, language.Name)
	case slices.ContainsFunc(d.contest.Kit.Languages, func(other contest.Language) bool { return other.Name == language.Name }):
		at.fault("the language %q is listed twice; remove one", language.Name)
	case len(language.Extensions) == 0:
		at.fault(`the language %q has no extensions; add those of its files, as in "extensions: [.hs]"`, language.Name)
	case builtin.Name != "" && !slices.Contains(builtin.Extensions, path.Ext(language.UploadFilename)):
		at.key("uploadFilename").fault("%s does not build %q; end the name in %s", builtin.Title, language.UploadFilename, builtin.Extensions[0])
	default:
		language.UploadFilename = checkFilename(at.key("uploadFilename"), cmp.Or(language.UploadFilename, "solution"+language.Extensions[0]))
	}
}

func languageFolder(name string) string { return "languages/" + plainName(name) }

// readOwnScripts puts a language's scripts into one folder of the kit, with what lies beside its reset script.
func (d *draft) readOwnScripts(language *contest.Language, written language, at place) {
	folder := languageFolder(language.Name)
	if written.ResetScript == "" || written.RunScript == "" {
		at.fault("the language %q has scripts of its own, so it needs both resetScript and runScript; add the one that is missing", written.Name)
		return
	}
	var reset string
	reset, language.ResetScript = d.findScript(at.key("resetScript"), written.ResetScript, folder)
	_, language.RunScript = d.findScript(at.key("runScript"), written.RunScript, folder)
	if written.SetupScript != "" {
		_, language.Setup.Script = d.findScript(at.key("setupScript"), written.SetupScript, folder)
	}
	d.showFolderOf(at.key("resetScript"), reset, folder)
}

func (d *draft) addBuiltin(builtin languages.Language, at place) contest.Language {
	folder, files := languageFolder(builtin.Name), builtin.Files()
	d.addEmbedded(folder, files, at)
	language := contest.Language{
		Name: builtin.Name, Title: builtin.Title, Extensions: builtin.Extensions, Commands: slices.Clone(builtin.Commands),
		UploadFilename: builtin.UploadFilename, OutOfMemory: builtin.OutOfMemory,
		ResetScript: folder + "/" + languages.ResetScript, RunScript: folder + "/" + languages.RunScript,
		Setup: contest.Setup{Toolchain: builtin.Name},
	}
	if files[languages.SetupScript] != nil {
		language.Setup.Script = folder + "/" + languages.SetupScript
	}
	return language
}

// addEmbedded keeps our own files out of the revision, so that an upgrade marks no result as outdated.
func (d *draft) addEmbedded(folder string, files map[string][]byte, at place) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		d.entries = append(d.entries, entry{name: folder + "/" + name, embedded: files[name], aside: true, at: at})
	}
}

// findChecker takes a source in a built-in language, or else a program that can start as it is.
func (d *draft) findChecker() {
	kit, at := d.contest.Kit, d.at.key("checkScript")
	builtin, isSource := languages.OfFile(d.CheckScript)
	if !isSource || canStart(d.path(d.CheckScript)) {
		d.source.CheckScript, kit.CheckScript = d.findScript(at, d.CheckScript, "check")
		return
	}
	file, info := d.findFile(at, d.CheckScript)
	if info == nil {
		return
	}
	name := plainName(filepath.Base(file))
	d.entries = append(d.entries, entry{name: "check/" + name, path: file, info: info, edit: cleanText, at: at})
	d.addEmbedded("check", builtin.CheckerFiles(), at)
	d.source.CheckScript, kit.CheckScript = file, "check/"+languages.CheckerRunScript
	kit.CheckSetup = contest.Setup{
		Script: "check/" + languages.CheckerSetupScript, Toolchain: builtin.Name,
		Env: []string{"FLAVIUM_MAIN=" + name, "FLAVIUM_FLAGS=" + strings.Join(builtin.Flags, " ")},
	}
	d.ownSettings = append(d.ownSettings, []string{name})
}

// toolchains holds those that a load has found, by language.
type toolchains map[string]languages.Toolchain

// find stops the load if this machine lacks a toolchain that a contest needs, or showing it to jobs would give a secret away.
func (t toolchains) find(ctx context.Context, name string, at place, s *secrets) languages.Toolchain {
	builtin, isBuiltin := languages.Named(name)
	toolchain, known := t[name]
	if !isBuiltin || known {
		return toolchain
	}
	toolchain, err := builtin.Find(ctx)
	if err != nil {
		at.fault("%v", err)
		return toolchain
	}
	for _, secret := range s.named {
		if slices.ContainsFunc(toolchain.Mounts, func(mount string) bool { return overlap(mount, secret.path) }) {
			at.fault("jobs must see %s in %s, which would show them %s (%s); keep the two apart", builtin.Title, toolchain.Prefix, secret.what, secret.path)
		}
	}
	t[name] = toolchain
	return toolchain
}

func (d *draft) findToolchains(ctx context.Context, found toolchains, s *secrets) {
	kit := d.contest.Kit
	for i, language := range kit.Languages {
		kit.Languages[i].Version = found.find(ctx, language.Setup.Toolchain, d.at.key("languages").index(i), s).Version
	}
	found.find(ctx, kit.CheckSetup.Toolchain, d.at.key("checkScript"), s)
	d.toolchains = found
}
