package arena

import (
	"fmt"
	"syscall"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/view"
	"flavium/queue"
)

const (
	waitingShown = 50
	tailShown    = 3 << 10
)

// Dashboard returns the state of the whole arena. It makes no large query.
func (s *Staff) Dashboard() (view.Dashboard, error) {
	a := s.arena
	snapshot := a.queue.Snapshot()
	var disk syscall.Statfs_t
	if err := syscall.Statfs(a.options.DataDir, &disk); err != nil {
		return view.Dashboard{}, err
	}
	logs, err := a.store.LogBudget()
	if err != nil {
		return view.Dashboard{}, err
	}
	d := view.Dashboard{
		InQueue: len(snapshot.Waiting), Background: snapshot.Background, Workers: snapshot.Workers,
		Paused: snapshot.Pauses[""] != "", Drain: snapshot.Drain, Streams: a.options.Hub.Streams(),
		Confinement: a.options.Confinement, DiskFree: contest.Bytes(disk.Bavail) * contest.Bytes(disk.Bsize),
		ConfigFault: *a.configFault.Load(), Logs: logs, Setups: a.dispatcher.Setups(), Disturbance: a.dispatcher.Disturbance(),
	}
	for _, h := range a.setup.Load().contests {
		d.Contests = append(d.Contests, a.summarise(h.current.Load(), snapshot))
	}
	for _, claim := range snapshot.Running {
		job := claim.Describe()
		log := claim.Progress.Log
		if claim.Purpose == contest.Final || job.Step.Instance > len(claim.Rules.Kit.Samples()) {
			log = claim.Progress.StaffLog
		}
		job.Tail = log.Tail(tailShown)
		d.Running = append(d.Running, job)
	}
	for _, place := range snapshot.Waiting[:min(len(snapshot.Waiting), waitingShown)] {
		d.Waiting = append(d.Waiting, view.WaitingJob{
			Submission: place.SubmissionID, Contest: place.Contest, Pseudonym: place.Pseudonym,
			Position: place.Position, Uploaded: place.UploadedAt.Time(),
		})
	}
	d.Stalls, err = a.dispatcher.Stalls(snapshot)
	return d, err
}

// Summary returns one contest with its figures.
func (s *Staff) Summary(contestID string) (view.ContestSummary, error) {
	board, err := s.arena.scoreboard(contestID)
	if err != nil {
		return view.ContestSummary{}, err
	}
	return s.arena.summarise(board, s.arena.queue.Snapshot()), nil
}

func (a *Arena) summarise(s *scoreboard.Scoreboard, snapshot *queue.Snapshot) view.ContestSummary {
	c, now := a.describe(s), a.now()
	return view.ContestSummary{
		Contest: c, Overridden: s.Overridden(now), KeepsUploads: c.KeepsUploads(now), PauseReason: snapshot.Pauses[c.ID],
		AllPaused: snapshot.Pauses[""] != "", Finale: fmt.Sprint(s.Stage(now), s.Reveal().Stage),
		Waiting: snapshot.Count(c.ID), Ranked: s.For(scoreboard.Staff).Total(), Outdated: s.CountOutdated(), Rejudging: s.Facts().Batches.Rejudge.Exists,
		Overruns: snapshot.Count(c.ID) > 0 && c.Phase == contest.Open && !c.Dates.Counts(now.Add(snapshot.Drain)),
	}
}
