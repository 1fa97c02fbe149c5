package store

import "flavium/app/contest"

// Machine is a kind of machine that may time a contest.
type Machine struct {
	Contest string
	Kind    string
}

// Machines returns those of all contests, oldest first.
func (s *Store) Machines() (found []Machine, err error) {
	err = s.reader.Order("id").Find(&found).Error
	return found, err
}

// AddMachine lets a kind of machine time a contest.
func (s *Store) AddMachine(contestID, kind string) error {
	return s.exec("INSERT OR IGNORE INTO machines (contest, kind) VALUES (?, ?)", contestID, kind)
}

// ForgetIdleMachines frees the contests in which no student has a time that could be ranked.
func (s *Store) ForgetIdleMachines() error {
	return s.exec(`DELETE FROM machines WHERE NOT EXISTS (
		SELECT 1 FROM submissions s JOIN jobs j ON j.submission_id = s.id
		WHERE s.contest = machines.contest AND s.role = 'student' AND NOT s.archived AND j.verdict = 'scored')`)
}

// DrainedWorkers returns the names of the workers that are to get no jobs.
func (s *Store) DrainedWorkers() (names []string, err error) {
	err = s.reader.Table("drained_workers").Pluck("name", &names).Error
	return names, err
}

// SetDrained records whether a worker is to get no jobs.
func (s *Store) SetDrained(name string, drained bool) error {
	statement := "DELETE FROM drained_workers WHERE name = ?"
	if drained {
		statement = "INSERT OR IGNORE INTO drained_workers (name) VALUES (?)"
	}
	return s.exec(statement, name)
}

// FinalClaim says whose a contest's final is.
type FinalClaim struct {
	Worker  string // who has a job of it running or done; empty if nobody has
	LastJob int64
}

// FinalClaim returns the zero value if the contest has no final.
func (s *Store) FinalClaim(contestID string) (claim FinalClaim, err error) {
	err = s.batch(contestID, contest.Final).
		Select("ifnull(max(iif(j.state = 'running' OR j.revision <> '', j.worker, '')), ''), ifnull(max(j.id), 0)").
		Row().Scan(&claim.Worker, &claim.LastJob)
	return claim, err
}
