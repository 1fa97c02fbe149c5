package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"flavium/app/contest"
	"flavium/app/source"
)

// Load reads a solution as the contest takes it. Only a project keeps its names: of any other file, the extension alone is sent.
func (c Contest) Load(ctx context.Context, path string) (file source.File, err error) {
	isProject := c.Submission == contest.ProjectSubmission
	switch info, statErr := os.Stat(path); {
	case statErr != nil:
		return file, statErr
	case info.IsDir() && !isProject:
		return file, fmt.Errorf("%s is a folder; name the one file that holds your solution", path)
	case info.IsDir():
		var ignored map[string]bool
		if ignored, err = ignoredByGit(ctx, path); err == nil {
			file, err = source.PackFolder(path, c.UploadLimit, ignored)
		}
	default:
		if file.Name = "upload" + filepath.Ext(path); isProject {
			file.Name = filepath.Base(path)
		}
		file.Content, err = readUpTo(path, c.UploadLimit+1)
	}
	if err == nil && contest.Bytes(len(file.Content)) > c.UploadLimit {
		err = contest.TooLargeUpload(c.UploadLimit)
	}
	if refusal, refused := errors.AsType[*contest.Refusal](err); refused {
		err = &Refusal{Code: refusal.Code, Message: refusal.Message.String()}
	}
	return file, err
}

func readUpTo(path string, size contest.Bytes) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(size)))
}

// ignoredByGit returns the paths within a folder that git ignores. Without git, there are none.
func ignoredByGit(ctx context.Context, dir string) (map[string]bool, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, nil //nolint:nilerr // nothing else reads a .gitignore
	}
	git := func(args ...string) *exec.Cmd {
		return exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)
	}
	list := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}
	// A folder that no repository covers still has its .gitignore, which an empty repository reads.
	const notIgnored = 1
	if exit, _ := errors.AsType[*exec.ExitError](git("check-ignore", "-q", ".").Run()); exit == nil || exit.ExitCode() != notIgnored {
		empty, err := os.MkdirTemp("", "flavium-git-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(empty)
		if err := git("init", "-q", "--bare", empty).Run(); err != nil {
			return nil, fmt.Errorf("git cannot say what to leave out (%w); pack the folder into a ZIP, and submit that", err)
		}
		list = append([]string{"--git-dir", empty, "--work-tree", "."}, list...)
	}
	output, err := git(list...).Output()
	if err != nil {
		return nil, fmt.Errorf("git cannot say what to leave out (%w); pack the folder into a ZIP, and submit that", err)
	}
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(string(output), "\x00") {
		ignored[strings.TrimSuffix(path, "/")] = true
	}
	return ignored, nil
}
