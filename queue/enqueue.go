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
	row := store.Job{Purpose: contest.Judge, State: contest.Waiting, Turn: place.Turn, QueuedAt: submission.UploadedAt}
	err = q.store.WriteUpload(arrival.Upload, func(tx *gorm.DB) (_ int64, err error) {
		if submission.Pseudonym == "" {
			if submission.Pseudonym, err = store.FreePseudonym(tx, submission.Contest); err != nil {
				return 0, err
			}
		}
		if err := tx.Create(&submission).Error; err != nil {
			return 0, err
		}
		if err := useTicket(tx, arrival.Contest, submission); err != nil {
			return 0, err
		}
		row.SubmissionID = submission.ID
		return submission.ID, tx.Select("submission_id", "purpose", "state", "turn", "queued_at").Create(&row).Error
	})
	q.update(func() {
		q.arriving = slices.DeleteFunc(q.arriving, func(j *Job) bool { return j == place })
		if err == nil {
			job := *place
			job.ID, job.SubmissionID, job.Pseudonym = row.ID, submission.ID, submission.Pseudonym
			q.insert(&job)
		}
	})
	return submission, err
}

// takeTurn gives an upload the turn after the one being served, or after its
// person's last unfinished one. So with one upload each the queue is first come,
// first served, and whoever uploads many lets the others in between.
func (q *Queue) takeTurn(arrival Arrival) (*Job, error) {
	s := arrival.Submission
	job := &Job{Contest: s.Contest, Language: s.Language, Role: s.Role, Purpose: contest.Judge, UploadedAt: s.UploadedAt, Secret: *s.Secret}
	if s.TicketID != nil {
		job.TicketID = *s.TicketID
	}
	if arrival.Address != "" {
		job.address = maphash.String(q.seed, arrival.Address)
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	var lastTurn, lastAnonymousTurn int64
	var inContest, fromAddress, anonymousFromAddress int
	others := slices.Concat(q.waiting, q.arriving)
	for _, claim := range q.running {
		job.join(claim.Job, arrival.Earlier)
	}
	for _, other := range others {
		job.join(other, arrival.Earlier)
	}
	for _, other := range others {
		sameAddress := job.address != 0 && other.address == job.address
		if other.Contest == job.Contest {
			if inContest++; sameAddress {
				fromAddress++
			}
		}
		if job.samePerson(other) || slices.Contains(arrival.Earlier, other.Secret) {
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
	job.anonymous = job.TicketID == 0 && job.first == ""
	if job.anonymous && anonymousFromAddress >= anonymousGrace {
		lastTurn = lastAnonymousTurn
	}
	job.Turn = max(q.serving, lastTurn) + 1
	q.arriving = append(q.arriving, job)
	return job, nil
}

// join makes a new job the same person's as another, if it names that one among its earlier submissions.
func (j *Job) join(other *Job, earlier []string) {
	if j.first == "" && slices.Contains(earlier, other.Secret) {
		j.first = cmp.Or(other.first, other.Secret)
	}
}

func (j *Job) samePerson(other *Job) bool {
	if j.TicketID != 0 {
		return other.TicketID == j.TicketID
	}
	return j.first != "" && j.first == cmp.Or(other.first, other.Secret)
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
