package api

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
)

type dashboard struct {
	Paused         bool             `json:"paused"`
	Waiting        int              `json:"waiting"`
	Background     int              `json:"background"`
	Workers        int              `json:"workers"`
	DrainMS        int64            `json:"drain_ms"`
	Confined       bool             `json:"confined"`
	Confinement    string           `json:"confinement"`
	DisturbedShare float64          `json:"disturbed_share"`
	DiskFree       contest.Bytes    `json:"disk_free_bytes"`
	ConfigFault    *string          `json:"config_fault"`
	Running        []runningJob     `json:"running"`
	Contests       []contestSummary `json:"contests"`
}

type runningJob struct {
	Number    int64           `json:"number"`
	Contest   string          `json:"contest"`
	Pseudonym string          `json:"pseudonym"`
	Purpose   contest.Purpose `json:"purpose"`
	Worker    string          `json:"worker"`
	Step      step            `json:"step"`
}

type contestSummary struct {
	contestInfo
	Revision    string  `json:"revision"`
	PauseReason *string `json:"pause_reason"`
	Ranked      int     `json:"ranked"`
	Outdated    int     `json:"outdated"`
	Overruns    bool    `json:"overruns"`
}

func (s *server) dashboard(c *fiber.Ctx, staff *arena.Staff) error {
	d, err := staff.Dashboard()
	if err != nil {
		return err
	}
	return c.JSON(dashboard{
		Paused: d.Paused, Waiting: d.InQueue, Background: d.Background, Workers: d.Workers, DrainMS: d.Drain.Milliseconds(),
		Confined: d.Confinement.Whole, Confinement: d.Confinement.Summary, DiskFree: d.DiskFree,
		ConfigFault: when(d.ConfigFault != "", d.ConfigFault), DisturbedShare: d.Disturbance.Share(),
		Running: each(d.Running, func(j view.RunningJob) runningJob {
			return runningJob{Number: j.Submission, Contest: j.Contest, Pseudonym: j.Pseudonym, Purpose: j.Purpose, Worker: j.Worker, Step: wireStep(j.Step)}
		}),
		Contests: each(d.Contests, func(c view.ContestSummary) contestSummary {
			return contestSummary{
				contestInfo: s.wireContest(c.Contest), Revision: c.Kit.Revision, PauseReason: when(c.PauseReason != "", c.PauseReason),
				Ranked: c.Ranked, Outdated: c.Outdated, Overruns: c.Overruns,
			}
		}),
	})
}

type record struct {
	Number     int64         `json:"number"`
	Contest    string        `json:"contest"`
	Pseudonym  string        `json:"pseudonym"`
	Language   *string       `json:"language"`
	Role       contest.Role  `json:"role"`
	UploadedAt time.Time     `json:"uploaded_at"`
	State      contest.State `json:"state"`
	result
	Cause      *string        `json:"cause"`
	Rank       *int           `json:"rank"`
	Unranked   *view.Unranked `json:"unranked"`
	Final      *finalResult   `json:"final"`
	Worker     *string        `json:"worker"`
	Revision   *string        `json:"revision"`
	Outdated   bool           `json:"outdated"`
	UploadKept bool           `json:"upload_kept"`
}

func wireRecord(r view.Record) record {
	return record{
		Number: r.ID, Contest: r.Contest, Pseudonym: r.Pseudonym, Role: r.Role, UploadedAt: r.Uploaded, State: r.State,
		result: wireResult(r.Result), Cause: when(r.Result.Cause != "", r.Result.Cause),
		Rank: when(r.Placing.Rank > 0, r.Placing.Rank), Unranked: when(r.Placing.Unranked != "", r.Placing.Unranked),
		Worker: when(r.Worker != "", r.Worker), Revision: when(r.Revision != "", r.Revision), Outdated: r.Outdated, UploadKept: r.HasUpload,
		Final: wireFinal(r.Placing.Final), Language: when(r.Language != "", r.Language),
	}
}

func (s *server) search(c *fiber.Ctx, staff *arena.Staff) error {
	offset, limit, err := readRange(c)
	if err != nil {
		return err
	}
	records, err := staff.Search(arena.Search{
		Contest: c.Query("contest"), Pseudonym: c.Query("pseudonym"), Verdict: contest.Verdict(c.Query("verdict")), Offset: offset, Limit: limit,
	})
	if err != nil {
		return err
	}
	return c.JSON(struct {
		Submissions []record `json:"submissions"`
	}{each(records, wireRecord)})
}

func (s *server) dossier(c *fiber.Ctx, staff *arena.Staff) error {
	d, err := staff.Dossier(Number(c))
	if err != nil {
		return err
	}
	type otherRun struct {
		Purpose contest.Purpose `json:"purpose"`
		result
		logs
	}
	return c.JSON(struct {
		record
		logs
		Instances []instance `json:"instances"`
		OtherRuns []otherRun `json:"other_runs"`
	}{wireRecord(d.Record), wireLogs(d.Log, d.StaffLog), each(d.Instances, wireInstance), each(d.Others, func(run view.OtherRun) otherRun {
		return otherRun{run.Purpose, wireResult(run.Result), wireLogs(run.Log, run.StaffLog)}
	})})
}

type logs struct {
	Stdout      string `json:"stdout"`
	Stderr      string `json:"stderr"`
	StaffStdout string `json:"staff_stdout"`
	StaffStderr string `json:"staff_stderr"`
}

func wireLogs(student, staff []contest.Chunk) logs {
	text := func(chunks []contest.Chunk, stream contest.Stream) string {
		return string(contest.StreamText(chunks, stream))
	}
	return logs{text(student, contest.Stdout), text(student, contest.Stderr), text(staff, contest.Stdout), text(staff, contest.Stderr)}
}

func (s *server) trueLeaderboard(c *fiber.Ctx, staff *arena.Staff) error {
	return s.sendLeaderboard(c, staff.LeaderboardIn)
}

func (s *server) rejudge(c *fiber.Ctx, staff *arena.Staff) error {
	state, err := staff.RejudgeState(c.Params("contest"))
	if err != nil {
		return err
	}
	type change struct {
		Number    int64  `json:"number"`
		Pseudonym string `json:"pseudonym"`
		Old       result `json:"old"`
		New       result `json:"new"`
	}
	return c.JSON(struct {
		Unfinished int      `json:"unfinished"`
		Finished   int      `json:"finished"`
		Stopped    int      `json:"stopped"`
		LeftOut    int      `json:"left_out"`
		Changed    int      `json:"changed"`
		Obstacle   *string  `json:"obstacle"`
		Changes    []change `json:"changes"`
	}{state.Unfinished, state.Finished, state.Stopped, state.LeftOut, state.Changed, when(state.Obstacle != "", state.Obstacle), each(state.Changes, func(c view.Change) change {
		return change{c.Submission, c.Pseudonym, wireResult(c.Old), wireResult(c.New)}
	})})
}

func (s *server) issueTickets(c *fiber.Ctx, staff *arena.Staff) error {
	params, err := readParams(c)
	if err != nil {
		return err
	}
	tickets, err := staff.IssueTickets(c.Params("contest"), params.Count)
	if err != nil {
		return err
	}
	return c.JSON(struct {
		Tickets    []string `json:"tickets"`
		Pseudonyms []string `json:"pseudonyms"`
	}{each(tickets, func(t view.Ticket) string { return t.Code }), each(tickets, func(t view.Ticket) string { return t.Pseudonym })})
}

func (s *server) auditLog(c *fiber.Ctx, staff *arena.Staff) error {
	offset, limit, err := readRange(c)
	if err != nil {
		return err
	}
	entries, err := staff.AuditLog(offset, limit)
	if err != nil {
		return err
	}
	type auditEntry struct {
		At     time.Time `json:"at"`
		Staff  string    `json:"staff"`
		Action string    `json:"action"`
		Detail string    `json:"detail"`
	}
	return c.JSON(struct {
		Entries []auditEntry `json:"entries"`
	}{each(entries, func(e view.AuditEntry) auditEntry { return auditEntry(e) })})
}

func (s *server) listStaff(c *fiber.Ctx, staff *arena.Staff) error {
	members, err := staff.Roster().List()
	if err != nil {
		return err
	}
	type member struct {
		Name  string    `json:"name"`
		Added time.Time `json:"added_at"`
	}
	sessions, err := staff.Sessions()
	if err != nil {
		return err
	}
	type session struct {
		ID    string    `json:"id"`
		Name  string    `json:"name"`
		Since time.Time `json:"signed_in_at"`
	}
	return c.JSON(struct {
		Staff    []member  `json:"staff"`
		Sessions []session `json:"sessions"`
	}{each(members, func(m view.StaffMember) member { return member(m) }), each(sessions, func(s view.Session) session { return session{s.ID, s.Name, s.Since} })})
}

func (s *server) addStaff(c *fiber.Ctx, staff *arena.Staff) error {
	params, err := readParams(c)
	if err != nil {
		return err
	}
	token, err := staff.Roster().Add(params.Name)
	if err != nil {
		return err
	}
	return c.Status(fiber.StatusCreated).JSON(struct {
		Token string `json:"token"`
	}{token})
}
