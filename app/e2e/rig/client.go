package rig

import (
	"bytes"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
)

// Client talks to an arena as one browser or program does. It keeps cookies and follows no redirect.
type Client struct {
	t    testing.TB
	URL  string // with no slash at its end
	HTTP *http.Client
}

// NewClient returns a client with no cookies.
func NewClient(t testing.TB, address string) *Client {
	jar, _ := cookiejar.New(nil) // never fails
	transport := &http.Transport{ResponseHeaderTimeout: Patience, MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	return &Client{t: t, URL: address, HTTP: &http.Client{
		Jar: jar, Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Visitor returns another client of the same arena.
func (c *Client) Visitor() *Client { return NewClient(c.t, c.URL) }

// Answer is a response that has been read.
type Answer struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   string
}

// Is ends the test unless the answer has the status, and fails it unless the body has every part.
func (a Answer) Is(status int, parts ...string) Answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Fatalf("got status %d, want %d: %.2000s", a.Status, status, a.Body)
	}
	Contains(a.t, a.Body, parts...)
	return a
}

// Decode reads an answer's JSON.
func Decode[T any](a Answer) (value T) {
	a.t.Helper()
	Must(a.t, json.Unmarshal([]byte(a.Body), &value))
	return value
}

func (c *Client) send(method, path, body string, headers []string) *http.Response {
	c.t.Helper()
	request, err := http.NewRequest(method, c.URL+path, strings.NewReader(body))
	Must(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := c.HTTP.Do(request)
	Must(c.t, err)
	return response
}

// Do makes a request. Headers are names and values in turn.
func (c *Client) Do(method, path, body string, headers ...string) Answer {
	c.t.Helper()
	response := c.send(method, path, body, headers)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	Must(c.t, err)
	return Answer{t: c.t, Status: response.StatusCode, Header: response.Header, Body: string(content)}
}

// Get asks for a page or call.
func (c *Client) Get(path string, headers ...string) Answer {
	c.t.Helper()
	return c.Do(http.MethodGet, path, "", headers...)
}

// Post sends a form.
func (c *Client) Post(path string, form url.Values, headers ...string) Answer {
	c.t.Helper()
	return c.Do(http.MethodPost, path, form.Encode(), append([]string{"Content-Type", "application/x-www-form-urlencoded"}, headers...)...)
}

// Multipart returns a form with one file, and further fields as names and values in turn.
func Multipart(content string, fields ...string) (body, contentType string) {
	var buffer bytes.Buffer // takes every write
	form := multipart.NewWriter(&buffer)
	for i := 0; i < len(fields); i += 2 {
		_ = form.WriteField(fields[i], fields[i+1])
	}
	file, _ := form.CreateFormFile("file", "original-name.txt")
	_, _ = io.WriteString(file, content)
	_ = form.Close()
	return buffer.String(), form.FormDataContentType()
}

// Upload posts a file to any path.
func (c *Client) Upload(path, content string, fields ...string) Answer {
	c.t.Helper()
	body, contentType := Multipart(content, fields...)
	return c.Do(http.MethodPost, path, body, "Content-Type", contentType)
}

// Staff makes a call beneath /api/v1/admin with the staff token.
func (c *Client) Staff(method, path, body string) Answer {
	c.t.Helper()
	return c.Do(method, "/api/v1/admin"+path, body, "Authorization", "Bearer "+Token)
}

// Act takes a staff action that needs no input and must succeed.
func (c *Client) Act(path string) Answer {
	c.t.Helper()
	return c.Staff(http.MethodPost, path, "").Is(http.StatusOK)
}

// SignIn signs the client in as staff, and returns the token that its forms need.
func (c *Client) SignIn() (csrf string) {
	c.t.Helper()
	c.Post("/admin/sign-in", url.Values{"token": {Token}}).Is(http.StatusSeeOther)
	return Between(c.Get("/admin").Is(http.StatusOK).Body, `name="csrf" value="`, `"`)
}

// Between returns what stands between the first start in a text and the next end.
func Between(text, start, end string) string {
	_, rest, _ := strings.Cut(text, start)
	inner, _, _ := strings.Cut(rest, end)
	return inner
}
