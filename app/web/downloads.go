package web

import (
	"io"

	"github.com/gofiber/fiber/v2"

	"flavium/app/export"
)

func (s *server) starter(c *fiber.Ctx) error {
	task, err := s.arena.Task(c.Params("contest"), s.signedIn(c))
	if err != nil {
		return err
	}
	starter, offered := task.Starter(c.Query("language"))
	if !offered {
		return fiber.ErrNotFound
	}
	c.Attachment(task.Kit.FileName(starter.Language))
	c.Set(fiber.HeaderContentType, fiber.MIMEOctetStream)
	return c.Send(starter.Content)
}

func (s *server) sampleArchive(c *fiber.Ctx) error {
	task, err := s.arena.Task(c.Params("contest"), s.signedIn(c))
	if err != nil {
		return err
	}
	if len(task.Kit.Samples()) == 0 {
		return fiber.ErrNotFound
	}
	archive, err := s.samples.slot(task.ID).get(task.Kit.Digest, func(*io.SectionReader) (*io.SectionReader, error) {
		return export.SamplesFile(task.Kit)
	})
	if err != nil {
		return err
	}
	c.Attachment(task.ID + "-samples.zip")
	return c.SendStream(io.NewSectionReader(archive, 0, archive.Size()), int(archive.Size()))
}
