// Package export writes what leaves the arena as a file.
package export

import (
	"archive/zip"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"flavium/app/contest"
)

// Samples writes a ZIP of a kit's samples, each as NAME.in with its NAME.ans if it has one.
func Samples(w io.Writer, kit *contest.Kit) error {
	archive := zip.NewWriter(w)
	for _, sample := range kit.Samples() {
		name := path.Join("samples", strings.TrimSuffix(strings.TrimPrefix(sample.Name, "sample/"), ".in"))
		for _, file := range [][2]string{{name + ".in", sample.Input}, {name + ".ans", sample.Answer}} {
			if file[1] == "" {
				continue
			}
			if err := addFile(archive, file[0], filepath.Join(kit.Dir, file[1])); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

func addFile(archive *zip.Writer, name, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	member, err := archive.Create(name)
	if err == nil {
		_, err = io.Copy(member, file)
	}
	return err
}

// SamplesFile packs [Samples] into a file beside the kit, since they need not fit in memory.
// The file has no name. Its room comes back when the last reader of it is garbage.
func SamplesFile(kit *contest.Kit) (*io.SectionReader, error) {
	file, err := os.CreateTemp(filepath.Dir(kit.Dir), ".samples-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // or else it goes with the old kits
	if err := Samples(file, kit); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	size, err := file.Seek(0, io.SeekCurrent)
	return io.NewSectionReader(file, 0, size), err
}
