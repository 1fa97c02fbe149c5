package source

import (
	"io"
	"io/fs"
	"os"
	"path"

	"flavium/app/contest"
)

// PackFolder returns a folder as the ZIP that a student would upload, without
// clutter and the files and folders that are left out, by their paths within it.
func PackFolder(dir string, uploadLimit contest.Bytes, leftOut map[string]bool) (File, error) {
	tree, folder := newTree(uploadLimit), os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if leftOut[name] || isProjectClutter(entry.Name()) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return tree.add(name, info.Mode(), info.Size(), func() (io.ReadCloser, error) { return folder.Open(name) })
	})
	for i, file := range tree.files {
		tree.files[i].Name = path.Join("project", file.Name) // so that no folder of its own is taken for the wrapping
	}
	return File{Name: "project.zip", Content: Pack(tree.files)}, err
}
