package web

import (
	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/components"
)

func (s *server) workers(c *fiber.Ctx, staff *arena.Staff) error {
	return s.showStaffPage(c, staff, staffPage{title: "Workers", content: func() (templ.Component, error) {
		overview, err := staff.Workers()
		return components.Workers(overview), err
	}})
}
