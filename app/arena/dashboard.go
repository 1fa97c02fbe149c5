package arena

import (
	"syscall"

	"flavium/app/contest"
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
	d := view.Dashboard{
		InQueue: len(snapshot.Waiting), Background: snapshot.Background, Workers: snapshot.Workers,
		Paused: snapshot.Pauses[""] != "", Drain: snapshot.Drain, Streams: a.options.Hub.Streams(),
		Confinement: a.options.Confinement, DiskFree: contest.Bytes(disk.Bavail) * contest.Bytes(disk.Bsize),
		ConfigFault: *a.configFault.Load(),
	}
	for _, standings := range a.setup.Load().standings {
		summary, err := a.summarise(standings, snapshot)
		if err != nil {
			return view.Dashboard{}, err
		}
		d.Contests = append(d.Contests, summary)
	}
	for _, claim := range snapshot.Running {
		step, _ := claim.Progress.Now()
		log := claim.Progress.Log
		if claim.Purpose == contest.Final || step.Instance > len(claim.Rules.Kit.Samples()) {
			log = claim.Progress.StaffLog
		}
		d.Running = append(d.Running, view.RunningJob{
			Submission: claim.SubmissionID, Contest: claim.Contest, Pseudonym: claim.Pseudonym, Purpose: claim.Purpose,
			Worker: claim.Worker, Started: claim.Started, Step: step, Tail: log.Tail(tailShown),
		})
	}
	for _, place := range snapshot.Waiting[:min(len(snapshot.Waiting), waitingShown)] {
		d.Waiting = append(d.Waiting, view.WaitingJob{
			Submission: place.SubmissionID, Contest: place.Contest, Pseudonym: place.Pseudonym,
			Position: place.Position, Uploaded: place.UploadedAt.Time(),
		})
	}
	var err error
	d.Stalls, err = a.stalls(snapshot)
	return d, err
}

// Summary returns one contest with its figures.
func (s *Staff) Summary(contestID string) (view.ContestSummary, error) {
	standings, err := s.arena.standings(contestID)
	if err != nil {
		return view.ContestSummary{}, err
	}
	return s.arena.summarise(standings, s.arena.queue.Snapshot())
}

func (a *Arena) summarise(s *standings, snapshot *queue.Snapshot) (_ view.ContestSummary, err error) {
	summary := view.ContestSummary{Contest: a.describe(s), PauseReason: snapshot.Pauses[s.id], Waiting: snapshot.Count(s.id)}
	summary.KeepsUploads = summary.Contest.KeepsUploads(a.now())
	summary.Rejudging, err = a.store.HasRejudge(s.id)
	summary.Overruns = summary.Waiting > 0 && summary.Phase == contest.Open && !summary.Dates.Counts(a.now().Add(snapshot.Drain))
	s.mu.RLock()
	defer s.mu.RUnlock()
	summary.Overridden, summary.Ranked, summary.Outdated = s.overridden, len(s.truth.Rows()), s.outdated
	return summary, err
}
