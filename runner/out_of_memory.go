//go:build linux

package runner

import (
	"bytes"
	"io"

	"flavium/runner/sandbox"
)

// textFinder notes whether a text is ever written to it.
type textFinder struct {
	text  []byte
	tail  []byte // of what was written, too short to hold the text
	found bool
}

func (f *textFinder) Write(data []byte) (int, error) {
	if !f.found {
		seen := append(f.tail, data...) //nolint:gocritic // the tail's room is used again
		f.found = bytes.Contains(seen, f.text)
		f.tail = append(seen[:0], seen[max(len(seen)-len(f.text), 0):]...)
	}
	return len(data), nil
}

// watchForOutOfMemory has a run's stderr searched for its language's complaint. The function
// that it returns gives a run that failed with this complaint the exit of one that the sandbox stopped.
func watchForOutOfMemory(step *sandbox.Step, complaint string) func(sandbox.Exit) sandbox.Exit {
	finder := &textFinder{text: []byte(complaint)}
	switch {
	case complaint == "":
	case step.Stderr == nil:
		step.Stderr = finder
	default:
		step.Stderr = io.MultiWriter(finder, step.Stderr)
	}
	return func(exit sandbox.Exit) sandbox.Exit {
		if finder.found && exit.Code != 0 && exit.Exceeded == sandbox.NoLimit {
			exit.Exceeded = sandbox.MemoryLimit
		}
		return exit
	}
}
