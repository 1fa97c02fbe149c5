package api

import (
	"io"
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/contest"
	"flavium/app/view"
)

type submission struct {
	ID         string        `json:"id"`
	Contest    string        `json:"contest"`
	Pseudonym  string        `json:"pseudonym"`
	Language   *string       `json:"language"`
	URL        string        `json:"url"`
	UploadedAt time.Time     `json:"uploaded_at"`
	State      contest.State `json:"state"`
	Position   *int          `json:"position"`
	WaitMS     *int64        `json:"wait_ms"`
	Paused     bool          `json:"paused"`
	Step       *step         `json:"step"`
	result
	Rank      *int           `json:"rank"`
	RankOf    *int           `json:"rank_of"`
	Unranked  *view.Unranked `json:"unranked"`
	Chosen    bool           `json:"chosen"`
	Final     *finalResult   `json:"final"`
	Stdout    *string        `json:"stdout"`
	Stderr    *string        `json:"stderr"`
	Instances []instance     `json:"instances"`
}

type step struct {
	Kind      contest.StepKind `json:"kind"`
	Instance  *int             `json:"instance"`
	Instances *int             `json:"instances"`
	Run       int              `json:"run"`
}

type result struct {
	Verdict   *contest.Verdict `json:"verdict"`
	Message   *string          `json:"message"`
	Score     *float64         `json:"score"`
	TimeMS    *float64         `json:"time_ms"`
	CPUMS     *float64         `json:"cpu_ms"`
	Memory    *contest.Bytes   `json:"memory_bytes"`
	Runs      *int             `json:"runs"`
	Disturbed bool             `json:"disturbed"`
}

type instance struct {
	Name    *string         `json:"name"`
	Sample  bool            `json:"sample"`
	Verdict contest.Verdict `json:"verdict"`
	Score   *float64        `json:"score"`
	TimeMS  *float64        `json:"time_ms"`
	Message *string         `json:"message"`
}

func wireResult(r contest.Result) result {
	scored := r.Verdict == contest.Scored
	timed := scored && r.Time > 0 // an answer has no time
	return result{
		Verdict: when(r.Verdict != "", r.Verdict), Message: when(!r.Message.IsZero(), r.Message.String()),
		Score: when(scored, r.Score), TimeMS: when(timed, contest.Milliseconds(r.Time)),
		CPUMS: when(timed, contest.Milliseconds(r.CPU)), Memory: when(r.Memory > 0, r.Memory), Runs: when(scored, r.Spread.Runs),
		Disturbed: r.Disturbed,
	}
}

func wireInstance(i contest.InstanceResult) instance {
	return instance{
		Name: when(i.Name != "", i.Name), Sample: i.Sample, Verdict: i.Verdict,
		Score:  when(i.Name != "" && i.Verdict == contest.Accepted, i.Score), // who may know the name may know the score
		TimeMS: when(i.Timed(), contest.Milliseconds(i.Time)), Message: when(!i.Message.IsZero(), i.Message.String()),
	}
}

func wireStep(s contest.Step) step {
	return step{Kind: s.Kind, Instance: when(s.Instance > 0, s.Instance), Instances: when(s.Instances > 0, s.Instances), Run: s.Run}
}

func (s *server) wireSubmission(c *fiber.Ctx, v view.Submission) submission {
	return wireSubmissionAt(s.site.Origin(c)+s.site.Path(), v)
}

// wireSubmissionAt takes the arena's address, for a stream, which outlives its request.
func wireSubmissionAt(address string, v view.Submission) submission {
	return submission{
		ID: v.Secret, Contest: v.Contest, Pseudonym: v.Pseudonym, UploadedAt: v.Uploaded, State: v.State,
		URL:      address + "/" + v.Contest + "/results?id=" + v.Secret,
		Language: when(v.Language != "", v.Language),
		Position: when(v.Position > 0, v.Position), WaitMS: when(v.Wait > 0, v.Wait.Milliseconds()), Paused: v.Paused,
		Step: when(v.State == contest.Running, wireStep(v.Step)), result: wireResult(v.Result),
		Rank: when(v.Placing.Rank > 0, v.Placing.Rank), RankOf: when(v.Placing.Rank > 0, v.Placing.Of),
		Unranked: when(v.Placing.Unranked != "", v.Placing.Unranked),
		Chosen:   v.Placing.Choice == view.Chosen,
		Final:    wireFinal(v.Placing.Final),
	}
}

func (s *server) submit(c *fiber.Ctx) error {
	if _, err := s.arena.Contest(c.Params("contest")); err != nil {
		return err
	}
	upload, err := s.site.ReadUpload(c)
	if err != nil {
		return err
	}
	if token := BearerToken(c); token != "" {
		if upload.Staff, err = s.arena.Authenticate(token); err != nil {
			return err
		}
	}
	submitted, err := s.arena.Submit(c.Params("contest"), upload)
	if err != nil {
		return err
	}
	c.Location(s.site.Path() + Prefix + "/submissions/" + submitted.Secret)
	return c.Status(fiber.StatusCreated).JSON(s.wireSubmission(c, submitted))
}

// instanceMemory is about what the result of one instance takes while it is read.
const instanceMemory = 400

func (s *server) submission(c *fiber.Ctx) error {
	watch, err := s.arena.Watch(c.Params("id"))
	if err != nil {
		return err
	}
	now, err := watch.Now()
	if err != nil {
		return err
	}
	answer := s.wireSubmission(c, now)
	if now.State == contest.Waiting {
		return c.JSON(answer)
	}
	c.Set(fiber.HeaderContentType, fiber.MIMEApplicationJSON)
	return s.downloads.Stream(c, instanceMemory*contest.Bytes(len(watch.Contest().Kit.Instances)), func(w io.Writer) error {
		instances, err := watch.Instances()
		if err != nil {
			return err
		}
		out, log := jsonStream{w: w}, contest.PartReader(watch.Log)
		out.open(struct {
			submission
			Stdout    *string    `json:"stdout,omitempty"`
			Stderr    *string    `json:"stderr,omitempty"`
			Instances []instance `json:"instances,omitempty"`
		}{submission: answer})
		out.text("stdout", func(w io.Writer) error { return log.WriteStream(w, contest.Stdout) })
		out.text("stderr", func(w io.Writer) error { return log.WriteStream(w, contest.Stderr) })
		if len(instances) > 0 {
			out.openList("instances")
			for _, instance := range instances {
				out.item(wireInstance(instance))
			}
			out.write("]")
		} else {
			out.write(`,"instances":null`)
		}
		return out.close()
	})
}

func (s *server) deleteSubmission(c *fiber.Ctx) error {
	if _, err := s.arena.Delete(c.Params("id")); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}

func (s *server) chooseSubmission(c *fiber.Ctx) error {
	if _, err := s.arena.Choose(c.Params("id")); err != nil {
		return err
	}
	return s.submission(c)
}
