package arena

import (
	"fmt"

	"flavium/app/store"
	"flavium/app/view"
)

func (a *Arena) loadAnnouncements() error {
	stored, err := a.store.Announcements()
	if err != nil {
		return err
	}
	all := make([]view.Announcement, len(stored))
	for i, s := range stored {
		all[i] = view.Announcement{ID: s.ID, Contest: s.Contest, Text: s.Text, Posted: s.PostedAt.Time()}
	}
	a.announcements.Store(&all)
	return nil
}

// Announce shows a message on every page of a contest, or of all if the id is empty. It returns the announcement's id.
func (s *Staff) Announce(contestID, text string) (int64, error) {
	text, err := staffText(text, "announcement")
	if err != nil {
		return 0, err
	}
	if err := s.arena.checkScope(contestID); err != nil {
		return 0, err
	}
	announcement := store.Announcement{Contest: contestID, Text: text, PostedAt: store.At(s.arena.now())}
	err = s.arena.changeAnnouncements(func() error { return s.arena.store.Announce(&announcement) })
	return announcement.ID, s.audited(err, "announce", scopeName(contestID)+": "+text)
}

// Retract takes an announcement down.
func (s *Staff) Retract(id int64) error {
	return s.audited(s.arena.changeAnnouncements(func() error { return s.arena.store.Retract(id) }), "retract", fmt.Sprint("announcement ", id))
}

func (a *Arena) changeAnnouncements(change func() error) error {
	a.announcing.Lock()
	defer a.announcing.Unlock()
	if err := change(); err != nil {
		return err
	}
	err := a.loadAnnouncements()
	for _, h := range a.setup.Load().contests {
		h.version.Add(1)
		a.changed(h.id)
	}
	return err
}
