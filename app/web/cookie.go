package web

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"flavium/app/contest"
	"flavium/app/view"
)

// A browser remembers its submissions in one cookie for each contest. Entries
// are parted by dots, and each is the base64 of the id's 16 bytes, the upload
// time in 4, and the pseudonym.
const (
	// mostRemembered keeps the cookies of several contests within what proxies accept.
	mostRemembered = 24
	entryHead      = 16 + 4
	longestName    = 48
)

type remembered struct {
	id        uuid.UUID
	uploaded  time.Time
	pseudonym string
}

// decodeRemembered returns a cookie's sound entries, newest first.
func decodeRemembered(cookie string, now time.Time) (entries []remembered) {
	for field := range strings.SplitSeq(cookie, ".") {
		raw, err := base64.RawURLEncoding.DecodeString(field)
		if err != nil || len(raw) <= entryHead || len(raw) > entryHead+longestName || !utf8.Valid(raw[entryHead:]) {
			continue
		}
		entry := remembered{uuid.UUID(raw), time.Unix(int64(binary.BigEndian.Uint32(raw[16:])), 0), string(raw[entryHead:])}
		known := slices.ContainsFunc(entries, func(e remembered) bool { return e.id == entry.id })
		if !known && now.Sub(entry.uploaded) < contest.Retention && len(entries) < mostRemembered {
			entries = append(entries, entry)
		}
	}
	return entries
}

func encodeRemembered(entries []remembered) string {
	fields := make([]string, len(entries))
	for i, e := range entries {
		raw := binary.BigEndian.AppendUint32(slices.Clone(e.id[:]), uint32(e.uploaded.Unix()))
		fields[i] = base64.RawURLEncoding.EncodeToString(append(raw, e.pseudonym...))
	}
	return strings.Join(fields, ".")
}

func secretsOf(entries []remembered) []string {
	secrets := make([]string, len(entries))
	for i, entry := range entries {
		secrets[i] = entry.id.String()
	}
	return secrets
}

// makeRoom drops the oldest entry that is not among the best few, nor the best with a rank.
func makeRoom(entries []remembered, order contest.Order, own []view.Submission) []remembered {
	const bestKept = 4
	scored := slices.DeleteFunc(slices.Clone(own), func(s view.Submission) bool { return !s.Scored() })
	slices.SortFunc(scored, func(a, b view.Submission) int {
		return cmp.Or(order.Compare(a.Result.Standing, b.Result.Standing), a.Uploaded.Compare(b.Uploaded))
	})
	kept := scored[:min(len(scored), bestKept)]
	if i := slices.IndexFunc(scored, func(s view.Submission) bool { return s.Placing.Rank > 0 }); i >= bestKept {
		kept = append(kept, scored[i])
	}
	// One that has no result yet may turn out the best, so it goes only if nothing else can.
	for _, spareUnfinished := range []bool{true, false} {
		for i, entry := range slices.Backward(entries) {
			isIt := func(s view.Submission) bool { return s.Secret == entry.id.String() }
			unfinished := slices.ContainsFunc(own, func(s view.Submission) bool { return isIt(s) && s.Unfinished() })
			if !slices.ContainsFunc(kept, isIt) && (!unfinished || !spareUnfinished) {
				return slices.Delete(entries, i, i+1)
			}
		}
	}
	return entries
}

func submissionsCookie(contestID string) string { return "flavium_" + contestID }
func ticketCookie(contestID string) string      { return "flavium-ticket_" + contestID }

func (s *server) remembered(c *fiber.Ctx, contestID string) []remembered {
	return decodeRemembered(c.Cookies(submissionsCookie(contestID)), s.arena.Now())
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
