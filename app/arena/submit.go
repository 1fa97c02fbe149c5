package arena

import (
	"fmt"
	"log/slog"

	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
)

// Upload is a file with what is known of its sender. Only the file is stored.
type Upload struct {
	Content []byte
	Ticket  string   // as typed
	Earlier []string // secrets of the same browser's submissions
	Address string
	Staff   *Staff // may upload outside the contest's time, unranked
}

// Submit puts an upload at the end of the queue. Once it has returned, the upload survives a crash.
func (a *Arena) Submit(contestID string, upload Upload) (view.Submission, error) {
	s, err := a.standings(contestID)
	if err != nil {
		return view.Submission{}, err
	}
	c, dates := s.terms()
	now := a.now()
	record := store.Submission{Contest: c.ID, Secret: new(uuid.NewString()), Role: contest.ByStudent, UploadedAt: store.At(now)}
	record.EraseUpload = !c.KeepsUploads(now)
	switch phase := dates.Phase(now); {
	case phase != contest.Open && upload.Staff != nil && !c.Purged(now):
		record.Role = contest.ByStaff
	case phase == contest.Upcoming:
		return view.Submission{}, refuseUpcoming()
	case phase == contest.Closed:
		return view.Submission{}, contest.Forbidden.Refuse("contest_closed",
			"This contest closed on %s and takes no more uploads. Ask the staff if you think that is wrong.",
			dates.Closes.In(c.Zone).Format("2006-01-02 15:04:05 MST"))
	case c.Tickets != contest.NoTickets:
		ticket, err := a.ticket(c, upload.Ticket)
		if err != nil {
			return view.Submission{}, err
		}
		record.TicketID, record.Pseudonym = &ticket.ID, ticket.Pseudonym
	}
	if err := c.Kit.CheckUpload(upload.Content); err != nil {
		return view.Submission{}, err
	}
	record, err = a.queue.Enqueue(queue.Arrival{
		Contest: c, Submission: record, Upload: upload.Content, Earlier: upload.Earlier, Address: upload.Address,
	})
	if store.IsFull(err) {
		slog.Error("an upload was refused: free some room on the data directory's disk", "error", err)
		return view.Submission{}, contest.NoRoom.Refuse("disk_full",
			"The arena's disk is full, so your upload was not stored. Tell the staff, and try again in a few minutes.")
	}
	if err != nil {
		return view.Submission{}, fmt.Errorf("store an upload: %w", err)
	}
	if record.TicketID != nil {
		a.changed(s, ticketKey(*record.TicketID))
	}
	if _, dates := s.terms(); dates.Frozen(now) {
		a.refresh(s, record.ID)
	}
	shown := s.show(store.Judged{Submission: record, State: contest.Waiting}, a.queue.Snapshot())
	if shown.State == contest.Waiting && shown.Position == 0 { // it has finished already
		return a.Submission(shown.Secret)
	}
	return shown, nil
}

func refuseUpcoming() error {
	return contest.Forbidden.Refuse("contest_not_open", "This contest has not opened yet. Its page counts down to the opening.")
}

// refresh shows a stored change on the leaderboard. The change stands even if that fails.
func (a *Arena) refresh(s *standings, submissions ...int64) {
	for _, id := range submissions {
		if err := s.refresh(id); err != nil {
			slog.Error("the leaderboard misses a change until the next reload", "contest", s.id, "error", err)
		}
	}
	a.changed(s, submissions...)
}

// Delete erases a submission with its entry, and stops it if it runs. It returns the contest's id.
func (a *Arena) Delete(secret string) (string, error) {
	record, err := a.bySecret(secret)
	if err != nil {
		return "", err
	}
	return record.Contest, a.erase(record.Submission)
}

func (a *Arena) erase(record store.Submission) error {
	if err := a.queue.Delete(record.ID); err != nil {
		return err
	}
	if s := a.find(record.Contest); s != nil {
		a.refresh(s, record.ID)
	}
	return nil
}

// enterBaselines queues each baseline that has not been run as it is now, and removes the rest.
func (a *Arena) enterBaselines(s *standings) error {
	c, _ := s.terms()
	if c.Purged(a.now()) {
		return nil
	}
	stored, err := a.store.Baselines(c.ID)
	if err != nil {
		return err
	}
	missing := map[string]bool{}
	digest := func(b contest.Baseline) string {
		return contest.HashSecret(fmt.Sprintf("%s %q %s", c.Kit.Revision, b.Name, b.Upload))
	}
	for _, baseline := range c.Baselines {
		missing[digest(baseline)] = true
	}
	for _, record := range stored {
		if missing[record.Baseline] && record.State != contest.Cancelled && record.Verdict != contest.SystemError {
			delete(missing, record.Baseline)
		} else if err := a.erase(record.Submission); err != nil {
			return err
		}
	}
	for _, baseline := range c.Baselines {
		if !missing[digest(baseline)] {
			continue
		}
		_, err := a.queue.Enqueue(queue.Arrival{Contest: c, Upload: baseline.Upload, Submission: store.Submission{
			Contest: c.ID, Secret: new(uuid.NewString()), Pseudonym: baseline.Name, Role: contest.ByBaseline,
			Baseline: digest(baseline), UploadedAt: store.At(a.now()),
		}})
		if err != nil {
			return err
		}
	}
	return nil
}
