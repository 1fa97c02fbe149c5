package store

import (
	"os"
	"path/filepath"
)

// servedName is the file in which a server notes its configuration's path, for the commands that work beside it.
const servedName = "served-from"

// NoteConfig notes which configuration a data directory is served with.
func NoteConfig(dir, file string) error {
	path, err := filepath.Abs(file)
	if err != nil || NotedConfig(dir) == path { // on a full disk, a restart must not need to write
		return err
	}
	return os.WriteFile(filepath.Join(dir, servedName), []byte(path), 0o600)
}

// NotedConfig returns the configuration that a data directory was last served with, or "".
func NotedConfig(dir string) string {
	path, _ := os.ReadFile(filepath.Join(dir, servedName)) // it has never been served
	return string(path)
}
