package web

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"flavium/app/api"
	"flavium/app/contest"
	"flavium/app/export"
)

const (
	maxHeaders = 16 << 10
	maxForm    = 64 * contest.KiB // any body but an upload, and an upload's wrapping

	headerTime = 15 * time.Second
	bodyTime   = 3 * time.Minute
	answerTime = 3 * time.Minute
	bulkTime   = time.Hour        // for staff to send a course's receipts, or to fetch all uploads or a backup
	idleTime   = 65 * time.Second // longer than a proxy keeps a connection for reuse
)

// limit bounds what a client can make the server hold or wait for.
func (s *server) limit(f *fasthttp.Server) {
	f.Concurrency, f.ReadBufferSize, f.MaxRequestBodySize = maxConnections(), maxHeaders, int(maxForm)
	f.ReadTimeout, f.WriteTimeout, f.IdleTimeout = headerTime, answerTime, idleTime
	f.KeepHijackedConns = true
	fasthttp.SetBodySizePoolLimit(smallBody, keptBuffer)
	f.Logger = log.New(io.Discard, "", 0) // its lines hold addresses

	f.HeaderReceived = func(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
		switch {
		case header.IsGet() && isBulkDownload(header.RequestURI()):
			return fasthttp.RequestConfig{WriteTimeout: bulkTime}
		case !hasBody(header):
			return fasthttp.RequestConfig{}
		case s.bringsReceipts(header):
			return fasthttp.RequestConfig{ReadTimeout: bulkTime}
		default:
			return fasthttp.RequestConfig{ReadTimeout: bodyTime}
		}
	}
	if base, route := s.site.Path(), f.Handler; base != "" {
		f.Handler = func(ctx *fasthttp.RequestCtx) {
			ctx.URI().SetPath(s.ownPath(ctx.URI().PathOriginal()))
			route(ctx)
		}
	}
}

// ownPath returns a request's path without its query and the base path.
func (s *server) ownPath(uri []byte) string {
	uri, _, _ = bytes.Cut(uri, []byte("?"))
	if rest, ok := strings.CutPrefix(string(uri)+"/", s.site.Path()+"/"); ok {
		return "/" + strings.TrimSuffix(rest, "/")
	}
	return string(uri)
}

// bodyLimit returns how large a request's content may be, and how much may be wrapped around it.
func (s *server) bodyLimit(header *fasthttp.RequestHeader) (limit, wrapping contest.Bytes) {
	if s.bringsReceipts(header) {
		return export.MaxHandIns, maxForm
	}
	path := strings.TrimSuffix(s.ownPath(header.RequestURI()), "/")
	id, isUpload := strings.CutSuffix(path, "/submit")
	if !isUpload {
		id, isUpload = strings.CutSuffix(strings.TrimPrefix(path, api.Prefix+"/contests"), "/submissions")
	}
	if !isUpload {
		return maxForm, 0
	}
	c, err := s.arena.Contest(strings.TrimPrefix(id, "/"))
	if err != nil {
		c = s.arena.Contests()[0] // for /submit, and so that a wrong id is refused for being wrong
	}
	return c.Kit.Limits.Upload, maxForm
}

// isBulkDownload needs no credentials, because without them the answer is a short one.
func isBulkDownload(uri []byte) bool {
	return bytes.HasSuffix(uri, []byte("/admin/backup")) || bytes.HasSuffix(uri, []byte("/uploads.zip"))
}

// isReceiptCheck reports whether a path is the page's or the call's check of receipts.
func isReceiptCheck(path string) bool {
	return fiber.RoutePatternMatch(strings.TrimPrefix(path, api.Prefix), "/admin"+api.ReceiptsPath, fiber.Config{CaseSensitive: true})
}

// bringsReceipts reports whether a request needs more room than a form, and is staff's check of receipts.
func (s *server) bringsReceipts(header *fasthttp.RequestHeader) bool {
	length := header.ContentLength() // negative if unknown
	if !header.IsPost() || length >= 0 && length <= int(maxForm) {
		return false
	}
	path := s.ownPath(header.RequestURI())
	if !isReceiptCheck(path) {
		return false
	}
	if !strings.HasPrefix(path, api.Prefix) {
		_, err := s.arena.Session(string(header.Cookie(sessionCookie)))
		return err == nil
	}
	scheme, token, _ := strings.Cut(string(header.Peek(fiber.HeaderAuthorization)), " ")
	_, err := s.arena.Authenticate(token)
	return err == nil && strings.EqualFold(scheme, "Bearer")
}

// oversize words the refusal of a body that is larger than a limit.
func oversize(path string, limit contest.Bytes) error {
	switch {
	case !isReceiptCheck(path):
		return contest.TooLargeUpload(limit)
	case limit < export.MaxHandIns:
		return contest.Unauthorized.RefuseInEnglish("unauthorized", "Only staff can check receipts. Sign in again, or send a valid staff token.")
	default:
		return contest.TooLarge.RefuseInEnglish("too_many_receipts", fmt.Sprintf(
			`Up to %s can be sent at once. Take out what holds no receipts, or run "flavium receipts" on the unpacked folder.`, limit))
	}
}
