//go:build linux

package check

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"flavium/app/contest"
)

// An attempt is an evaluated job with what staff would see of it.
type attempt struct {
	contest.Result
	source   contest.Source
	progress *contest.Progress
	// took is the whole job on the clock, and resetTook the part before its first run.
	took, resetTook time.Duration
}

// evaluate takes a job through the same pipeline as a student's.
func (r *configCheck) evaluate(ctx context.Context, job contest.Job) (attempt, error) {
	a := attempt{source: contest.Source{Language: job.Language, Content: job.Upload}}
	started := time.Now()
	var firstRun sync.Once
	a.progress = contest.NewProgress(job.Kit.Limits.Log, func() {
		step, done := a.progress.Now()
		if step.Kind == contest.RunStep {
			firstRun.Do(func() { a.resetTook = time.Since(started) })
		}
		r.advance(float64(len(done)) / float64(step.Instances+1))
	})
	var err error
	a.Result, err = r.runner.Evaluate(ctx, job, a.progress)
	a.took = time.Since(started)
	return a, err
}

// printed returns one stream of the student's log.
func (a attempt) printed(stream contest.Stream) string {
	return string(contest.StreamText(a.progress.Log.Read(0).Chunks, stream))
}

// output returns what the steps printed, for evidence.
func (a attempt) output() string {
	var text []byte
	for _, log := range []*contest.Log{a.progress.Log, a.progress.StaffLog} {
		for _, chunk := range log.Read(0).Chunks {
			if chunk.Stream != contest.Heading {
				text = append(text, chunk.Data...)
			}
		}
	}
	return string(text)
}

// stderrOf returns what follows an instance's heading in its log on stderr, as whole lines.
func (a attempt) stderrOf(index int) string {
	log, heading := a.progress.Log, a.Instances[index].Name+"\n"
	if !a.Instances[index].Sample {
		log, heading = a.progress.StaffLog, fmt.Sprintf("Instance %d (", index+1)
	}
	var text []byte
	inside := false
	for _, chunk := range log.Read(0).Chunks {
		switch {
		case chunk.Stream == contest.Heading:
			// Headings with nothing between them share a chunk.
			last := bytes.LastIndexByte(chunk.Data[:len(chunk.Data)-1], '\n') + 1
			inside = bytes.HasPrefix(chunk.Data[last:], []byte(heading))
		case inside && chunk.Stream == contest.Stderr:
			text = append(text, chunk.Data...)
		}
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return string(text)
}

// standIn returns a contest's kit with scripts that run the upload as a shell
// script. Its checker, instances, mounts and limits are the contest's own, so
// they can be probed whatever language the contest is in.
func (r *configCheck) standIn(kit *contest.Kit) *contest.Kit {
	return r.withScripts(kit, runUpload)
}

// printer is like standIn, but the run prints the upload.
func (r *configCheck) printer(kit *contest.Kit) *contest.Kit {
	return r.withScripts(kit, printUpload)
}

// The check's own scripts, by their names in its folder.
const (
	doNothing   = "nothing.sh"
	runUpload   = "run.sh"
	printUpload = "print.sh"
)

func writeScripts(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The contest's env may set a PATH without the usual tools.
	for name, body := range map[string]string{doNothing: "", runUpload: ". ./upload", printUpload: "exec cat upload"} {
		script := "#!/bin/sh\nPATH=$PATH:/usr/bin:/bin\n" + body + "\n"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o755); err != nil {
			return err
		}
	}
	return nil
}

func (r *configCheck) withScripts(kit *contest.Kit, run string) *contest.Kit {
	// Names in a kit are relative to its directory. Both paths are absolute, so Rel cannot fail.
	scripts, _ := filepath.Rel(kit.Dir, r.scripts)
	changed := *kit
	changed.Submission, changed.WorkFolder = contest.FileSubmission, ""
	changed.Languages = []contest.Language{{UploadFilename: "upload", ResetScript: filepath.Join(scripts, doNothing), RunScript: filepath.Join(scripts, run)}}
	return &changed
}

// classic turns a stand-in into a contest without instances, so that the run's output
// is in the student's log. A run gets a score by printing "done 1".
func classic(kit *contest.Kit) *contest.Kit {
	kit.CheckScript, kit.CheckSetup, kit.Instances, kit.RegexScore = "", contest.Setup{}, nil, `(?m)^done (1)$`
	kit.Limits.RunTime, kit.Limits.JobTime, kit.Limits.ResetTime = time.Minute, time.Hour, time.Minute
	kit.Limits.Output, kit.Limits.Log = 16*contest.MiB, 16*contest.MiB
	return kit
}
