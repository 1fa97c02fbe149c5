package web

import (
	"compress/gzip"
	"context"
	"strings"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"flavium/assets"
	"flavium/components"
)

// viewer says whom a request's pages are rendered for.
func (s *server) viewer(c *fiber.Ctx) components.Viewer {
	v := components.Viewer{Origin: s.site.Origin(c), Base: s.site.Path(), Operator: s.arena.Operator(), Language: components.English}
	if chosen := components.Language(c.Query("lang")); chosen == components.English || chosen == components.German {
		v.Language, v.Chosen = chosen, true
	} else if accepted := c.Get(fiber.HeaderAcceptLanguage); accepted != "" {
		v.Language = s.language(accepted)
	}
	return v
}

// language remembers how a header was matched, which takes as long as the rest of a shared page.
func (s *server) language(accepted string) components.Language {
	const longest = 200 // a browser's first choices fit
	if len(accepted) > longest {
		accepted = strings.Clone(accepted[:max(strings.LastIndexByte(accepted[:longest], ','), 0)])
	}
	matched, _ := s.languages.slot(accepted).get(struct{}{}, func(*components.Language) (*components.Language, error) {
		return new(components.MatchLanguage(accepted)), nil
	})
	return *matched
}

// worthCompressing is the size from which a page made for one viewer, such as a long log, is compressed.
const worthCompressing = 48 << 10

func render(c *fiber.Ctx, v components.Viewer, page templ.Component) error {
	c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	if err := page.Render(v.Context(), c); err != nil {
		return err
	}
	if body := c.Response().Body(); len(body) >= worthCompressing && useGzip(c) {
		packed := fasthttp.AppendGzipBytesLevel(nil, body, gzip.BestSpeed)
		c.Response().ReleaseBody(0) // or it would be kept for as long as the reader takes
		return c.Send(packed)
	}
	return nil
}

// sendPacked answers with bytes that no longer change, compressed if the client takes that.
func sendPacked(c *fiber.Ctx, plain []byte, gzipped func() []byte) error {
	if useGzip(c) {
		return c.Send(gzipped())
	}
	return c.Send(plain)
}

// useGzip reports whether the client takes gzip, and if so announces it.
func useGzip(c *fiber.Ctx) bool {
	c.Vary(fiber.HeaderAcceptEncoding)
	accepted := c.Request().Header.HasAcceptEncoding("gzip")
	if accepted {
		c.Set(fiber.HeaderContentEncoding, "gzip")
	}
	return accepted
}

func renderString(ctx context.Context, component templ.Component) (string, error) {
	var html strings.Builder
	err := component.Render(ctx, &html)
	return html.String(), err
}

// redirect sends the browser on to one of the arena's pages after a form.
func (s *server) redirect(c *fiber.Ctx, path string, query ...string) error {
	return c.Redirect(s.viewer(c).URL(path, query...), fiber.StatusSeeOther)
}

func serveAsset(c *fiber.Ctx) error {
	file, ok := assets.Get(c.Params("name"))
	if !ok {
		return fiber.ErrNotFound
	}
	c.Set(fiber.HeaderContentType, file.Type)
	c.Set(fiber.HeaderCacheControl, "public, max-age=31536000, immutable")
	return sendPacked(c, file.Content, file.Gzipped)
}
