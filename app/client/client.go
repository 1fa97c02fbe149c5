// Package client is the student's side of the JSON calls: it finds a contest,
// uploads, and follows a submission. It builds for every system, without cgo.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"time"

	"flavium/app/contest"
	"flavium/app/source"
	"flavium/app/view"
)

const (
	prefix = "/api/v1"
	// callTime bounds any call but an upload and a stream.
	callTime = 30 * time.Second
	// uploadTime is a little more than the arena allows.
	uploadTime = 4 * time.Minute
)

// Contest is a contest that has been found at an arena.
type Contest struct {
	ID          string                 `json:"id"`
	Title       string                 `json:"title"`
	UploadLimit contest.Bytes          `json:"upload_limit_bytes"`
	Submission  contest.SubmissionKind `json:"submission"`

	arena *url.URL
}

// Submission is what the arena says of one. What does not apply is zero.
type Submission struct {
	ID, Pseudonym, URL string
	State              contest.State
	Position           int
	WaitMS             int64 `json:"wait_ms"`
	Paused             bool
	Step               contest.Step

	Verdict   contest.Verdict
	Message   string
	Score     float64
	TimeMS    float64 `json:"time_ms"`
	Rank      int
	RankOf    int `json:"rank_of"`
	Unranked  view.Unranked
	Disturbed bool
	Instances []struct {
		Verdict       contest.Verdict
		Sample        bool
		Name, Message string
	}

	// JSON is all of it, as the arena sent it.
	JSON json.RawMessage `json:"-"`
}

func parseSubmission(data []byte) (Submission, error) {
	s := Submission{JSON: data}
	if err := json.Unmarshal(data, &s); err != nil || s.ID == "" {
		return s, errors.New("the answer is not an arena's")
	}
	return s, nil
}

// Refusal is a no in the arena's own words.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`

	status int
}

func (r *Refusal) Error() string { return r.Message }

// statusError is a failure in anybody else's words, such as a proxy's.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answers %d %s", int(s), http.StatusText(int(s)))
}

// send makes a request, and turns any answer but a success into an error. The
// error does not quote the address, which may hold a secret.
func send(request *http.Request) (*http.Response, error) {
	// On a kept connection that the server has just closed, an upload's fate would be unknown.
	request.Close = true
	client := http.Client{}
	if request.Method == http.MethodPost {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	refusal := &Refusal{status: response.StatusCode}
	if json.NewDecoder(response.Body).Decode(refusal) != nil || refusal.Code == "" || refusal.Message == "" {
		return nil, statusError(response.StatusCode)
	}
	return nil, refusal
}

// call returns an answer's body, and its address after any redirects.
func call(request *http.Request, limit time.Duration) ([]byte, *url.URL, error) {
	ctx, cancel := context.WithTimeout(request.Context(), limit)
	defer cancel()
	response, err := send(request.WithContext(ctx))
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return body, response.Request.URL, err
}

func get(ctx context.Context, address *url.URL) *http.Request {
	return (&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}).WithContext(ctx)
}

// Upload sends what [Contest.Load] has read. It never tries twice, because an
// upload whose answer was lost may be in the queue all the same.
func (c Contest) Upload(ctx context.Context, file source.File, language, ticket string) (Submission, error) {
	var body bytes.Buffer // takes every write
	form := multipart.NewWriter(&body)
	_ = form.WriteField("ticket", ticket)
	_ = form.WriteField("language", language)
	part, _ := form.CreateFormFile("file", file.Name)
	_, _ = part.Write(file.Content)
	_ = form.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.arena.JoinPath(prefix, "contests", c.ID, "submissions").String(), &body)
	if err != nil {
		return Submission{}, err
	}
	request.Header.Set("Content-Type", form.FormDataContentType())

	var submission Submission
	answer, _, err := call(request, uploadTime)
	if err == nil {
		submission, err = parseSubmission(answer)
	}
	if _, refused := errors.AsType[*Refusal](err); refused || err == nil {
		return submission, err
	}
	if neverArrived(err) {
		return submission, fmt.Errorf("%w. Nothing was uploaded; try again, or tell the staff", err)
	}
	return submission, fmt.Errorf("the upload got no answer (%w). It may be in the queue, so it was not sent again. "+
		"Look at %s/ before you repeat it", err, c.arena.JoinPath(c.ID).Redacted())
}

func neverArrived(err error) bool {
	if status, ok := errors.AsType[statusError](err); ok {
		return status < http.StatusInternalServerError
	}
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// Read returns a submission as it is now, with its whole output.
func (c Contest) Read(ctx context.Context, id string) (s Submission, err error) {
	err = persist(ctx, func(error) {}, func(func()) error {
		answer, _, err := call(get(ctx, c.arena.JoinPath(prefix, "submissions", id)), callTime)
		if err == nil {
			s, err = parseSubmission(answer)
		}
		return err
	})
	return s, err
}
