package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ParseAddress reads a web address as people paste it. Without a scheme it is
// HTTPS, but for localhost and numeric addresses, which have no certificates.
func ParseAddress(pasted string) (*url.URL, error) {
	text := strings.Trim(pasted, " \t\r\n'\"<>")
	bare := !strings.Contains(text, "://")
	if bare {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a web address; copy it from the contest's page, such as https://example.edu/arena/sat/", pasted)
	}
	if _, notNumeric := netip.ParseAddr(address.Hostname()); bare && (notNumeric == nil || strings.EqualFold(address.Hostname(), "localhost")) {
		address.Scheme = "http"
	}
	return address, nil
}

// errNoArena says that something else answers at an address.
var errNoArena = errors.New("no arena")

// Find returns the contest to which any of its pages belongs. A path does not show
// where a proxy's part ends and the arena's begins, so each cut is tried, longest first.
func Find(ctx context.Context, page *url.URL) (Contest, error) {
	path := strings.FieldsFunc(page.Path, func(r rune) bool { return r == '/' })
	for cut := len(path); cut >= 0; cut-- {
		contests, err := list(ctx, &url.URL{Scheme: page.Scheme, User: page.User, Host: page.Host, Path: "/" + strings.Join(path[:cut], "/")})
		if err == nil {
			return choose(contests, path[cut:])
		}
		if !errors.Is(err, errNoArena) {
			return Contest{}, fmt.Errorf("cannot reach %s://%s: %w. Check the address, also whether it starts with http or https, and your connection",
				page.Scheme, page.Host, err)
		}
	}
	return Contest{}, fmt.Errorf("no arena answers at %s://%s%s, or a sign-in page stands before it; copy the address from the contest's page",
		page.Scheme, page.Host, page.Path)
}

func list(ctx context.Context, arena *url.URL) ([]Contest, error) {
	body, from, err := call(get(ctx, arena.JoinPath(prefix, "contests")), callTime)
	status, _ := errors.AsType[statusError](err)
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.status == http.StatusNotFound || status/100 == 4 {
		return nil, errNoArena
	}
	if err != nil {
		return nil, err
	}
	// A redirect, as from HTTP to HTTPS, says where the arena really is.
	base, isList := strings.CutSuffix(from.Path, prefix+"/contests")
	var answer struct{ Contests []Contest }
	if !isList || json.Unmarshal(body, &answer) != nil || len(answer.Contests) == 0 {
		return nil, errNoArena
	}
	for i := range answer.Contests {
		answer.Contests[i].arena = &url.URL{Scheme: from.Scheme, User: from.User, Host: from.Host, Path: base + "/"}
	}
	return answer.Contests, nil
}

// choose picks the contest that a path within the arena names. It never guesses at a misspelt one.
func choose(contests []Contest, path []string) (Contest, error) {
	if len(path) > 3 && "/"+strings.Join(path[:3], "/") == prefix+"/contests" {
		path = path[3:]
	}
	problem := "this address names no contest"
	if len(path) > 0 && path[0] != "results" && path[0] != "submit" {
		if i := slices.IndexFunc(contests, func(c Contest) bool { return c.ID == path[0] }); i >= 0 {
			return contests[i], nil
		}
		problem = fmt.Sprintf("this arena has no contest %q", path[0])
	} else if len(contests) == 1 {
		return contests[0], nil
	}
	var choices strings.Builder
	for _, c := range contests {
		fmt.Fprintf(&choices, "\n  %s/  %s", c.arena.JoinPath(c.ID).Redacted(), c.Title)
	}
	return Contest{}, fmt.Errorf("%s. Give --url one of these:%s", problem, choices.String())
}
