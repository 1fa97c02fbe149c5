package contest

// Ranking is a contest's rule for who stands where. Its zero value is the usual
// one: the sum of the scores, then the time, with each ticket's best result.
type Ranking struct {
	By       Measure
	Relative bool // an instance earns up to 100, by how close it comes to the best
	Combine  Combination
	Require  Requirement
	Penalty  float64 // a failed instance is charged this many times the limit, and at least once
	Ties     Ties
	Entry    RowHolder
}

// Measure is what an instance is valued by.
type Measure string

// The measures.
const (
	ByScore Measure = "score"
	ByTime  Measure = "time"
)

// Combination makes one figure of the instances' values.
type Combination string

// The combinations.
const (
	Sum     Combination = "sum"
	Mean    Combination = "mean"
	Geomean Combination = "geomean"
)

// Requirement is what a scored result must meet to be ranked. Samples count for it.
type Requirement string

// The requirements.
const (
	AnyAccepted  Requirement = "any"
	AllAccepted  Requirement = "all"
	NoneRejected Requirement = "no-rejected"
)

// MetBy reports whether a scored result with these instances meets the requirement.
func (r Requirement) MetBy(instances Breakdown) bool {
	switch r {
	case AllAccepted:
		return !instances.has(anyFailed)
	case NoneRejected:
		return !instances.has(anyRejected)
	default:
		return true
	}
}

// Ties says what parts equal scores.
type Ties string

// The ways to settle a tie.
const (
	TiesByTime   Ties = "time"
	TiesByUpload Ties = "upload"
	TiesShared   Ties = "shared"
)

// RowHolder says which of a ticket's ranked results holds its row.
type RowHolder string

// The row holders.
const (
	BestEntry   RowHolder = "best"
	LastEntry   RowHolder = "last"
	ChosenEntry RowHolder = "chosen" // and the best, until its owner has chosen
)
