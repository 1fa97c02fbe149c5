package api

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

// Site says how visitors reach the arena.
type Site struct {
	// BaseURL is the public address, with no slash at its end. If nil, each request's Host is.
	BaseURL *url.URL
	// TrustedProxies may say whom they forward for, and that they did so over HTTPS.
	TrustedProxies []netip.Prefix
	// LocalOnly refuses a Host that is not this machine's own name for itself.
	LocalOnly bool
}

// Path returns what goes before the arena's own paths: "" or one such as "/arena".
func (s Site) Path() string {
	if s.BaseURL == nil {
		return ""
	}
	return s.BaseURL.Path
}

// Origin returns the scheme and host at which a request's sender sees the arena.
func (s Site) Origin(c *fiber.Ctx) string {
	switch {
	case s.BaseURL != nil:
		return s.BaseURL.Scheme + "://" + s.BaseURL.Host
	case s.Secure(c):
		return "https://" + string(c.Request().Host())
	default:
		return "http://" + string(c.Request().Host())
	}
}

// Secure reports whether a request's sender reaches the arena over HTTPS.
func (s Site) Secure(c *fiber.Ctx) bool {
	if s.BaseURL != nil {
		return s.BaseURL.Scheme == "https"
	}
	return s.trusts(peer(c)) && c.Get(fiber.HeaderXForwardedProto) == "https"
}

// Network returns where a request came from: an IPv4 address, or the /64 of an
// IPv6 one, because one machine has all of that. It must not be stored or logged.
func (s Site) Network(c *fiber.Ctx) string {
	address := peer(c)
	// Each proxy appends whom it heard from. What lies left of the last trusted one is the client's own say.
	var hops []string
	for _, header := range c.Request().Header.PeekAll(fiber.HeaderXForwardedFor) {
		hops = append(hops, strings.Split(string(header), ",")...)
	}
	for _, hop := range slices.Backward(hops) {
		forwarded, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !s.trusts(address) {
			break
		}
		address = forwarded.Unmap()
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

func (s Site) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(s.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

func peer(c *fiber.Ctx) netip.Addr {
	address, _ := c.Context().RemoteAddr().(*net.TCPAddr)
	return address.AddrPort().Addr().Unmap()
}
