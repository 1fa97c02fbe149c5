package api

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"slices"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/source"
)

// ReadUpload reads a multipart form with files under any field name, and
// perhaps a ticket and a language. The contents take the body's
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
	buffer := make([]byte, 4<<10)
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
			upload.Files = append(upload.Files, source.File{Name: sentPath(part), Content: slices.Clip(content)})
		case part.FormName() == "language":
			upload.Language = string(content)
		case part.FormName() == "ticket":
			upload.Ticket = string(content)
		}
	}
	if len(upload.Files) == 0 {
		return upload, noFile
	}
	return upload, nil
}

// sentPath is the file's name with its folders, which a browser sends when a folder was chosen.
func sentPath(part *multipart.Part) string {
	_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // the part has no name if that fails
	return parameters["filename"]
}
