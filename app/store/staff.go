package store

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// CredentialKind says what a credential is for.
type CredentialKind string

// The kinds of credential.
const (
	Token   CredentialKind = "token"   // named and lasting
	Link    CredentialKind = "link"    // signs in once
	Session CredentialKind = "session" // a signed-in browser
)

// Credential is the hash of a secret that stands for a member of staff.
type Credential struct {
	Hash      string
	Kind      CredentialKind
	Name      string
	Issuer    string
	IssuedAt  Instant
	ExpiresAt Instant
}

// AddCredential stores a credential, unless it is a token whose name is taken.
func (s *Store) AddCredential(c Credential) (added bool, err error) {
	err = s.Write(func(tx *gorm.DB) error {
		created := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&c)
		added = created.RowsAffected > 0
		return created.Error
	})
	return added, err
}

// Credential returns the credential with a hash, if it has not expired.
func (s *Store) Credential(kind CredentialKind, hash string, now Instant) (found Credential, err error) {
	err = s.reader.Where("kind = ? AND hash = ? AND (expires_at = 0 OR expires_at > ?)", kind, hash, now).Take(&found).Error
	return found, err
}

// Tokens returns the staff tokens by name.
func (s *Store) Tokens() (found []Credential, err error) {
	err = s.reader.Where("kind = ?", Token).Order("name").Find(&found).Error
	return found, err
}

// Sessions returns the sessions that have not expired, newest first.
func (s *Store) Sessions(now Instant) (found []Credential, err error) {
	err = s.reader.Where("kind = ? AND expires_at > ?", Session, now).Order("issued_at DESC").Find(&found).Error
	return found, err
}

// RemoveCredential deletes a credential, and reports whether it was there.
func (s *Store) RemoveCredential(hash string) (bool, error) {
	return s.removeCredentials("hash = ?", hash)
}

// RemoveToken deletes a named token, and reports whether it was there.
func (s *Store) RemoveToken(name string) (bool, error) {
	return s.removeCredentials("kind = 'token' AND name = ?", name)
}

// RemoveLinks deletes the sign-in links that have not been used.
func (s *Store) RemoveLinks() error {
	_, err := s.removeCredentials("kind = ?", string(Link))
	return err
}

func (s *Store) removeCredentials(where, value string) (removed bool, err error) {
	err = s.Write(func(tx *gorm.DB) error {
		deleted := tx.Where(where, value).Delete(&Credential{})
		removed = deleted.RowsAffected > 0
		return deleted.Error
	})
	return removed, err
}

// AuditEntry records one action by staff.
type AuditEntry struct {
	ID     int64
	DoneAt Instant
	Staff  string
	Action string
	Detail string
}

// Audit adds to the audit log.
func (s *Store) Audit(entry AuditEntry) error {
	return s.Write(func(tx *gorm.DB) error { return tx.Create(&entry).Error })
}

// AuditLog returns a stretch of the audit log, newest first.
func (s *Store) AuditLog(offset, limit int) (found []AuditEntry, err error) {
	err = s.reader.Order("id DESC").Offset(offset).Limit(limit).Find(&found).Error
	return found, err
}
