package api

import (
	_ "embed" // for the document

	"github.com/gofiber/fiber/v2"
)

// openAPI describes the calls. A test holds it against the routes and their answers.
//
//go:embed openapi.yaml
var openAPI []byte

func sendOpenAPI(c *fiber.Ctx) error {
	c.Set(fiber.HeaderContentType, "application/yaml")
	return c.Send(openAPI)
}
