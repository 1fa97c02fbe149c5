package web

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/gofiber/fiber/v2"

	"flavium/app/arena"
	"flavium/app/contest"
	"flavium/app/view"
	"flavium/components"
)

// ownerKey is a contest with the cookies that a browser has for it.
type ownerKey struct{ contest, submissions, ticket string }

func ownerOf(c *fiber.Ctx, contestID string) ownerKey {
	return ownerKey{contestID, c.Cookies(uploadsCookie(contestID)), c.Cookies(ticketCookie(contestID))}
}

// owner is a browser that has submissions or a ticket in a contest. Its page
// loads and streams share it, and so ask the database only after a change.
type owner struct {
	uploads uploads

	mu    sync.Mutex
	watch *arena.OwnWatch
	last  *personalParts
}

// personalParts are what a contest page shows one owner alone.
type personalParts struct {
	key                      contestKey
	contest                  *contest.Contest
	own                      view.Own
	expired                  []components.Expired
	allowance, yours, pinned *fragment
}

// owner returns nil for a browser that has neither cookie.
func (s *server) owner(c *fiber.Ctx, contestID string) (*owner, error) {
	key := ownerOf(c, contestID)
	if key.submissions == "" && key.ticket == "" {
		return nil, nil
	}
	described, err := s.arena.Contest(contestID)
	if err != nil {
		return nil, err
	}
	return s.owners.slot(key).get(described.Contest, func(*owner) (*owner, error) {
		uploads := s.uploads(c, contestID)
		watch, err := s.arena.WatchOwn(contestID, func() []string { return uploads.secrets(mostDerived) }, key.ticket)
		return &owner{watch: watch, uploads: uploads}, err
	})
}

// parts renders again only what would differ: most changes of a contest leave most owners' parts as they are.
func (o *owner) parts(public *contestParts, a *arena.Arena) (*personalParts, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	own, err := o.watch.Now()
	if err != nil {
		return nil, err
	}
	p := &personalParts{key: public.key, contest: public.contest.Contest, own: own}
	if public.contest.Purged(a.Now()) {
		if o.uploads.count > 0 && len(own.Submissions) == 0 {
			p.expired = append(p.expired, components.Expired{Count: int(o.uploads.count)})
		}
		for _, entry := range o.uploads.listed {
			if !slices.ContainsFunc(own.Submissions, func(s view.Submission) bool { return s.Secret == entry.id.String() }) {
				p.expired = append(p.expired, components.Expired{Pseudonym: entry.pseudonym, Uploaded: entry.uploaded})
			}
		}
	}
	if last := o.last; last != nil && last.key == p.key && last.contest == p.contest && len(last.expired) == len(p.expired) && reflect.DeepEqual(last.own, own) {
		return last, nil
	}
	ctx := public.key.viewer.Context()
	var allowanceErr, yoursErr, pinnedErr error
	p.allowance, allowanceErr = newFragment(ctx, "allowance", components.Allowance(public.contest, own))
	p.yours, yoursErr = newFragment(ctx, "yours", components.Yours(public.contest, own, p.expired))
	p.pinned, pinnedErr = newFragment(ctx, "pinned", components.Pinned(public.contest, own.Rows, public.rows))
	if err := errors.Join(allowanceErr, yoursErr, pinnedErr); err != nil {
		return nil, err
	}
	o.last = p
	return p, nil
}

func (o *owner) withdrawWeaker() (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.watch.WithdrawWeaker()
}
