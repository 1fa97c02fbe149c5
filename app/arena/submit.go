package arena

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/source"
	"flavium/app/store"
	"flavium/app/view"
	"flavium/queue"
)

// Upload is what was sent, with what is known of its sender. Only the source that it holds is stored.
type Upload struct {
	Files    []source.File
	Language string   // as named; empty if the files are to tell
	Secret   string   // the id that it is to get; empty for a random one
	Ticket   string   // as typed
	Earlier  []string // secrets of the same browser's submissions
	Address  string
	Staff    *Staff // may upload outside the contest's time, unranked
}

// ErrSecretTaken says that another submission has the id that an upload was to get.
var ErrSecretTaken = errors.New("the secret id is taken")

// Submit puts an upload at the end of the queue. Once it has returned, the upload survives a crash.
func (a *Arena) Submit(contestID string, upload Upload) (view.Submission, error) {
	h, err := a.find(contestID)
	if err != nil {
		return view.Submission{}, err
	}
	action := scoreboard.Upload
	if upload.Staff != nil {
		action = scoreboard.UploadAsStaff
	}
	var record store.Submission
	err = a.change(h, action, func(s *scoreboard.Scoreboard, now time.Time) (_ touched, err error) {
		if record, err = a.enqueue(s, upload, now); err != nil {
			return touched{}, err
		}
		return touched{submissions: []int64{record.ID}}, nil
	})
	if err != nil {
		return view.Submission{}, err
	}
	if record.TicketID != nil {
		a.changed(h.id, ticketKey(*record.TicketID))
	}

	shown := show(h.current.Load(), store.Judged{Submission: record, State: contest.Waiting}, a.queue.Snapshot())
	if shown.State == contest.Waiting && shown.Position == 0 { // it has finished already
		return a.Submission(shown.Secret)
	}
	return shown, nil
}

func (a *Arena) enqueue(s *scoreboard.Scoreboard, upload Upload, now time.Time) (store.Submission, error) {
	c := s.Contest()
	record := store.Submission{
		Contest: c.ID, Secret: new(cmp.Or(upload.Secret, uuid.NewString())), Role: contest.ByStudent, UploadedAt: store.At(now), EraseUpload: !c.KeepsUploads(now),
	}
	switch {
	case s.Stage(now) != scoreboard.Open:
		record.Role = contest.ByStaff
	case c.Tickets != contest.NoTickets:
		ticket, err := a.ticket(c, upload.Ticket)
		if err != nil {
			return record, err
		}
		record.TicketID, record.Pseudonym = &ticket.ID, ticket.Pseudonym
	}
	read, err := source.Read(c.Kit, upload.Files, upload.Language)
	if err != nil {
		return record, err
	}
	record.Language = read.Language

	record, err = a.queue.Enqueue(queue.Arrival{
		Contest: c, Submission: record, Upload: read.Content, Earlier: upload.Earlier, Address: upload.Address,
	})
	if store.IsTaken(err) {
		return record, ErrSecretTaken
	}
	if store.IsFull(err) {
		slog.Error("an upload was refused: free some room on the data directory's disk", "error", err)
		return record, contest.DiskFull()
	}
	if err != nil {
		return record, fmt.Errorf("store an upload: %w", err)
	}
	return record, nil
}
