package queue

import (
	"slices"

	"gorm.io/gorm"

	"flavium/app/contest"
	"flavium/app/store"
)

// senders counts how much each sender's logs have taken since the start. Many
// addresses share each count, so none can be told from it.
type senders [1 << 12]contest.Bytes

// of returns the count of a job's sender: an issued ticket, which nobody can make
// more of, or else the address. Jobs that came from no known address share one.
func (s *senders) of(claim *Claim) *contest.Bytes {
	sender := claim.address
	if claim.Rules.Tickets == contest.IssuedTickets && claim.TicketID != 0 {
		sender = uint64(claim.TicketID)
	}
	return &s[sender%uint64(len(s))]
}

// budgeted is what the budget lets stay of a job's logs.
type budgeted struct {
	store.Logs
	size contest.Bytes
}

// logsToStore ends a job's logs, and cuts them to their sender's allowance. It needs q.transition.
func (q *Queue) logsToStore(claim *Claim) (logs budgeted, err error) {
	budget, err := q.store.LogBudget()
	if err != nil {
		return logs, err
	}
	claim.Progress.Log.Flush()
	claim.Progress.StaffLog.Flush()
	// Each is cut by itself, or a student's log would tell how much was printed on hidden instances.
	allowance := budget.Allowance(*q.logged.of(claim))
	logs.Student, logs.Shortened = contest.Shorten(claim.Progress.Log.Read(0).Chunks, allowance)
	logs.Staff, _ = contest.Shorten(claim.Progress.StaffLog.Read(0).Chunks, allowance)
	for _, chunk := range slices.Concat(logs.Student, logs.Staff) {
		logs.size += contest.Bytes(len(chunk.Data))
	}
	return logs, nil
}

// storeLogs needs q.transition.
func (q *Queue) storeLogs(tx *gorm.DB, claim *Claim, logs budgeted) error {
	size, err := store.AddLogs(tx, claim.ID, logs.Logs)
	*q.logged.of(claim) += size
	return err
}
