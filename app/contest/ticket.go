package contest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"
)

// ticketAlphabet leaves out I, L, O and U, which are mistaken for others on paper.
const ticketAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// NewTicketCode returns 79 random bits as four groups of four characters. It
// starts with a letter, so that a spreadsheet never reads it as a number.
func NewTicketCode() string {
	var random [16]byte
	for random[0]%32 < 10 {
		_, _ = rand.Read(random[:]) // never fails
	}
	for i, b := range random {
		random[i] = ticketAlphabet[b%32]
	}
	return FormatTicketCode(string(random[:]))
}

// FormatTicketCode gives a typed code as it was issued.
func FormatTicketCode(typed string) string {
	var groups []string
	for group := range slices.Chunk([]rune(CleanTicketCode(typed)), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// CleanTicketCode forgives case, spaces, dashes and look-alike letters in a typed code.
func CleanTicketCode(typed string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToUpper(r); {
		case r == 'O':
			return '0'
		case r == 'I' || r == 'L':
			return '1'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return r
		}
		return -1
	}, typed)
}

// HashSecret is how ticket codes and staff tokens are stored. They are random
// and long, so a fast hash is enough.
func HashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// DayStart returns when the day of a ticket's quota began.
func (c *Contest) DayStart(now time.Time) time.Time {
	year, month, day := now.In(c.Zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, c.Zone)
}
