package export

import (
	"archive/zip"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/source"
	"flavium/app/view"
)

// Uploads writes a ZIP with a folder for each upload. The folder "submissions"
// is a root directory for JPlag, with one upload for each pseudonym: a person's
// own versions would otherwise fill the top of its report. Those are in "other",
// and the starter is in "base". JPlag compares one language at a time, so each
// language that has a name has these three in a folder of its own.
func Uploads(w io.Writer, uploads view.Uploads, now time.Time) error {
	c, archive := uploads.Contest, zip.NewWriter(w)
	add := func(folder string, modified time.Time, upload contest.Source) error {
		for _, file := range filesOf(c.Kit, upload) {
			header := &zip.FileHeader{Name: path.Join(c.ID+"-uploads", upload.Language, folder, file.Name), Method: zip.Deflate, Modified: modified}
			if file.Executable {
				header.SetMode(0o755)
			}
			entry, err := archive.CreateHeader(header)
			if err == nil {
				_, err = entry.Write(file.Content)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for _, starter := range c.Starters {
		if err := add("base", now, starter); err != nil {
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
		if err := add(fmt.Sprintf("%s/%s-%d", root, Slug(upload.Pseudonym), upload.ID), upload.Uploaded, upload.Source); err != nil {
			return err
		}
	}
	return archive.Close()
}

// filesOf unpacks a project. An upload from before the contest took projects stays one file.
func filesOf(kit *contest.Kit, upload contest.Source) []source.File {
	if kit.Submission != contest.ProjectSubmission {
		return []source.File{{Name: kit.FileName(upload.Language), Content: upload.Content}}
	}
	if files, err := source.Unpack(upload.Content); err == nil {
		return files
	}
	return []source.File{{Name: "upload", Content: upload.Content}}
}

// Slug writes a student's pseudonym for a file's name.
func Slug(pseudonym string) string { return strings.ReplaceAll(strings.ToLower(pseudonym), " ", "-") }
