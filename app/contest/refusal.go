package contest

// Refusal is a failure that the user can mend. Its message gives the cause and the next step.
type Refusal struct {
	Reason  Reason
	Code    string // stable, for programs
	Message Text
}

// Reason is the broad kind of a refusal, from which a status code follows.
type Reason int

// The reasons.
const (
	Invalid Reason = iota
	Unauthorized
	Forbidden
	NotFound
	Conflict
	TooLarge
	TooMany
	NoRoom
)

// Refuse makes a Refusal. Format and values are as for [Say].
func (r Reason) Refuse(code, format string, values ...string) *Refusal {
	return &Refusal{Reason: r, Code: code, Message: Say(format, values...)}
}

// RefuseInEnglish makes a Refusal that is not translated, for staff or for a program.
func (r Reason) RefuseInEnglish(code, message string) *Refusal {
	return &Refusal{Reason: r, Code: code, Message: Text{Format: "%s", Values: []string{message}}}
}

func (r *Refusal) Error() string { return r.Message.String() }
