package web

import (
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"flavium/app/contest"
)

var cookieTime = time.Date(2027, 1, 11, 0, 10, 0, 0, time.UTC)

func listedAt(uploaded time.Time) listed {
	return listed{uuid.New(), time.Unix(uploaded.Unix(), 0), "Brave Otter"}
}

func TestBadAndExpiredFieldsOfTheCookieAreIgnored(t *testing.T) {
	good := []listed{listedAt(cookieTime), listedAt(cookieTime.Add(-time.Hour))}
	written := uploads{key: [16]byte{7}, count: 3, listed: []listed{good[0], listedAt(cookieTime.Add(-contest.Retention)), good[0], good[1]}}
	got := decodeUploads("%%."+written.encode()+"..AAAA.~x.x", cookieTime)
	if written.listed = good; !reflect.DeepEqual(got, written) {
		t.Errorf("got %v, want %v", got, written)
	}
}

// Browsers hold these cookies.
func TestReleasedCookiesKeepTheirSubmissions(t *testing.T) {
	for cookie, want := range map[string]string{
		"xnS5wgmbQGGUISvuPwzDFms3kbpEYXJpbmcgU2FsYW1hbmRlcg": "c674b9c2-099b-4061-9421-2bee3f0cc316",
		"~AQIDBAUGBwgJCgsMDQ4PEAAAAAE":                       "0a9fe87e-7819-413c-99a0-9ee51ac1d379",
	} {
		if got := decodeUploads(cookie, cookieTime).secrets(mostDerived); len(got) == 0 || got[0] != want {
			t.Errorf("%s: got %v, want %s first", cookie, got, want)
		}
	}
}

func TestACookieFindsEveryIdThatItHasGivenOut(t *testing.T) {
	var u uploads
	var taken []string
	for range 500 {
		taken = append(taken, u.take())
		u = decodeUploads(u.encode(), cookieTime)
	}
	if found := u.secrets(mostDerived); !slices.Equal(found[:500], taken) || len(u.encode()) > 30 {
		t.Errorf("the cookie %s finds %d ids", u.encode(), len(found))
	}
}

func FuzzCookie(f *testing.F) {
	f.Add(uploads{key: [16]byte{1}, count: 1<<32 - 1, listed: []listed{listedAt(cookieTime)}}.encode())
	f.Add("....\x00;=")
	safe := regexp.MustCompile(`^[\w.~-]*$`)
	f.Fuzz(func(t *testing.T, cookie string) {
		u := decodeUploads(cookie, cookieTime)
		again := u.encode()
		if len(again) > 2300 || !safe.MatchString(again) || !reflect.DeepEqual(decodeUploads(again, cookieTime), u) {
			t.Errorf("%v is written as %q", u, again)
		}
		if n := len(u.secrets(mostDerived)); n > mostDerived+lookAhead+mostListed {
			t.Errorf("it names %d ids", n)
		}
	})
}
