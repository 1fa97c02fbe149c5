package api

import (
	"net"

	"github.com/gofiber/fiber/v2"

	"flavium/app/contest"
	"flavium/app/live"
)

// streamHead starts a stream, which ends when its connection does.
const streamHead = "HTTP/1.1 200 OK\r\n" +
	"Content-Type: text/event-stream; charset=utf-8\r\n" +
	"Cache-Control: private, no-store\r\n" +
	"X-Content-Type-Options: nosniff\r\n" +
	"X-Accel-Buffering: no\r\n" + // for nginx
	"Connection: close\r\n\r\n"

// Stream answers with an event stream, which the hub feeds whenever one of the topics is woken.
func Stream(c *fiber.Ctx, hub *live.Hub, feed live.Feed, topics ...live.Topic) error {
	if c.Method() == fiber.MethodHead {
		return fiber.ErrMethodNotAllowed
	}
	if hub.Full() {
		return contest.TooMany.Refuse("too_many_streams", "Too many pages are open on this arena. This one will catch up by itself.")
	}
	c.Request().Header.ResetConnectionClose() // or the server would close the connection before handing it over
	Hijack(c, func(conn *net.TCPConn) { hub.Attach(conn, []byte(streamHead), feed, topics...) })
	return nil
}

// Hijack hands a request's connection over once its handler has returned. Nothing is answered for it.
func Hijack(c *fiber.Ctx, take func(*net.TCPConn)) {
	conn := c.Context().Conn().(*net.TCPConn)
	c.Context().HijackSetNoResponse(true)
	c.Context().Hijack(func(net.Conn) { take(conn) })
}
