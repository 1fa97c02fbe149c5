package api

import (
	"bytes"
	"io"
	"mime/multipart"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
)

// ReadUpload reads a multipart form with one file under any field name, and
// perhaps a ticket. Nothing touches the disk, and the file's name is dropped.
func (s Site) ReadUpload(c *fiber.Ctx) (arena.Upload, error) {
	upload := arena.Upload{Address: s.Network(c)}
	noFile := contest.Invalid.Refuse("no_file", "No file came with the upload. Choose one and try again; with curl, use -F file=@NAME.")
	boundary := string(c.Request().Header.MultipartFormBoundary())
	if boundary == "" {
		return upload, noFile
	}
	form := multipart.NewReader(bytes.NewReader(c.Request().Body()), boundary)
	files := 0
	for {
		part, err := form.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut short
			break
		}
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		switch {
		case err != nil:
			return upload, contest.Invalid.Refuse("broken_upload", "The upload arrived damaged or incomplete. Try again.")
		case part.FileName() != "" || part.FormName() == "file" && len(content) > 0:
			upload.Content, files = content, files+1
		case part.FormName() == "ticket":
			upload.Ticket = string(content)
		}
	}
	switch files {
	case 0:
		return upload, noFile
	case 1:
		return upload, nil
	default:
		return upload, contest.Invalid.Refuse("several_files", "More than one file came with the upload. Put your solution into one file and upload that.")
	}
}
