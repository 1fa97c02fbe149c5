package api

import (
	"errors"
	"io"
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/export"
	"flavium/app/view"
	"flavium/components"
)

// Download is a file that staff can fetch. It is a GET of its path, both under /api/v1/admin and under /admin.
type Download struct {
	Path string
	Send StaffHandler
}

// Downloads returns all downloads.
func Downloads(a *arena.Arena) []Download {
	s := &server{arena: a}
	return []Download{
		{"/contests/:contest/export.csv", exportCSV("results", export.Results)},
		{"/contests/:contest/instances.csv", exportCSV("instances", export.Instances)},
		{"/contests/:contest/export.json", exportJSON},
		{"/contests/:contest/uploads.zip", s.exportUploads},
		{"/contests/:contest/leaderboard.html", s.exportArchive},
		{"/submissions/:number/upload", sendUpload},
		{"/backup", s.backup},
	}
}

// dialect reads which kind of CSV a request asks for.
func dialect(c *fiber.Ctx) (export.Dialect, error) {
	switch c.Query("separator", "comma") {
	case "comma":
		return export.Commas, nil
	case "semicolon":
		return export.Semicolons, nil
	default:
		return 0, contest.Invalid.RefuseInEnglish("bad_separator", "Write ?separator=comma or ?separator=semicolon.")
	}
}

func attachCSV(c *fiber.Ctx, name string) {
	c.Attachment(c.Params("contest") + "-" + name + ".csv")
	c.Set(fiber.HeaderContentType, "text/csv; charset=utf-8")
}

func exportCSV(name string, write func(io.Writer, view.Results, export.Dialect) error) StaffHandler {
	return func(c *fiber.Ctx, staff *arena.Staff) error {
		dialect, err := dialect(c)
		if err != nil {
			return err
		}
		results, err := staff.Results(c.Params("contest"))
		if err != nil {
			return err
		}
		attachCSV(c, name)
		return sendStream(c, func(w io.Writer) error { return write(w, results, dialect) })
	}
}

func exportJSON(c *fiber.Ctx, staff *arena.Staff) error {
	results, err := staff.Results(c.Params("contest"))
	if err != nil {
		return err
	}
	type exported struct {
		record
		Accepted *int            `json:"accepted"`
		Metrics  contest.Metrics `json:"metrics"`
	}
	c.Attachment(results.Contest.ID + "-results.json")
	return sendStream(c, func(w io.Writer) error {
		out := jsonStream{w: w}
		out.open(struct {
			Contest string `json:"contest"`
			Title   string `json:"title"`
		}{results.Contest.ID, results.Contest.Title})
		out.openList("results")
		for r, err := range results.Each {
			// These can quote a program's output, which is erased in time. An export is kept.
			r.Result.Message, r.Result.Cause = contest.Text{}, ""
			if err := errors.Join(err, out.err); err != nil {
				return err
			}
			out.item(exported{wireRecord(r), when(r.Result.Verdict == contest.Scored, r.Result.Accepted), r.Result.Metrics})
		}
		out.write("]")
		return out.close()
	})
}

func sendUpload(c *fiber.Ctx, staff *arena.Staff) error {
	name, content, err := staff.Upload(Number(c))
	if err != nil {
		return err
	}
	c.Attachment(name)
	c.Set(fiber.HeaderContentType, fiber.MIMEOctetStream)
	return c.Send(content)
}

// exportUploads streams, because the uploads need not fit in memory.
func (s *server) exportUploads(c *fiber.Ctx, staff *arena.Staff) error {
	uploads, err := staff.Uploads(c.Params("contest"))
	if err != nil {
		return err
	}
	c.Attachment(uploads.Contest.ID + "-uploads.zip")
	return sendStream(c, func(w io.Writer) error { return export.Uploads(w, uploads, s.arena.Now()) })
}

func (s *server) exportArchive(c *fiber.Ctx, staff *arena.Staff) error {
	archive, err := staff.Archive(c.Params("contest"))
	if err != nil {
		return err
	}
	c.Attachment(archive.Contest.ID + "-leaderboard.html")
	v := components.Viewer{Language: components.MatchLanguage(c.Query("lang")), Operator: s.arena.Operator()}
	return sendStream(c, func(w io.Writer) error { return components.Archive(archive, s.arena.Now()).Render(v.Context(), w) })
}

func (s *server) backup(c *fiber.Ctx, staff *arena.Staff) error {
	file, size, err := staff.Backup(c.UserContext())
	if err != nil {
		return err
	}
	c.Attachment("flavium-" + s.arena.Now().UTC().Format(time.DateOnly) + ".db")
	c.Set(fiber.HeaderContentType, fiber.MIMEOctetStream)
	return c.SendStream(file, int(size))
}
