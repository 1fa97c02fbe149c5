package config

import (
	"slices"
)

// systemFolders are those that every step sees.
func systemFolders() []string { return []string{"/usr", "/bin", "/sbin", "/lib", "/lib64"} }

// checkExposure refuses the layouts in which no filter could keep a secret.
func (d *draft) checkExposure(s *secrets) {
	d.checkMounts(s)
	for key, folder := range map[string]string{
		"instances": d.source.InstancesDir, "finalInstances": d.source.FinalInstancesDir, "workFolder": d.source.WorkFolder,
	} {
		if overlap(folder, s.dataDir) {
			d.at.key(key).refuse("%s overlaps the data directory %s; move one of them, or set --data", key, s.dataDir)
		}
	}
	for _, secret := range s.named {
		for _, shown := range append(slices.Clip(d.scripts), entry{path: d.source.WorkFolder, at: d.at.key("workFolder")}) {
			if within(shown.path, secret.path) {
				shown.at.refuse("%s is part of %s (%s), which its step must not see; keep the two apart", shown.at.name(), secret.what, secret.path)
			}
		}
		if slices.ContainsFunc(systemFolders(), func(folder string) bool { return within(secret.path, folder) }) {
			at := secret.at
			if at.report == nil {
				at = place{report: d.at.report}
			}
			at.fault("%s (%s) lies among the system's programs, which every step sees; move it to a place such as /srv", secret.what, secret.path)
		}
	}
	for _, folder := range []string{d.source.InstancesDir, d.source.FinalInstancesDir} {
		if within(d.source.CheckScript, folder) {
			d.at.key("checkScript").refuse("checkScript lies among the instances in %s; move it to a folder of its own", folder)
		}
	}
}

func (d *draft) checkMounts(s *secrets) {
	exposed := append(slices.Clip(s.named), secret{path: "/proc", what: "the host's processes"})
	for _, dir := range s.checkerDirs {
		if !within(d.source.ResetScript, dir) {
			exposed = append(exposed, secret{path: dir, what: "a checker's folder"})
		}
	}
	for i, mount := range d.source.Mounts {
		for _, secret := range exposed {
			if overlap(mount, secret.path) {
				d.at.key("mounts").index(i).refuse("mounting %s would show students' programs %s (%s); mount only the folder that they need",
					mount, secret.what, secret.path)
			}
		}
	}
}
