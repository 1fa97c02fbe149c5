package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/app/e2e/rig"
	"flavium/app/store"
)

// course is the size of a contest's past.
type course struct {
	submissions int
	students    int // with tickets, kept uploads, logs and instances; 0 is bare results
	// scoredInstances gives each bare result so many instances, with scores below a million.
	scoredInstances int
}

// seed stores three weeks of made-up results for the folder's first contest, which running them would take hours to do.
func seed(b *testing.B, folder *rig.Folder, size course) {
	loaded, err := config.Load(b.Context(), folder.Config(), config.Options{DataDir: folder.Data})
	rig.Must(b, err)
	c, random, start := loaded.Contests[0], rand.New(rand.NewPCG(uint64(time.Now().Unix()), 0)), time.Now().Add(-21*24*time.Hour)
	s, err := store.Open(b.Context(), folder.Data)
	rig.Must(b, err)
	defer s.Close()
	hashes := make([]string, size.students)
	for i := range hashes {
		hashes[i] = uuid.NewString()
	}
	tickets, err := s.IssueTickets(c.ID, hashes, start)
	rig.Must(b, err)

	taken := map[string]bool{}
	var rows past
	for id := int64(1); id <= int64(size.submissions); id++ {
		at := store.At(start.Add(20 * 24 * time.Hour / time.Duration(size.submissions) * time.Duration(id)))
		submission := store.Submission{ID: id, Contest: c.ID, Secret: new(uuid.NewString()), Role: contest.ByStudent, UploadedAt: at}
		for collisions := 0; submission.Pseudonym == "" || taken[submission.Pseudonym]; collisions++ {
			submission.Pseudonym = contest.Pseudonym(collisions)
		}
		taken[submission.Pseudonym] = true
		took := contest.RoundTime(time.Duration(random.Int64N(int64(20 * time.Second))))
		job := store.Job{ID: id, SubmissionID: id, Purpose: contest.Judge, State: contest.Finished, Attempt: 1, Worker: "server",
			QueuedAt: at, StartedAt: at + store.Instant(random.IntN(1e7)), FinishedAt: at + 2e7, Outcome: store.Outcome{
				Revision: c.Kit.Revision, Verdict: contest.Scored, CPU: took, Memory: 40 * contest.MiB,
				Standing: contest.Standing{Score: float64(random.IntN(100)), Time: took}, Spread: contest.Spread{Runs: 1, Fastest: took, Slowest: took},
			}}
		var instances []contest.InstanceResult
		for range size.scoredInstances {
			instances = append(instances, contest.InstanceResult{Counts: true, Verdict: contest.Accepted, Score: contest.RoundScore(1e6 * random.Float64()), Time: took / 100})
		}
		job.Breakdown, job.Accepted = []byte(contest.NewBreakdown(instances)), len(instances)
		if size.students > 0 {
			ticket := &tickets[random.IntN(len(tickets))]
			submission.TicketID, submission.Pseudonym = &ticket.ID, ticket.Pseudonym
		}
		if rows.submissions, rows.jobs = append(rows.submissions, submission), append(rows.jobs, job); size.students > 0 {
			rows.addDetails(id, random)
		}
	}
	rig.Must(b, s.Write(func(tx *gorm.DB) error {
		err := errors.Join(tx.Create(rows.submissions).Error, tx.Create(rows.jobs).Error, tx.Create(rows.reports).Error)
		logs := store.Logs{Student: []contest.Chunk{{Data: []byte(strings.Repeat("a line of output\n", 30))}}}
		for i, upload := range rows.uploads {
			_, logsErr := store.AddLogs(tx, int64(i+1), logs)
			err = errors.Join(err, logsErr, store.AddUpload(tx, int64(i+1), upload))
		}
		return err
	}))
}

type past struct {
	submissions []store.Submission
	jobs        []store.Job
	reports     []store.Report
	uploads     [][]byte
}

func (p *past) addDetails(id int64, random *rand.Rand) {
	report := store.Report{JobID: id}
	for i := range 20 {
		verdict := []contest.Verdict{contest.Accepted, contest.Accepted, contest.Rejected}[random.IntN(3)]
		report.Instances = append(report.Instances, contest.InstanceResult{Name: fmt.Sprint("secret/", i), Counts: true, Verdict: verdict, Time: time.Duration(random.IntN(1e9))})
	}
	var source strings.Builder
	for range 100 {
		fmt.Fprintf(&source, "value_%d=$((%d * %d))\n", random.IntN(50), random.IntN(1e6), random.IntN(1e3))
	}
	p.jobs[len(p.jobs)-1].Breakdown = []byte(contest.NewBreakdown(report.Instances))
	p.reports, p.uploads = append(p.reports, report), append(p.uploads, []byte(source.String()+rig.Score(1)))
}
