// Package components renders the pages and their fragments. A page and its
// stream use the same components, and a component takes just what it shows.
package components

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"flavium/app/contest"
	"flavium/assets"
)

// Viewer is what every component knows about whom it renders for. It holds
// nothing personal about a student, so equal viewers can share a rendering.
type Viewer struct {
	Origin   string // scheme and host
	Base     string // what goes before the arena's paths
	Language Language
	Chosen   bool // the language was chosen in the address, and links must carry it on
	Operator contest.Operator

	Staff string // the name of who is signed in, on staff pages
	Here  string // a staff page's own path and query
	CSRF  string // proves that a staff form came from our own page
	Once  uint64 // differs for staff forms that are shown after one has been sent

	Feedback *Feedback // nil for every rendering that is shared
}

type viewerKey struct{}

// Context returns the context to render in.
func (v Viewer) Context() context.Context {
	return context.WithValue(context.Background(), viewerKey{}, &v)
}

func viewer(ctx context.Context) *Viewer { return ctx.Value(viewerKey{}).(*Viewer) }

// URL returns the address of one of the arena's paths, with a query of names and values.
// Names with an empty value are left out.
func (v Viewer) URL(path string, query ...string) string {
	if v.Chosen {
		query = append(slices.Clip(query), "lang", string(v.Language))
	}
	var address strings.Builder
	address.WriteString(v.Base + path)
	separator := "?"
	for i := 0; i+1 < len(query); i += 2 {
		if query[i+1] != "" {
			address.WriteString(separator + query[i] + "=" + url.QueryEscape(query[i+1]))
			separator = "&"
		}
	}
	return address.String()
}

func link(ctx context.Context, path string, query ...string) templ.SafeURL {
	return templ.SafeURL(viewer(ctx).URL(path, query...))
}

// absolute returns a path's address for use elsewhere, as on paper or in a terminal.
func absolute(ctx context.Context, path string) string {
	return viewer(ctx).Origin + viewer(ctx).Base + path
}

func asset(ctx context.Context, name string) string { return viewer(ctx).Base + assets.URL(name) }

// ContestPath returns the path of a contest's page, or of one beneath it.
func ContestPath(contestID, page string) string { return "/" + contestID + "/" + page }
