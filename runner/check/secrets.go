//go:build linux

package check

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flavium/app/config"
)

// secrets recognises copies of what students must not see, in any contest.
// Loading keeps the originals from the steps, but a copy is just another file.
type secrets struct {
	bySize  map[int64][]original
	digests map[string][sha256.Size]byte // by path, of the files read so far
}

// An original is a file whose copies matter.
type original struct {
	path string
	what string // for messages; empty for a public file, whose copies do no harm
}

func findSecrets(loaded *config.Config) (*secrets, error) {
	originals := []original{{loaded.File, "the configuration"}}
	for _, c := range loaded.Contests {
		source := loaded.Sources[c.ID]
		originals = append(originals, original{source.CheckScript, "the checker"})
		for _, starter := range source.Starters {
			originals = append(originals, original{path: starter})
		}
		for _, baseline := range source.Baselines {
			originals = append(originals, original{baseline, "the baseline"})
		}
		for i, instance := range slices.Concat(source.Instances, source.FinalInstances) {
			input, answer := original{path: instance.Input}, original{path: instance.Answer}
			if i >= len(c.Kit.Samples()) {
				input.what, answer.what = "the hidden input", "the answer"
			}
			originals = append(originals, input, answer)
		}
	}
	s := &secrets{bySize: map[int64][]original{}, digests: map[string][sha256.Size]byte{}}
	for _, o := range originals {
		if o.path == "" {
			continue
		}
		info, err := os.Stat(o.path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() { // as a project's baseline is
			s.bySize[info.Size()] = append(s.bySize[info.Size()], o)
		}
	}
	return s, nil
}

// copyOf returns the secret that a file is a copy of. Only files of equal size are read.
func (s *secrets) copyOf(path string, size int64) (secret original, found bool, err error) {
	for _, o := range s.bySize[size] {
		same, err := s.same(path, o.path)
		switch {
		case err != nil:
			return original{}, false, err
		case same && o.what == "" && !namedLikeAnswer(path):
			return original{}, false, nil
		case same && o.what != "" && !found:
			secret, found = o, true
		}
	}
	if found && size < distinctive {
		text, err := os.ReadFile(path)
		return secret, len(bytes.TrimSpace(text)) > 0, err
	}
	return secret, found, nil
}

// distinctive is the size from which two files do not agree by chance.
const distinctive = 16

func namedLikeAnswer(path string) bool {
	return slices.Contains([]string{".ans", ".out"}, strings.ToLower(filepath.Ext(path)))
}

func (s *secrets) same(a, b string) (bool, error) {
	for _, path := range []string{a, b} {
		if _, known := s.digests[path]; known {
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			return false, err
		}
		hash := sha256.New()
		_, err = io.Copy(hash, file)
		file.Close()
		if err != nil {
			return false, fmt.Errorf("read %s: %w", path, err)
		}
		s.digests[path] = [sha256.Size]byte(hash.Sum(nil))
	}
	return s.digests[a] == s.digests[b], nil
}
