package store

import (
	"crypto/ed25519"
	"crypto/rand"
	"fmt"

	"gorm.io/gorm"
)

// ReceiptKey returns the key that signs receipts, and makes it if there is none yet.
func (s *Store) ReceiptKey() (ed25519.PrivateKey, error) {
	var seeds [][]byte
	read := func(db *gorm.DB) error {
		return db.Table("keys").Where("name = 'receipts'").Pluck("value", &seeds).Error
	}
	err := read(s.reader)
	if err == nil && len(seeds) == 0 {
		err = s.Write(func(tx *gorm.DB) error {
			seed := make([]byte, ed25519.SeedSize)
			rand.Read(seed)
			if err := tx.Exec("INSERT OR IGNORE INTO keys (name, value) VALUES ('receipts', ?)", seed).Error; err != nil {
				return err
			}
			return read(tx)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("read the key for receipts: %w", err)
	}
	return ed25519.NewKeyFromSeed(seeds[0]), nil
}
