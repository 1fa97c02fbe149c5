package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flavium/app/contest"
)

// The limits for a script's folder and for the work folder, after filtering.
const (
	maxFolderFiles = 10_000
	maxFolderBytes = 512 * contest.MiB
)

// gatherFolders adds to the kit what each step may see of the folders on the host.
func (d *draft) gatherFolders(s *secrets) {
	forStudents := filter{hide: func(item found, root string) bool { return s.ofServer(item, root) || s.ofJudging(item, root) }}
	for _, scripts := range d.scriptFolders {
		d.gather(scripts.at, scripts.origin, scripts.folder, forStudents)
	}
	if isFolder(d.source.WorkFolder) && d.gather(d.at.key("workFolder"), d.source.WorkFolder, "work", forStudents) {
		d.contest.Kit.WorkFolder = "work"
	}
	if script := d.source.CheckScript; script != "" {
		forChecker := filter{hide: s.ofServer, aside: func(item found) bool {
			return slices.ContainsFunc(s.named, func(secret secret) bool {
				return within(item.path, secret.path) && secret.at.name() != "checkScript"
			})
		}}
		if isAside := forChecker.aside; d.contest.Kit.CheckSetup.Script != "" { // its setup would copy them once more
			forChecker = filter{hide: func(item found, root string) bool { return s.ofServer(item, root) || isAside(item) }}
		}
		d.gather(d.at.key("checkScript"), filepath.Dir(script), "check", forChecker)
	}
}

// filter sorts the files of a folder.
type filter struct {
	hide func(item found, root string) bool
	// aside is optional. It picks the instances and baselines that merely lie
	// near a checker, and so count towards neither its limit nor the revision.
	aside func(found) bool
}

// gather copies what is not hidden of a folder to a folder of the kit, and reports whether there were any.
func (d *draft) gather(at place, root, folder string, filter filter) bool {
	key := at.name()
	remedy := "keep the script and what it needs in a folder of their own, and put large tools under mounts"
	if key == "workFolder" {
		remedy = "keep only what every job needs in a folder of its own, and put large tools under mounts"
	}
	if slices.Contains(at.report.unread, at.path) {
		return false
	}
	if isHomeOrRoot(root) {
		at.fault("%s would show its step all of %s; %s", key, root, remedy)
		return false
	}
	w := walk{
		at: at, root: root, limit: allowance{maxFolderFiles, maxFolderBytes}, remedy: remedy, free: filter.aside,
		admit: func(item found) bool {
			if item.link && item.info.IsDir() {
				if isHomeOrRoot(item.path) {
					return false
				}
				if !within(root, item.path) {
					d.source.linked = append(d.source.linked, item.path)
				}
			}
			return !filter.hide(item, root)
		},
	}
	if !w.run() {
		return false
	}
	var scripts []string
	for _, script := range d.entries {
		if strings.HasPrefix(script.name, folder+"/") {
			scripts = append(scripts, script.name)
		}
	}
	for _, item := range w.found {
		if name := folder + "/" + item.name; !slices.Contains(scripts, name) {
			aside := filter.aside != nil && filter.aside(item)
			d.entries = append(d.entries, entry{name: name, path: item.path, info: item.info, aside: aside, at: at})
		}
	}
	return len(w.found) > 0
}

func isHomeOrRoot(dir string) bool {
	if home, err := os.UserHomeDir(); err == nil && dir == realPath(home) {
		return true
	}
	return dir == "/" || dir == "/root" || dir == "/home" || filepath.Dir(dir) == "/home"
}
