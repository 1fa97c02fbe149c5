package rig

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
)

// UploadFiles posts files, given as names and contents in turn, with the field language.
func (c *Client) UploadFiles(path, language string, files ...string) Answer {
	c.t.Helper()
	var body bytes.Buffer // takes every write
	form := multipart.NewWriter(&body)
	_ = form.WriteField("language", language)
	for i := 0; i < len(files); i += 2 {
		file, _ := form.CreateFormFile("file", files[i])
		_, _ = io.WriteString(file, files[i+1])
	}
	_ = form.Close()
	return c.Do(http.MethodPost, path, body.String(), "Content-Type", form.FormDataContentType())
}

// SubmitFiles uploads through the JSON call, and leaves the language to the files' names.
func (c *Client) SubmitFiles(contest string, files ...string) Submission {
	c.t.Helper()
	return Decode[Submission](c.UploadFiles("/api/v1/contests/"+contest+"/submissions", "", files...).Is(http.StatusCreated))
}

// JudgeFiles is SubmitFiles, and returns the result.
func (c *Client) JudgeFiles(contest string, files ...string) Submission {
	c.t.Helper()
	return c.Await(c.SubmitFiles(contest, files...))
}

// Plain returns the configuration of a contest with just the given settings, that measures once.
func Plain(id string, settings ...string) string {
	return "  - id: " + id + "\n    timing: {repeats: 1}\n    " + strings.Join(settings, "\n    ") + "\n"
}
