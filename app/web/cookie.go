package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"flavium/app/contest"
)

// uploads is what a browser remembers of its submissions to one contest, in one
// cookie. Their secret ids are derived from a key that only the browser keeps. So the
// cookie does not grow, and the server stores nothing that links two submissions.
//
// The cookie's fields are parted by dots, and are in base64. One starts with a tilde
// and has the key's 16 bytes and the count in 4. Each other lists a submission:
// its id's 16 bytes, the upload time in 4, and the pseudonym.
type uploads struct {
	key    [16]byte // zero before the first upload
	count  uint32   // how many ids have been taken
	listed []listed // from before there was a key, newest first
}

type listed struct {
	id        uuid.UUID
	uploaded  time.Time
	pseudonym string
}

const (
	// mostDerived is how many of a browser's latest submissions to one contest it finds again.
	mostDerived = 2000
	// lookAhead finds those that the count has missed, because an answer was lost or two tabs uploaded at once.
	lookAhead = 8

	mostListed  = 24
	fieldHead   = 16 + 4
	longestName = 48
)

// decodeUploads ignores fields that are damaged or have expired.
func decodeUploads(cookie string, now time.Time) (u uploads) {
	for field := range strings.SplitSeq(cookie, ".") {
		field, isKey := strings.CutPrefix(field, "~")
		raw, err := base64.RawURLEncoding.DecodeString(field)
		switch {
		case err != nil || len(raw) < fieldHead:
		case isKey:
			u.key, u.count = [16]byte(raw), binary.BigEndian.Uint32(raw[16:])
		case len(raw) > fieldHead && len(raw) <= fieldHead+longestName && utf8.Valid(raw[fieldHead:]):
			entry := listed{uuid.UUID(raw), time.Unix(int64(binary.BigEndian.Uint32(raw[16:])), 0), string(raw[fieldHead:])}
			known := slices.ContainsFunc(u.listed, func(l listed) bool { return l.id == entry.id })
			if !known && now.Sub(entry.uploaded) < contest.Retention && len(u.listed) < mostListed {
				u.listed = append(u.listed, entry)
			}
		}
	}
	return u
}

func (u uploads) encode() string {
	field := func(head [16]byte, number uint32, rest string) string {
		return base64.RawURLEncoding.EncodeToString(append(binary.BigEndian.AppendUint32(head[:], number), rest...))
	}
	fields := []string{"~" + field(u.key, u.count, "")}
	for _, l := range u.listed {
		fields = append(fields, field(l.id, uint32(l.uploaded.Unix()), l.pseudonym))
	}
	return strings.Join(fields, ".")
}

// secret derives the id of a submission. It looks like a random one, and says nothing about the key or any other.
func (u uploads) secret(number uint32) string {
	return uuid.NewHash(hmac.New(sha256.New, u.key[:]), uuid.Nil, binary.BigEndian.AppendUint32(nil, number), 4).String()
}

// take returns an id that has not been taken yet.
func (u *uploads) take() string {
	if u.key == [16]byte{} {
		rand.Read(u.key[:])
	}
	u.count++
	return u.secret(u.count - 1)
}

// secrets returns the ids that may be the browser's: the listed ones, and up to so many of the latest derived.
func (u uploads) secrets(latest uint32) (secrets []string) {
	for _, l := range u.listed {
		secrets = append(secrets, l.id.String())
	}
	if u.key != [16]byte{} {
		derived := min(u.count, latest)
		for i := range derived + lookAhead {
			secrets = append(secrets, u.secret(u.count-derived+i))
		}
	}
	return secrets
}

func uploadsCookie(contestID string) string { return "flavium_" + contestID }
func ticketCookie(contestID string) string  { return "flavium-ticket_" + contestID }

func (s *server) uploads(c *fiber.Ctx, contestID string) uploads {
	return decodeUploads(c.Cookies(uploadsCookie(contestID)), s.arena.Now())
}

// setCookie sets a cookie that no script and no other site's request gets. An empty value deletes it.
func (s *server) setCookie(c *fiber.Ctx, name, value string, life time.Duration) {
	cookie := &fiber.Cookie{
		Name: name, Value: value, Path: s.site.Path() + "/", MaxAge: int(life.Seconds()),
		HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode, Secure: s.site.Secure(c),
	}
	if value == "" {
		cookie.MaxAge, cookie.Expires = 0, time.Unix(1, 0)
	}
	c.Cookie(cookie)
}
