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
// perhaps a ticket. The file's name is dropped. The content takes the body's
// place in memory, so the body cannot be read again.
func (s Site) ReadUpload(c *fiber.Ctx) (arena.Upload, error) {
	upload := arena.Upload{Address: s.Network(c)}
	noFile := contest.Invalid.Refuse("no_file", "No file came with the upload. Choose one and try again; with curl, use -F file=@NAME.")
	boundary := string(c.Request().Header.MultipartFormBoundary())
	if boundary == "" {
		return upload, noFile
	}
	body := c.Request().Body()
	form := multipart.NewReader(bytes.NewReader(body), boundary)
	contents := bytes.NewBuffer(body[:0]) // it writes behind what the form has read
	files, buffer := 0, make([]byte, 4<<10)
	for {
		part, err := form.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut short
			break
		}
		start := contents.Len()
		if err == nil {
			_, err = io.CopyBuffer(struct{ io.Writer }{contents}, part, buffer) // the buffer's ReadFrom would write ahead, and grow
		}
		content := contents.Bytes()[start:]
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
