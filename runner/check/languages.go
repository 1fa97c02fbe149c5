//go:build linux

package check

import (
	"context"
	"path"
	"slices"

	"flavium/app/contest"
	"flavium/app/source"
)

// setUp runs the setups of a language and the checker, as a machine does before its first job.
func (c *contestCheck) setUp(ctx context.Context, language contest.Language) error {
	a, err := c.evaluate(ctx, contest.Job{Kit: c.Kit, Language: language.Name, SetupOnly: true})
	switch {
	case err != nil:
		return err
	case a.Verdict == contest.SystemError:
		c.broken = true
		c.report(fault("A setup fails, so the rest of this contest is not checked.").showing(a.Cause).fix("Mend what is named here."))
	case language.Name == "":
		c.report(fine("The checker is built."))
	case language.Version == "":
		c.report(fine("%s is set up.", language.Title))
	default:
		c.report(fine("%s is set up, with %s.", language.Title, language.Version))
	}
	return nil
}

func (c *contestCheck) unlessBroken(run func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if c.broken {
			return nil
		}
		return run(ctx)
	}
}

// forgeJob returns a job whose upload prints a line and exits as soon as it is loaded, and the
// name of the file that does so. It is made from the model if there is one: see [forgeUpload].
func (c *contestCheck) forgeJob(line string) (job contest.Job, name string, known bool) {
	model := contest.Source{Language: c.Kit.Languages[0].Name}
	if a := c.model(); a != nil {
		model = a.source
	}
	job = contest.Job{Kit: c.Kit, Language: model.Language, Upload: model.Content}
	if c.Kit.Submission != contest.ProjectSubmission {
		name = c.Kit.FileName(model.Language)
		forged, known := forgeUpload(name, string(model.Content), line)
		job.Upload = []byte(forged)
		return job, name, known
	}
	files, _ := source.Unpack(model.Content) // without a model, there is no file to forge
	for i, file := range files {
		if forged, known := forgeUpload(path.Base(file.Name), string(file.Content), line); known {
			job.Upload = source.Pack(slices.Replace(files, i, i+1, source.File{Name: file.Name, Content: []byte(forged), Executable: file.Executable}))
			return job, file.Name, true
		}
	}
	return job, "a project", false
}
