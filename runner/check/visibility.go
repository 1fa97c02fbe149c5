//go:build linux

package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flavium/app/config"
	"flavium/app/contest"
)

// visibility lists what each step sees, and looks for secrets in it.
func (c *contestCheck) visibility(ctx context.Context) error {
	kit := c.Kit
	var resetFolder, work, checkFolder view
	for _, folder := range slices.Sorted(maps.Keys(c.source.ScriptFolders)) {
		seen := c.look(filepath.Join(kit.Dir, folder), c.source.ScriptFolders[folder])
		resetFolder = view{append(resetFolder.names, seen.names...), append(resetFolder.leaks, seen.leaks...), errors.Join(resetFolder.err, seen.err)}
	}
	if kit.WorkFolder != "" {
		work = c.look(filepath.Join(kit.Dir, kit.WorkFolder), c.source.WorkFolder)
	}
	mounts := view{}
	if len(kit.Mounts) > 0 {
		mounts.names = []string{"the mounts " + strings.Join(kit.Mounts, ", ")}
	}
	for _, mount := range c.source.Mounts {
		mounts.leaks = append(mounts.leaks, c.look(mount, mount).leaks...)
	}
	// Among the many small files of a toolchain, one may well hold just "1".
	mounts.leaks = slices.DeleteFunc(mounts.leaks, func(l leak) bool { return l.size < distinctive && !namedLikeAnswer(l.name) })

	const most = 12
	run := []string{"what reset leaves", "its language's scripts"}
	if kit.NamedLanguages() == nil {
		run[1] = c.relative(c.source.RunScript)[0]
	} else {
		resetFolder.names = slices.Insert(resetFolder.names, 0, "its language's scripts")
	}
	if run = append(run, mounts.names...); len(kit.Instances) > 0 {
		run = append(run, "one input on stdin")
	}
	judged := "the uploaded answer"
	if kit.Timed() {
		judged = "the run's stdout"
		c.report(fine("Reset sees the upload, %s.", list(slices.Concat(mounts.names, resetFolder.names, work.names), most)))
		c.report(fine("The run sees %s.", list(run, most)))
	}
	if kit.CheckScript != "" {
		checkFolder = c.look(filepath.Join(kit.Dir, path.Dir(kit.CheckScript)), filepath.Dir(c.source.CheckScript))
		c.report(fine("The checker sees the input, the answer, %s, %s.", judged, list(slices.Concat(mounts.names, checkFolder.names), most)))
	}
	if err := errors.Join(resetFolder.err, work.err, checkFolder.err); err != nil {
		return err
	}

	c.reportLeaks("Reset", resetFolder)
	c.reportLeaks("Reset and the run", work)
	c.reportLeaks("Every step", mounts)
	return c.reach(ctx)
}

// view is what a step sees of one folder. Names are the staff's, relative to the configuration.
type view struct {
	names []string
	leaks []leak
	err   error
}

type leak struct {
	name string
	size int64
	of   original
}

// look goes through a folder that a step sees, which was copied from origin.
func (c *contestCheck) look(folder, origin string) view {
	var v view
	// What cannot be read is noted and passed over, so the walk itself has no error.
	_ = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			v.err = errors.Join(v.err, err)
			return nil
		}
		if origin != folder && strings.Contains(strings.TrimPrefix(file, folder), "/.") { // in a kit, only our own files are dot-files
			return nil
		}
		name := c.relative(origin + strings.TrimPrefix(file, folder))[0]
		v.names = append(v.names, name)
		info, err := entry.Info()
		if err == nil {
			var secret original
			var found bool
			if secret, found, err = c.secrets.copyOf(file, info.Size()); found {
				v.leaks = append(v.leaks, leak{name, info.Size(), secret})
			}
		}
		v.err = errors.Join(v.err, err)
		return nil
	})
	return v
}

func (c *contestCheck) reportLeaks(steps string, v view) {
	const remedy = "Move it to a folder that no step sees, such as the instances folder, or delete it. An upload can read whatever reset or the run can."
	if len(v.leaks) > 0 {
		var copies []string
		for _, l := range v.leaks {
			copies = append(copies, fmt.Sprintf("%s (a copy of %s %s)", l.name, l.of.what, c.relative(l.of.path)[0]))
		}
		c.report(fault("%s can see %s.", steps, list(copies, 3)).fix(remedy))
	}
	suspects := slices.DeleteFunc(slices.Clone(v.names), func(name string) bool {
		return !strings.EqualFold(filepath.Ext(name), ".ans") || slices.ContainsFunc(v.leaks, func(l leak) bool { return l.name == name })
	})
	if len(suspects) > 0 {
		c.report(warning("%s can see %s, named like an answer.", steps, list(suspects, 3)).fix(remedy))
	}
}

// reach asks the sandbox itself whether a job can open the contest's files where they lie on the host.
func (c *contestCheck) reach(ctx context.Context) error {
	if !c.sandbox.Confinement().Whole() {
		return nil // that has a finding of its own
	}
	// Files, not folders: a folder's name may also be one of the sandbox's own.
	paths := slices.Concat(c.source.Baselines, []string{c.config.File, c.source.CheckScript, filepath.Join(c.Kit.Dir, cmp.Or(c.Kit.Languages[0].RunScript, c.Kit.CheckScript))})
	for _, instances := range [][]config.InstanceSource{c.source.Instances, c.source.FinalInstances} {
		if n := len(instances); n > 0 {
			paths = append(paths, instances[n-1].Input, instances[n-1].Answer)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	var script strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&script, "[ -e %s ] && echo %[1]s >&2\n", shellQuote(path))
	}
	a, err := c.evaluate(ctx, contest.Job{Kit: classic(c.standIn(c.Kit)), Upload: []byte(script.String() + "echo done 1\n")})
	if err != nil {
		return err
	}
	switch reached := a.printed(contest.Stderr); {
	case a.Verdict != contest.Scored:
		c.report(fault("A plain shell script does not run with this contest's mounts, env and limits (%s).", a.Verdict).
			showing(a.Cause + a.output()).fix("Mend what is named here, or raise limits.memory and limits.processes."))
	case reached != "":
		c.report(fault("A job can reach files that must be hidden.").showing(reached).
			fix("Move the contest out of the system's folders and of everything under mounts."))
	default:
		c.report(fine("A job cannot reach the configuration or what it names on the host."))
	}
	return nil
}

// relative shortens the paths that lie beside the configuration.
func (r *configCheck) relative(paths ...string) []string {
	dir := filepath.Dir(r.config.File)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = strings.TrimPrefix(path, dir+"/")
	}
	return short
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
