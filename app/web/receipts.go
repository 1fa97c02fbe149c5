package web

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime/multipart"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/api"
	"flavium/app/arena"
	"flavium/app/export"
	"flavium/app/view"
	"flavium/components"
)

func (s *server) receipt(c *fiber.Ctx) error { return api.SendReceipt(c, s.arena, c.Query("id")) }

func (s *server) contestData(c *fiber.Ctx, staff *arena.Staff) error {
	return s.showContestTab(c, staff, func(summary view.ContestSummary) (templ.Component, error) {
		return components.ContestData(summary, export.MaxHandIns), nil
	})
}

// liftCSRF takes the token from the first field of a multipart form. Left to
// find it, the server would copy every file, and give up at the thousandth.
func liftCSRF(c *fiber.Ctx) error {
	if boundary := string(c.Request().Header.MultipartFormBoundary()); boundary != "" {
		var token []byte
		part, err := multipart.NewReader(bytes.NewReader(c.Request().Body()), boundary).NextRawPart()
		if err == nil && part.FormName() == "csrf" {
			token, _ = io.ReadAll(io.LimitReader(part, 256)) // half a token is a wrong one
		}
		c.Request().PostArgs().Set("csrf", cmp.Or(string(token), "none"))
	}
	return c.Next()
}

// checkReceipts puts the CSV files into the page itself, because the server must not keep the names in them.
func (s *server) checkReceipts(c *fiber.Ctx, staff *arena.Staff) error {
	target, err := s.arena.Contest(c.Params("contest"))
	if err != nil {
		return err
	}
	handIns, err := api.CheckReceipts(c, staff)
	if err != nil {
		return err
	}
	var commas, semicolons bytes.Buffer
	if err := errors.Join(export.Check(&commas, handIns, export.Commas), export.Check(&semicolons, handIns, export.Semicolons)); err != nil {
		return err
	}
	return render(c, s.staffViewer(c, staff), components.CheckedReceiptsPage(target, handIns, commas.Bytes(), semicolons.Bytes()))
}
