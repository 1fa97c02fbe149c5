package arena

import "flavium/app/view"

// Workers returns who evaluates jobs, the server first.
func (s *Staff) Workers() (view.Workers, error) { return s.arena.dispatcher.Workers() }

// Drain lets a worker finish its job and gives it no more.
func (s *Staff) Drain(name string) error {
	return s.audited(s.arena.dispatcher.SetDrained(name, true), "drain", name)
}

// Undrain undoes Drain.
func (s *Staff) Undrain(name string) error {
	return s.audited(s.arena.dispatcher.SetDrained(name, false), "undrain", name)
}

// RetryBaselines has a worker run all baselines again.
func (s *Staff) RetryBaselines(name string) error {
	return s.audited(s.arena.dispatcher.Requalify(name), "retry baselines", name)
}

// Admit lets a worker, and every machine like it, time a contest beside those that have so far.
func (s *Staff) Admit(contestID, name string) error {
	if _, err := s.arena.find(contestID); err != nil {
		return err
	}
	return s.audited(s.arena.dispatcher.Admit(contestID, name), "admit", name+" to "+contestID)
}
