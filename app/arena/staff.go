package arena

import (
	"fmt"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"flavium/app/contest"
	"flavium/app/scoreboard"
	"flavium/app/store"
)

// Staff is someone who has shown a credential. What they change is audited under their name.
type Staff struct {
	Name    string
	session string // its hash, if the credential was a browser's
	arena   *Arena
}

// Console stands for whoever controls the server's process, as by a signal.
func (a *Arena) Console() *Staff { return &Staff{Name: consoleName, arena: a} }

// change takes an action on a contest, and audits it under a name.
func (s *Staff) change(contestID string, action scoreboard.Action, name string, do write) error {
	return s.audited(s.arena.changeContest(contestID, action, do), name, contestID)
}

// changeMany is change for an action on a number of results, which it returns.
func (s *Staff) changeMany(contestID string, action scoreboard.Action, name string, do func(*scoreboard.Scoreboard) (int, touched, error)) (n int, err error) {
	err = s.arena.changeContest(contestID, action, func(board *scoreboard.Scoreboard, _ time.Time) (changed touched, err error) {
		n, changed, err = do(board)
		return changed, err
	})
	return n, s.audited(err, name, fmt.Sprintf("%s: %d", contestID, n))
}

// changeSubmission is change for an action on one submission.
func (s *Staff) changeSubmission(submission int64, action scoreboard.Action, name string, do func(*scoreboard.Scoreboard, store.Judged) (touched, error)) error {
	return s.onSubmission(submission, name, func(record store.Judged) error {
		return s.arena.changeContest(record.Contest, action, func(board *scoreboard.Scoreboard, _ time.Time) (touched, error) { return do(board, record) })
	})
}

// onSubmission finds a submission, and audits what is done with it.
func (s *Staff) onSubmission(submission int64, name string, do func(store.Judged) error) error {
	record, err := s.arena.byID(submission)
	if err != nil {
		return err
	}
	return s.audited(do(record), name, nameOf(record))
}

// nameOf names a submission in the audit log.
func nameOf(record store.Judged) string {
	return fmt.Sprintf("%s: %s (#%d)", record.Contest, record.Pseudonym, record.ID)
}

// audited audits an action unless it failed, and returns its error.
func (s *Staff) audited(err error, action, detail string) error {
	if err == nil {
		s.audit(action, detail)
	}
	return err
}

func (s *Staff) audit(action, detail string) {
	audit(s.arena.store, s.arena.now(), s.Name, action, detail)
	s.arena.staffChanged()
}

// audit cannot undo the action, so a failure is only logged.
func audit(s *store.Store, now time.Time, staff, action, detail string) {
	if err := s.Audit(store.AuditEntry{DoneAt: store.At(now), Staff: staff, Action: action, Detail: detail}); err != nil {
		slog.Error("an action is missing from the audit log", "staff", staff, "action", action, "error", err)
	}
}

// staffText checks a short text that students will read.
func staffText(text, what string) (string, error) {
	const longest = 500
	if text = strings.TrimSpace(text); text == "" || utf8.RuneCountInString(text) > longest {
		return "", contest.Invalid.RefuseInEnglish("bad_text", fmt.Sprintf("Write the %s in 1 to %d characters.", what, longest))
	}
	return text, nil
}
