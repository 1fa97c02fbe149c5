package arena

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"flavium/app/contest"
	"flavium/app/store"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 12 * time.Hour
	linkLife    = 24 * time.Hour
)

// Staff is someone who has shown a credential. What they change is audited under their name.
type Staff struct {
	Name  string
	arena *Arena
}

// Console stands for whoever controls the server's process, as by a signal.
func (a *Arena) Console() *Staff { return &Staff{Name: consoleName, arena: a} }

func refuseStranger() error {
	return contest.Unauthorized.RefuseInEnglish("unauthorized", `This needs a valid staff token. "flavium staff add NAME" makes one.`)
}

// Authenticate returns the holder of a staff token.
func (a *Arena) Authenticate(token string) (*Staff, error) {
	if token = strings.TrimSpace(token); token == "" {
		return nil, refuseStranger()
	}
	hash := contest.HashSecret(token)
	// A stored token is too random to guess, so nobody's guessing can lock its holder out.
	stored, err := a.store.Credential(store.Token, hash, store.At(a.now()))
	if !errors.Is(err, store.ErrNotFound) {
		return a.staff(stored.Name, err)
	}
	return a.staff(adminName, a.guesses.try(func() bool { return a.isAdminToken(hash) }))
}

func (a *Arena) staff(name string, err error) (*Staff, error) {
	if err != nil {
		return nil, err
	}
	return &Staff{Name: name, arena: a}, nil
}

func (a *Arena) isAdminToken(hash string) bool {
	token := strings.TrimSpace(a.options.AdminToken)
	return token != "" && subtle.ConstantTimeCompare([]byte(hash), []byte(contest.HashSecret(token))) == 1
}

// SignIn trades a staff token or the code of a one-time link for a session.
func (a *Arena) SignIn(secret string) (session string, err error) {
	now := a.now()
	hash := contest.HashSecret(strings.TrimSpace(secret))
	credential := store.Credential{Kind: store.Session, IssuedAt: store.At(now), ExpiresAt: store.At(now.Add(SessionLife))}
	used := false
	if _, err := a.store.Credential(store.Link, hash, store.At(now)); err == nil {
		if used, err = a.store.RemoveCredential(hash); err != nil {
			return "", err
		}
	}
	staff := &Staff{Name: linkName, arena: a}
	if !used {
		if staff, err = a.Authenticate(secret); err != nil {
			return "", err
		}
		credential.Issuer = hash
	}
	session = rand.Text()
	credential.Hash, credential.Name = contest.HashSecret(session), staff.Name
	_, err = a.store.AddCredential(credential)
	return session, staff.did(err, "sign in", "")
}

// Session returns who is signed in with a session. It ends with the token that began it.
func (a *Arena) Session(session string) (*Staff, error) {
	if session == "" {
		return nil, refuseStranger()
	}
	now := store.At(a.now())
	stored, err := a.store.Credential(store.Session, contest.HashSecret(session), now)
	if err == nil && stored.Issuer != "" && !a.isAdminToken(stored.Issuer) {
		_, err = a.store.Credential(store.Token, stored.Issuer, now)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = refuseStranger()
	}
	return a.staff(stored.Name, err)
}

// SignOut ends a session.
func (a *Arena) SignOut(session string) error {
	_, err := a.store.RemoveCredential(contest.HashSecret(session))
	return err
}

// FirstLink returns the code of a one-time sign-in link, or "" if there is a
// stored staff token. It voids earlier links.
func (a *Arena) FirstLink() (string, error) {
	tokens, err := a.store.Tokens()
	if err = errors.Join(err, a.store.RemoveLinks()); err != nil || len(tokens) > 0 {
		return "", err
	}
	code, now := rand.Text(), a.now()
	_, err = a.store.AddCredential(store.Credential{
		Hash: contest.HashSecret(code), Kind: store.Link, Name: linkName, IssuedAt: store.At(now), ExpiresAt: store.At(now.Add(linkLife)),
	})
	return code, err
}

// did audits an action unless it failed, and returns its error.
func (s *Staff) did(err error, action, format string, args ...any) error {
	if err == nil {
		audit(s.arena.store, s.arena.now(), s.Name, action, fmt.Sprintf(format, args...))
		s.arena.changes.clock.Add(1)
		s.arena.options.Hub.Wake(StaffTopic())
	}
	return err
}

// audit cannot undo the action, so a failure is only logged.
func audit(s *store.Store, now time.Time, staff, action, detail string) {
	if err := s.Audit(store.AuditEntry{DoneAt: store.At(now), Staff: staff, Action: action, Detail: detail}); err != nil {
		slog.Error("an action is missing from the audit log", "staff", staff, "action", action, "error", err)
	}
}

// guessLimit slows wrong tokens to two a second, after twenty at once. It
// counts all senders together, so it needs no addresses.
type guessLimit struct {
	mu    sync.Mutex
	clear time.Time // when the wrong guesses so far will have been paid for
}

func (g *guessLimit) try(right func() bool) error {
	const cost, free, longestWait = 500 * time.Millisecond, 10 * time.Second, 5 * time.Second
	g.mu.Lock()
	debt := max(time.Until(g.clear), 0)
	if debt > free+longestWait {
		g.mu.Unlock()
		return contest.TooMany.RefuseInEnglish("too_many_guesses", "Too many wrong tokens have been tried. Wait a few seconds and try again.")
	}
	ok := right()
	if !ok || debt > free {
		g.clear = time.Now().Add(debt + cost)
	}
	g.mu.Unlock()
	time.Sleep(debt - free)
	if !ok {
		return refuseStranger()
	}
	return nil
}
