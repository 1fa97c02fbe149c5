package arena

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"strings"
	"time"

	"flavium/app/contest"
	"flavium/app/store"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 12 * time.Hour
	linkLife    = 24 * time.Hour
)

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
	return a.staff(adminName, a.checkGuess(a.isAdminToken(hash)))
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
	return session, staff.audited(err, "sign in", "")
}

// Session returns who is signed in with a session. It ends with the token that began it.
func (a *Arena) Session(session string) (*Staff, error) {
	if session == "" {
		return nil, refuseStranger()
	}
	stored, err := a.store.Credential(store.Session, contest.HashSecret(session), store.At(a.now()))
	if err == nil {
		err = a.checkIssuer(stored)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = refuseStranger()
	}
	if err != nil {
		return nil, err
	}
	return &Staff{Name: stored.Name, session: stored.Hash, arena: a}, nil
}

// checkIssuer returns [store.ErrNotFound] if the token that began a session is no longer valid.
func (a *Arena) checkIssuer(session store.Credential) (err error) {
	if session.Issuer != "" && !a.isAdminToken(session.Issuer) {
		_, err = a.store.Credential(store.Token, session.Issuer, store.At(a.now()))
	}
	return err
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

// Wrong tokens are slowed for all senders together, which needs no addresses.
const (
	guessesPerSecond = 2
	guessesAtOnce    = 20
	longestGuessWait = 5 * time.Second
)

// checkGuess lets the right token pass freely while few wrong ones are tried. Otherwise it waits its turn like them.
func (a *Arena) checkGuess(right bool) error {
	if right && a.guesses.Tokens() >= 1 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestGuessWait)
	defer cancel()
	switch {
	case a.guesses.Wait(ctx) != nil:
		return contest.TooMany.RefuseInEnglish("too_many_guesses", "Too many wrong tokens have been tried. Wait a few seconds and try again.")
	case !right:
		return refuseStranger()
	default:
		return nil
	}
}
