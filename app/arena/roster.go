package arena

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"flavium/app/contest"
	"flavium/app/store"
	"flavium/app/view"
)

// Names in the audit log that are not a token's.
const (
	adminName   = "admin token"
	linkName    = "sign-in link"
	consoleName = "console"
)

// Roster manages the named staff tokens. It needs only the database, so a command can use it beside a running server.
type Roster struct {
	store *store.Store
	now   func() time.Time
	by    string
}

// ConsoleRoster returns the roster for someone with access to the data directory.
func ConsoleRoster(s *store.Store) Roster { return Roster{store: s, now: time.Now, by: consoleName} }

// Roster returns the roster for a member of staff.
func (s *Staff) Roster() Roster { return Roster{store: s.arena.store, now: s.arena.now, by: s.Name} }

// Add makes a token. It is stored hashed, so this is the only time that it can be read.
func (r Roster) Add(name string) (token string, err error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > 40 || strings.ContainsFunc(name, unicode.IsControl) {
		return "", contest.Invalid.RefuseInEnglish("bad_name", "Give the token a name of 1 to 40 characters, such as its holder's.")
	}
	token = rand.Text()
	added := !slices.Contains([]string{adminName, linkName, consoleName}, name)
	if added {
		added, err = r.store.AddCredential(store.Credential{Hash: contest.HashSecret(token), Kind: store.Token, Name: name, IssuedAt: store.At(r.now())})
	}
	if err != nil {
		return "", err
	}
	if !added {
		return "", contest.Conflict.RefuseInEnglish("name_taken", fmt.Sprintf("The name %q is taken. Choose another, or remove that token first.", name))
	}
	audit(r.store, r.now(), r.by, "add staff", name)
	return token, nil
}

// Remove deletes a token, which also signs out the browsers that used it.
func (r Roster) Remove(name string) error {
	removed, err := r.store.RemoveToken(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	if !removed {
		return contest.NotFound.RefuseInEnglish("unknown_staff", fmt.Sprintf(`No token is named %q. "flavium staff list" shows the names.`, name))
	}
	audit(r.store, r.now(), r.by, "remove staff", name)
	return nil
}

// List returns the tokens' names.
func (r Roster) List() ([]view.StaffMember, error) {
	tokens, err := r.store.Tokens()
	members := make([]view.StaffMember, len(tokens))
	for i, token := range tokens {
		members[i] = view.StaffMember{Name: token.Name, Added: token.IssuedAt.Time()}
	}
	return members, err
}

// AuditLog returns a page of who did what, newest first.
func (s *Staff) AuditLog(offset, limit int) ([]view.AuditEntry, error) {
	stored, err := s.arena.store.AuditLog(offset, limit)
	entries := make([]view.AuditEntry, len(stored))
	for i, e := range stored {
		entries[i] = view.AuditEntry{At: e.DoneAt.Time(), Staff: e.Staff, Action: e.Action, Detail: e.Detail}
	}
	return entries, err
}
