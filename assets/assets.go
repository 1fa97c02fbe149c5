// Package assets holds what browsers load beside the pages. All of it is
// embedded, so pages need no other host.
package assets

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"mime"
	"path"
	"sync"
)

//go:embed static npm/*.js npm/*.woff2
var sources embed.FS

// bundles names each served file and the sources that are joined to make it.
var bundles = map[string][]string{
	"arena.css":                      {"static/base.css", "static/leaderboard.css", "static/contest.css", "static/result.css", "static/chart.css"},
	"arena.js":                       {"npm/htmx.min.js", "npm/hx-sse.min.js", "static/live.js", "static/page.js", "static/forms.js", "static/student.js", "static/clicker.js"},
	"admin.css":                      {"static/admin.css"},
	"receipts.js":                    {"static/receipts.js"},
	"projector.css":                  {"static/projector.css", "static/reveal.css"},
	"projector.js":                   {"static/projector.js"},
	"mark.svg":                       {"static/mark.svg"},
	"archivo-latin-800-normal.woff2": {"npm/archivo-latin-800-normal.woff2"},
}

// File is an asset as it is served.
type File struct {
	Type    string
	Content []byte
	Gzipped func() []byte
	url     string
}

var files = sync.OnceValue(func() map[string]File {
	all := map[string]File{}
	for name, parts := range bundles {
		var contents [][]byte
		for _, part := range parts {
			content, err := sources.ReadFile(part)
			if err != nil {
				panic(err) // bundles names a file that is not embedded
			}
			contents = append(contents, content)
		}
		content := bytes.Join(contents, []byte("\n"))
		digest := sha256.Sum256(content)
		all[name] = File{
			Type: mime.TypeByExtension(path.Ext(name)), Content: content,
			Gzipped: sync.OnceValue(func() []byte { return Gzip(content, gzip.BestCompression) }),
			url:     "/assets/" + name + "?v=" + hex.EncodeToString(digest[:4]),
		}
	}
	return all
})

// Get returns the asset with a name.
func Get(name string) (File, bool) {
	file, ok := files()[name]
	return file, ok
}

// URL returns an asset's path. It changes with the content, so it can be cached for good.
func URL(name string) string { return files()[name].url }

// Gzip compresses content at one of gzip's levels.
func Gzip(content []byte, level int) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, level) // callers pass a constant
	_, _ = w.Write(content)                     // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}
