package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
	"flavium/components"
)

// result is one viewer's result page: what it follows, and what it has been sent.
type result struct {
	ctx   context.Context
	watch *arena.Watch

	submission view.Submission
	logID      string
	console    components.Console
	resumeAt   int64 // the page has the log up to here, but the console has not seen it
	logEnded   bool

	// The keys spare rendering a large part that cannot have changed.
	instancesKey, comparisonKey string
	sent                        struct{ headline, announcements, status, instances, comparison, actions, open digest }
}

func (s *server) watch(c *fiber.Ctx) (*result, error) {
	if id := c.Params("contest"); id != "" {
		if _, err := s.arena.Contest(id); err != nil {
			return nil, err
		}
	}
	watch, err := s.arena.Watch(c.Query("id"))
	if err != nil {
		return nil, err
	}
	r := &result{ctx: s.viewer(c).Context(), watch: watch}
	r.submission, err = watch.Now()
	r.logID = watch.LogID()
	return r, err
}

// resultPage is the one large page that is made for each visitor, so a crowd takes turns at it.
func (s *server) resultPage(c *fiber.Ctx) error {
	s.rendering <- struct{}{}
	defer func() { <-s.rendering }()
	r, err := s.watch(c)
	if err != nil {
		return err
	}
	described, v := r.watch.Contest(), s.viewer(c)
	page := components.ResultPage{
		Contest: described, Submission: r.submission, Announcements: components.Announcements(described),
		Status: components.Status(described, r.submission), Actions: components.Actions(described, r.submission),
		Comparison: components.Comparison(r.watch.Comparison()),
	}
	if page.Instances, err = r.instances(); err != nil {
		return err
	}
	if page.Lines, page.Open, err = r.newOutput(); err != nil {
		return err
	}
	query := []string{"id", r.submission.Secret, "from", r.cursor()}
	if !r.submission.Unfinished() { // so the stream need not send the grid again
		query = append(query, "grid", r.gridKey())
	}
	page.Stream = v.URL(components.ContestPath(described.ID, "results/events"), query...)
	if err := render(c, v, page.Show()); err != nil {
		return err
	}
	return s.pages.HoldAnswer(c)
}

// cursor says how much of which log the page has.
func (r *result) cursor() string { return r.logID + "-" + strconv.FormatInt(r.console.Offset, 10) }

func (s *server) resultEvents(c *fiber.Ctx) error {
	r, err := s.watch(c)
	if err != nil {
		return err
	}
	logID, offset, _ := strings.Cut(c.Get("Last-Event-ID", c.Query("from")), "-")
	r.logID = logID // if it is not the current one, the log starts over
	r.resumeAt, _ = strconv.ParseInt(offset, 10, 62)
	r.instancesKey = c.Query("grid")
	return s.stream(c, r.next, r.watch.Topics()...)
}

func (r *result) next() (frame []byte, err error) {
	if r.submission, err = r.watch.Now(); err != nil {
		return nil, err
	}
	s, c, logID := r.submission, r.watch.Contest(), r.watch.LogID()
	u := update{ctx: r.ctx}
	if logID != r.logID {
		r.logID, r.console, r.resumeAt, r.logEnded = logID, components.Console{}, 0, false
		u.add(components.Update("lines", templ.NopComponent))
	}
	if !r.logEnded {
		from := max(r.console.Offset, r.resumeAt)
		lines, open, err := r.newOutput()
		if u.err = err; r.console.Offset > from {
			u.add(components.Append("lines", lines))
		}
		u.replace("open", &r.sent.open, open)
		r.logEnded = !s.Unfinished()
	}
	u.replace("headline", &r.sent.headline, components.Text(components.Headline(r.ctx, s)))
	u.replace("announcements", &r.sent.announcements, components.Announcements(c))
	u.replace("status", &r.sent.status, components.Status(c, s))
	u.replace("actions", &r.sent.actions, components.Actions(c, s))
	if key := r.gridKey(); key != r.instancesKey {
		instances, err := r.instances()
		if err != nil {
			return nil, err
		}
		r.instancesKey = key
		u.replace("instances", &r.sent.instances, instances)
	}
	if key := fmt.Sprint(logID, s.State, r.watch.Rivals()); key != r.comparisonKey {
		r.comparisonKey = key
		u.replace("comparison", &r.sent.comparison, components.Comparison(r.watch.Comparison()))
	}
	return u.frame(r.cursor())
}

func (r *result) gridKey() string {
	return fmt.Sprintf("%s-%s-%d", r.logID, r.submission.State, gridStage(r.submission.Step))
}

// gridStage changes when the grid of instances is to be sent again: with each
// instance, or so that a job with thousands still sends it some fifty times.
func gridStage(step contest.Step) int {
	if step.Run > 1 {
		return -1
	}
	return step.Instance / max(step.Instances/50, 1)
}

// newOutput renders the lines that the page lacks, or their start and their end, and the unfinished ones.
func (r *result) newOutput() (lines, open templ.Component, err error) {
	if r.resumeAt > 0 {
		// The end of what the page has is read once more, for the colours that it leaves set.
		seen, err := r.watch.Log(max(r.resumeAt-contest.PartSize/2, 0))
		if err != nil {
			return templ.NopComponent, templ.NopComponent, err
		}
		r.console.Skip(seen.Chunks, r.resumeAt)
		r.resumeAt = 0
	}
	start, end, err := contest.PartReader(r.watch.Log).Window(r.console.Offset)
	lines = templ.Join(r.console.Lines(r.ctx, start), r.console.Jump(r.ctx, end.Chunks))
	if end.Shortened {
		return lines, components.Shortened(r.ctx), err
	}
	return lines, r.console.Open(end.Open), err
}

func (r *result) instances() (templ.Component, error) {
	done, err := r.watch.Instances()
	toCome := 0
	if r.submission.State == contest.Running {
		toCome = max(len(r.watch.Contest().Kit.Instances)-len(done), 0)
	}
	return components.Instances(done, toCome), err
}

// resultTitle is for a tab in the background, which has no stream.
func (s *server) resultTitle(c *fiber.Ctx) error {
	r, err := s.watch(c)
	if err != nil {
		return err
	}
	if !r.submission.Unfinished() {
		c.Set("Flavium-Ended", "1")
	}
	return c.SendString(components.Headline(r.ctx, r.submission))
}

func (s *server) resultLog(c *fiber.Ctx) error {
	r, err := s.watch(c)
	if err != nil {
		return err
	}
	c.Attachment(strings.ReplaceAll(strings.ToLower(r.submission.Pseudonym), " ", "-") + ".txt")
	return s.downloads.Stream(c, 0, func(w io.Writer) error {
		log := contest.PartReader(r.watch.Log)
		_, err := io.WriteString(w, "===== stdout =====\n")
		err = errors.Join(err, log.WriteStream(w, contest.Stdout))
		_, heading := io.WriteString(w, "\n===== stderr =====\n")
		return errors.Join(err, heading, log.WriteStream(w, contest.Stderr))
	})
}
