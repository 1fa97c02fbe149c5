package arena

import (
	"errors"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

// sessionID names a signed-in browser for other staff. It is part of a hash, so it signs nobody in.
func sessionID(hash string) string { return hash[:12] }

// Sessions returns the browsers that are signed in, newest first.
func (s *Staff) Sessions() (sessions []view.Session, err error) {
	stored, err := s.arena.store.Sessions(store.At(s.arena.now()))
	for _, session := range stored {
		switch issuerErr := s.arena.checkIssuer(session); {
		case issuerErr == nil:
			sessions = append(sessions, view.Session{
				ID: sessionID(session.Hash), Name: session.Name, Since: session.IssuedAt.Time(), Own: session.Hash == s.session,
			})
		case !errors.Is(issuerErr, store.ErrNotFound):
			return nil, issuerErr
		}
	}
	return sessions, err
}

// EndSession signs a browser out.
func (s *Staff) EndSession(id string) error {
	stored, err := s.arena.store.Sessions(store.At(s.arena.now()))
	if err != nil {
		return err
	}
	for _, session := range stored {
		if sessionID(session.Hash) == id {
			_, err := s.arena.store.RemoveCredential(session.Hash)
			return s.audited(err, "sign out", session.Name)
		}
	}
	return contest.NotFound.RefuseInEnglish("unknown_session", "That browser is no longer signed in.")
}
