// Package export writes what leaves the arena as a file.
package export

import (
	"archive/zip"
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
			content, err := os.ReadFile(filepath.Join(kit.Dir, file[1]))
			if err != nil {
				return err
			}
			entry, err := archive.Create(file[0])
			if err != nil {
				return err
			}
			if _, err := entry.Write(content); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}
