package web

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"flavium/app/contest"
)

var cookieTime = time.Date(2027, 1, 11, 0, 10, 0, 0, time.UTC)

func entryAt(uploaded time.Time) remembered {
	return remembered{uuid.New(), time.Unix(uploaded.Unix(), 0), "Brave Otter"}
}

func TestBadAndExpiredEntriesOfTheCookieAreIgnored(t *testing.T) {
	good := []remembered{entryAt(cookieTime), entryAt(cookieTime.Add(-time.Hour))}
	expired := entryAt(cookieTime.Add(-contest.Retention))
	cookie := "%%." + encodeRemembered([]remembered{good[0], expired, good[0]}) + "..AAAA." + encodeRemembered(good[1:]) + ".x"
	if got := decodeRemembered(cookie, cookieTime); !slices.Equal(got, good) {
		t.Errorf("got %v, want %v", got, good)
	}
}

func FuzzCookie(f *testing.F) {
	f.Add(encodeRemembered([]remembered{entryAt(cookieTime), entryAt(cookieTime)}))
	f.Add("....\x00;=")
	safe := regexp.MustCompile(`^[\w.-]*$`)
	f.Fuzz(func(t *testing.T, cookie string) {
		entries := decodeRemembered(cookie, cookieTime)
		again := encodeRemembered(entries)
		if len(again) > 2300 || !safe.MatchString(again) || !slices.Equal(decodeRemembered(again, cookieTime), entries) {
			t.Errorf("%v is written as %q", entries, again)
		}
	})
}
