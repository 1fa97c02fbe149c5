package queue

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/store"
)

// anonymousGrace is how many uploads that name no person may wait from one
// address before further ones take turns as if they were one person's.
const anonymousGrace = 10

// Arrival is an upload on its way into the queue.
type Arrival struct {
	Contest *contest.Contest
	// Submission is stored as it is, but for its id and, if empty, its pseudonym.
	Submission store.Submission
	Upload     []byte

	// Earlier holds the secrets of the same person's other submissions, and
	// Address is where the upload came from. Neither is stored.
	Earlier []string
	Address string
}

// Enqueue stores a submission with its job. Once it has returned, the upload survives a crash.
func (q *Queue) Enqueue(arrival Arrival) (store.Submission, error) {
	place, err := q.takeTurn(arrival)
	if err != nil {
		return store.Submission{}, err
	}
	submission := arrival.Submission
	job := store.Job{Purpose: contest.Judge, State: contest.Waiting, Turn: place.Turn, QueuedAt: submission.UploadedAt}
	err = q.store.Write(func(tx *gorm.DB) (err error) {
		if submission.Pseudonym == "" {
			if submission.Pseudonym, err = store.FreePseudonym(tx, submission.Contest); err != nil {
				return err
			}
		}
		if err := tx.Create(&submission).Error; err != nil {
			return err
		}
		if err := useTicket(tx, arrival.Contest, submission); err != nil {
			return err
		}
		if err := tx.Create(&store.Upload{SubmissionID: submission.ID, Content: arrival.Upload}).Error; err != nil {
			return err
		}
		job.SubmissionID = submission.ID
		return tx.Select("submission_id", "purpose", "state", "turn", "queued_at").Create(&job).Error
	})
	q.update(func() {
		q.arriving = slices.DeleteFunc(q.arriving, func(e *Entry) bool { return e == place })
		if err == nil {
			entry := *place
			entry.JobID, entry.SubmissionID, entry.Pseudonym = job.ID, submission.ID, submission.Pseudonym
			q.insert(&entry)
		}
	})
	return submission, err
}

// takeTurn gives an upload the turn after the one being served, or after its
// person's last unfinished one. So with one upload each the queue is first come,
// first served, and whoever uploads many lets the others in between.
func (q *Queue) takeTurn(arrival Arrival) (*Entry, error) {
	s := arrival.Submission
	entry := &Entry{Contest: s.Contest, Role: s.Role, Purpose: contest.Judge, UploadedAt: s.UploadedAt, Secret: *s.Secret}
	if s.TicketID != nil {
		entry.TicketID = *s.TicketID
	}
	if arrival.Address != "" {
		entry.address = maphash.String(q.seed, arrival.Address)
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	var lastTurn, lastAnonymousTurn int64
	var inContest, fromAddress, anonymousFromAddress int
	others := slices.Concat(q.waiting, q.arriving)
	for _, claim := range q.running {
		entry.join(claim.Entry, arrival.Earlier)
	}
	for _, other := range others {
		entry.join(other, arrival.Earlier)
	}
	for _, other := range others {
		sameAddress := entry.address != 0 && other.address == entry.address
		if other.Contest == entry.Contest {
			if inContest++; sameAddress {
				fromAddress++
			}
		}
		if entry.samePerson(other) || slices.Contains(arrival.Earlier, other.Secret) {
			lastTurn = max(lastTurn, other.Turn)
		}
		if sameAddress && other.anonymous {
			anonymousFromAddress++
			lastAnonymousTurn = max(lastAnonymousTurn, other.Turn)
		}
	}
	if s.Role == contest.ByStudent {
		if err := checkRoom(arrival.Contest.Kit.Limits.Waiting, inContest, fromAddress); err != nil {
			return nil, err
		}
	}
	entry.anonymous = entry.TicketID == 0 && entry.first == ""
	if entry.anonymous && anonymousFromAddress >= anonymousGrace {
		lastTurn = lastAnonymousTurn
	}
	entry.Turn = max(q.serving, lastTurn) + 1
	q.arriving = append(q.arriving, entry)
	return entry, nil
}

// join makes a new entry the same person's as another, if it names that one among its earlier submissions.
func (e *Entry) join(other *Entry, earlier []string) {
	if e.first == "" && slices.Contains(earlier, other.Secret) {
		e.first = cmp.Or(other.first, other.Secret)
	}
}

func (e *Entry) samePerson(other *Entry) bool {
	if e.TicketID != 0 {
		return other.TicketID == e.TicketID
	}
	return e.first != "" && e.first == cmp.Or(other.first, other.Secret)
}

func checkRoom(limit, inContest, fromAddress int) error {
	if inContest >= limit {
		return contest.TooMany.Refuse("queue_full",
			"The queue is full: %s uploads are waiting. Try again in a few minutes.", strconv.Itoa(inContest))
	}
	if fromAddress >= (limit+1)/2 {
		return contest.TooMany.Refuse("queue_full",
			"The queue is full for your network: %s uploads from it are waiting. Try again in a few minutes.", strconv.Itoa(fromAddress))
	}
	return nil
}

func useTicket(tx *gorm.DB, c *contest.Contest, s store.Submission) error {
	if s.TicketID == nil || c.UploadsPerDay == 0 {
		return nil
	}
	used, err := store.CountTicketUses(tx, *s.TicketID, c.DayStart(s.UploadedAt.Time()))
	if err != nil {
		return err
	}
	if used >= c.UploadsPerDay {
		return contest.TooMany.Refuse("quota_used", "Your ticket has used its %s uploads for today. It gets new ones at midnight (%s).",
			strconv.Itoa(c.UploadsPerDay), c.Zone.String())
	}
	return tx.Create(&store.TicketUse{TicketID: *s.TicketID, SubmissionID: &s.ID, UsedAt: s.UploadedAt}).Error
}
