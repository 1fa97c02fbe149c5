package export

import (
	"archive/zip"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"flavium/app/view"
)

// Uploads writes a ZIP with a folder for each upload. The folder "submissions"
// is a root directory for JPlag, with one upload for each pseudonym: a person's
// own versions would otherwise fill the top of its report. Those are in "other",
// and the starter file is in "base".
func Uploads(w io.Writer, uploads view.Uploads, now time.Time) error {
	c, archive := uploads.Contest, zip.NewWriter(w)
	add := func(folder string, modified time.Time, content []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{
			Name: path.Join(c.ID+"-uploads", folder, c.Kit.UploadFilename), Method: zip.Deflate, Modified: modified,
		})
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	}
	if c.Starter != nil {
		if err := add("base", now, c.Starter); err != nil {
			return err
		}
	}
	for upload, err := range uploads.Each {
		if err != nil {
			return err
		}
		root := "other"
		if upload.Stands {
			root = "submissions"
		}
		if err := add(fmt.Sprintf("%s/%s-%d", root, Slug(upload.Pseudonym), upload.ID), upload.Uploaded, upload.Content); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Slug writes a student's pseudonym for a file's name.
func Slug(pseudonym string) string { return strings.ReplaceAll(strings.ToLower(pseudonym), " ", "-") }
