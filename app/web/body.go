package web

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"flavium/app/contest"
	"flavium/app/store"
)

// smallBody is how much of a body the HTTP library reads before any handler runs.
const smallBody = 8 << 10

// Disk is where a body waits until all of it has arrived.
type Disk interface {
	Spool() (*store.Spool, error)
}

func hasBody(header *fasthttp.RequestHeader) bool {
	const chunked = -1
	return header.ContentLength() > 0 || header.ContentLength() == chunked
}

// readBody gives the handlers a request's whole body. A large one arrives on the
// disk and only then takes a share of memory, so a slow sender holds nobody up.
func (s *server) readBody(c *fiber.Ctx) error {
	request := c.Request()
	if !hasBody(&request.Header) {
		return c.Next()
	}
	limit, wrapping := s.bodyLimit(&request.Header)
	declared, tooLarge := contest.Bytes(request.Header.ContentLength()), func() error { return s.refuseUnread(c, oversize(c.Path(), limit)) }
	if declared > limit+wrapping {
		return tooLarge()
	}
	arriving := io.LimitReader(request.BodyStream(), int64(limit+wrapping)+1)
	start, err := io.ReadAll(io.LimitReader(arriving, smallBody+1))
	if err != nil || len(start) <= smallBody && contest.Bytes(len(start)) < declared {
		return s.refuseUnread(c, fiber.ErrBadRequest)
	}
	if len(start) <= smallBody {
		request.SetBodyRaw(start)
		return c.Next()
	}

	spool, err := s.disk.Spool()
	if err != nil {
		return s.refuseUnread(c, err)
	}
	defer spool.Close()
	err = spool.Fill(io.MultiReader(bytes.NewReader(start), arriving))
	switch {
	case store.IsFull(err):
		slog.Error("an upload was refused: free some room on the data directory's disk")
		return s.refuseUnread(c, contest.DiskFull())
	case spool.Size() > limit+wrapping:
		return tooLarge()
	case err != nil || spool.Size() < declared:
		return s.refuseUnread(c, fiber.ErrBadRequest)
	}
	share, err := s.bodies.Take(spool.Size())
	if err != nil {
		return err
	}
	defer share.Close()
	body, err := spool.Drain()
	if err != nil {
		return err
	}
	request.SetBodyRaw(body)
	defer request.ResetBody()
	return c.Next()
}

// refuseUnread answers a request whose body is still on its way. Closing at
// once would reset the connection, and the client might never read the answer.
func (s *server) refuseUnread(c *fiber.Ctx, cause error) error {
	if err := s.fail(c, cause); err != nil {
		return err
	}
	c.Response().SetConnectionClose()
	var answer bytes.Buffer
	if _, err := c.Response().WriteTo(&answer); err != nil {
		return err
	}
	// This waits in the handler, where the connection still counts against the limit.
	conn := c.Context().Conn().(*net.TCPConn)
	if conn.SetDeadline(time.Now().Add(headerTime)) == nil {
		if _, err := conn.Write(answer.Bytes()); err == nil && conn.CloseWrite() == nil {
			_, _ = io.Copy(io.Discard, conn) // until the client stops or the deadline ends it
		}
	}
	return nil // the server fails to send the answer again, and closes the connection
}
