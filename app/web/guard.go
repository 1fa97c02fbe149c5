package web

import (
	"net"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"flavium/app/contest"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// secure sets the headers that every answer has. Nothing is cached unless its handler says so.
func secure(c *fiber.Ctx) {
	c.Set(fiber.HeaderContentSecurityPolicy, contentPolicy)
	c.Set(fiber.HeaderReferrerPolicy, "no-referrer")
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderCacheControl, "private, no-store")
}

// guard refuses what no handler should see.
func (s *server) guard(c *fiber.Ctx) error {
	secure(c)
	switch {
	case s.site.LocalOnly && !isLocal(string(c.Request().Host())):
		// A site can point its own name at 127.0.0.1, and would then be the same origin.
		return contest.Forbidden.Refuse("foreign_host", "This arena answers only at localhost. Open the address that it printed when it started.")
	case s.crossSite(c):
		return contest.Forbidden.Refuse("cross_site", "This request came from another site and was refused. Open the arena's own page and try again there.")
	case c.Get(fiber.HeaderContentEncoding) != "":
		// A small compressed body can unpack to far more than the limit.
		return contest.Invalid.Refuse("compressed_body", "Compressed requests are not accepted. Send it without Content-Encoding.")
	}
	return c.Next()
}

func isLocal(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return host == "localhost" || err == nil && address.IsLoopback()
}

// crossSite reports whether a browser sent the request for another site's page.
// Following a link from elsewhere is fine. Programs send neither header.
func (s *server) crossSite(c *fiber.Ctx) bool {
	site, origin := c.Get("Sec-Fetch-Site"), c.Get(fiber.HeaderOrigin)
	switch {
	case site == "same-origin":
		return false
	case origin == "":
		return site != "" && site != "none" && c.Method() != fiber.MethodGet && c.Method() != fiber.MethodHead
	case site != "" && site != "none":
		return true
	}
	from, err := url.Parse(origin)
	return err != nil || origin != s.site.Origin(c) && (from.Host == "" || from.Host != string(c.Request().Host()))
}
