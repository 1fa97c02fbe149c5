package contest

// DefaultLogBudget is how much all stored logs may take, unless staff say otherwise.
const DefaultLogBudget = 4 * GiB

// LogBudget is the room for all stored logs.
type LogBudget struct {
	Limit Bytes // as staff set it
	Used  Bytes
	Free  Bytes // on the disk
}

// Total returns how much logs may take: the limit, but no more than they leave free on the disk.
func (b LogBudget) Total() Bytes { return min(b.Limit, max(b.Used+b.Free, 0)/2) }

// Allowance returns how much of each of a job's two logs may be stored, given how much its sender has stored before.
//
// It is a small share of what is left, so logs get shorter as the budget fills.
// A sender's own logs count fourfold, which stops one at a quarter of what the
// others leave. While half of the budget is left, even that sender keeps enough
// for a compiler's errors, because a lecture hall may share its address.
func (b LogBudget) Allowance(sent Bytes) Bytes {
	const share, least = 64, 8 * KiB
	left := b.Total() - b.Used
	allowance := max((left-3*min(sent, b.Used))/share, 0)
	if left > b.Total()/2 {
		return max(allowance, least)
	}
	return allowance
}
