//go:build linux

package runner

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"time"

	"flavium/app/contest"
	"flavium/app/source"
	"flavium/runner/sandbox"
)

// openWorkspace makes the job's work directory, with the staff's work folder and the upload.
func (e *evaluation) openWorkspace(ctx context.Context, box *sandbox.Sandbox) (_ *sandbox.Workspace, err error) {
	spec := sandbox.WorkspaceSpec{Disk: int64(e.resetLimits().Disk), Seed: e.path(e.kit.WorkFolder)}
	var project []source.File
	switch e.kit.Submission {
	case contest.AnswerSubmission: // only the checker gets it, on stdin
	case contest.ProjectSubmission:
		if project, err = source.Unpack(e.job.Upload); err != nil {
			return nil, err
		}
	default:
		spec.FileName, spec.FileData = e.language.UploadFilename, e.job.Upload
	}
	workspace, err := box.NewWorkspace(ctx, spec)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	for _, file := range project {
		mode, modified := fs.FileMode(0o644), now
		if file.Executable {
			mode = 0o755
		}
		if bytes.IndexByte(file.Content, 0) >= 0 {
			modified = time.Unix(1, 0) // so that make builds again what the student had built
		}
		if err := workspace.Add(file.Name, file.Content, mode, modified); err != nil {
			return nil, errors.Join(err, workspace.Close())
		}
	}
	return workspace, nil
}
