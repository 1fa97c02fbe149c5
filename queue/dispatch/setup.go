package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"flavium/app/contest"
	"flavium/app/view"
)

// setup is what came of readying a worker for a contest's kit.
type setup struct {
	kit    string            // its digest
	faults map[string]string // by language, for those that the worker cannot run
}

// setUp readies a worker for each language of a contest, unless it has been for this kit.
func (d *Dispatcher) setUp(ctx context.Context, m *member, c *contest.Contest) error {
	var done bool
	d.locked(func() { done = m.setups[c.ID].kit == c.Kit.Digest })
	// The server has the kit already, so it may have nothing to do.
	if done || m.local() && c.Kit.NamedLanguages() == nil && c.Kit.CheckSetup.Script == "" {
		return nil
	}
	defer d.locked(func() { m.settingUp = nil })
	s := setup{kit: c.Kit.Digest, faults: map[string]string{}}
	for i, language := range c.Kit.Languages {
		d.locked(func() {
			m.settingUp = &view.Setup{Worker: m.Name, Contest: c.Title, Language: language.Title, Number: i + 1, Of: len(c.Kit.Languages)}
		})
		d.options.Changed()
		job := contest.Job{Kit: c.Kit, Language: language.Name, SetupOnly: true}
		result, err := m.Evaluate(ctx, job, contest.NewProgress(c.Kit.Limits.Log, func() {}))
		if err != nil {
			return err
		}
		if result.Verdict == contest.SystemError {
			s.faults[language.Name] = result.Cause
			slog.Error("a setup failed; the admin page has its cause", "worker", m.Name, "contest", c.ID, "language", language.Name)
		}
	}
	d.locked(func() { m.setups[c.ID] = s })
	return nil
}

// lacks says why a worker gets no job in a language, or returns "". It needs the lock.
// The server gets them all the same, so that a broken setup ends in system errors and not in silence.
func (m *member) lacks(c *contest.Contest, language string) string {
	if found, offered := c.Kit.Language(language); offered && !m.local() {
		return m.setups[c.ID].faults[found.Name]
	}
	return ""
}

// Setups returns the setups that are running, and those that have failed.
func (d *Dispatcher) Setups() (setups []view.Setup) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(d.members)) {
		m := d.members[name]
		if !m.present {
			continue
		}
		if m.settingUp != nil {
			setups = append(setups, *m.settingUp)
		}
		for _, c := range d.contests {
			setups = append(setups, m.failedSetups(c)...)
		}
	}
	return setups
}

// failedSetups names each fault once, as that of a checker fails every language. It needs the lock.
func (m *member) failedSetups(c *contest.Contest) (failed []view.Setup) {
	for _, language := range c.Kit.Languages {
		fault := m.setups[c.ID].faults[language.Name]
		switch i := slices.IndexFunc(failed, func(s view.Setup) bool { return s.Fault == fault }); {
		case fault == "" || m.setups[c.ID].kit != c.Kit.Digest:
		case i >= 0:
			failed[i].Language = fmt.Sprintf("%s, %s", failed[i].Language, language.Title)
		default:
			failed = append(failed, view.Setup{Worker: m.Name, Contest: c.Title, Language: language.Title, Fault: fault})
		}
	}
	return failed
}
