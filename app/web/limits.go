package web

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"strconv"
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

// oversizeHeader carries the limit that a request's body broke, from reading its headers to the guard.
const oversizeHeader = "Flavium-Oversize"

// limit bounds what a client can make the server hold or wait for.
func (s *server) limit(f *fasthttp.Server) {
	f.Concurrency, f.ReadBufferSize, f.MaxRequestBodySize = maxConnections(), maxHeaders, int(maxForm)
	f.ReadTimeout, f.WriteTimeout, f.IdleTimeout = headerTime, answerTime, idleTime
	f.KeepHijackedConns = true
	f.Logger = log.New(io.Discard, "", 0) // its lines hold addresses

	f.HeaderReceived = func(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
		header.Del(oversizeHeader)
		if header.IsGet() && header.ContentLength() <= 0 {
			if isBulkDownload(header.RequestURI()) {
				return fasthttp.RequestConfig{WriteTimeout: bulkTime}
			}
			return fasthttp.RequestConfig{}
		}
		limit, wrapping := s.bodyLimit(header)
		patience := bodyTime
		if s.bringsReceipts(header) {
			limit, wrapping, patience = export.MaxHandIns, maxForm, bulkTime
		}
		if contest.Bytes(header.ContentLength()) > limit+wrapping {
			// The body stays unread, and the request goes on to be refused in words that fit its route.
			header.Set(oversizeHeader, strconv.FormatInt(int64(limit), 10))
			header.SetContentLength(0)
			header.Del(fiber.HeaderExpect)
			header.ResetConnectionClose()
		}
		return fasthttp.RequestConfig{ReadTimeout: patience, MaxRequestBodySize: int(limit + wrapping)}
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

// refuseOversize answers a request whose body is still on its way. Closing at
// once would reset the connection, and the client might never read the answer.
func (s *server) refuseOversize(c *fiber.Ctx, limit string) error {
	size, _ := strconv.ParseInt(limit, 10, 64) // we wrote it
	if err := s.fail(c, oversize(c.Path(), contest.Bytes(size))); err != nil {
		return err
	}
	c.Response().SetConnectionClose()
	var answer bytes.Buffer
	if _, err := c.Response().WriteTo(&answer); err != nil {
		return err
	}
	api.Hijack(c, func(conn *net.TCPConn) {
		defer conn.Close()
		if conn.SetDeadline(time.Now().Add(headerTime)) != nil {
			return
		}
		if _, err := conn.Write(answer.Bytes()); err == nil && conn.CloseWrite() == nil {
			_, _ = io.Copy(io.Discard, conn) // until the client stops or the deadline ends it
		}
	})
	return nil
}
