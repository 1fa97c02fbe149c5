//go:build linux

// Package check is `flavium check`: it tries a configuration's contests before students do.
//
// It needs no server. Baselines and misbehaving uploads go through the same
// runner and sandbox as real ones, and whatever would make a ranking wrong or
// give a contest away comes back as a finding that says what to change.
package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flavium/app/config"
	"flavium/app/contest"
	"flavium/runner"
	"flavium/runner/sandbox"
)

// defaultDataDir is where a server that is started beside the configuration keeps its data.
const defaultDataDir = "flavium-data"

// Run loads a configuration and checks each of its contests. What is wrong
// with them goes to the reporter; an error means that the check itself failed.
// It writes only to a temporary directory.
func Run(ctx context.Context, box *sandbox.Sandbox, configFile string, reporter Reporter) error {
	temp, err := os.MkdirTemp("", "flavium-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)

	reporter.Progress(0, "Loading "+configFile)
	r := &configCheck{sandbox: box, runner: runner.New(box), reporter: reporter}
	err = r.load(ctx, configFile, temp)
	if faults, ok := errors.AsType[config.Faults](err); ok {
		reporter.Section("Configuration")
		for _, f := range faults {
			r.report(fault("%v", config.Faults{f})) // its text holds the remedy
		}
		return nil
	}
	if err != nil {
		return err
	}
	return r.perform(ctx, slices.Concat(r.planHost(), r.planContests()))
}

// load puts the kits and the stand-in scripts into a temporary directory.
func (r *configCheck) load(ctx context.Context, configFile, temp string) error {
	temp, err := filepath.Abs(temp)
	if err != nil {
		return err
	}
	r.config, err = config.Load(ctx, configFile, config.Options{
		DataDir: filepath.Join(temp, "data"),
		Hidden:  []string{filepath.Join(filepath.Dir(configFile), defaultDataDir)},
	})
	if err != nil {
		return err
	}
	if r.secrets, err = findSecrets(r.config); err != nil {
		return err
	}
	r.scripts = filepath.Join(temp, "scripts")
	return writeScripts(r.scripts)
}

// configCheck is one pass over a configuration.
type configCheck struct {
	sandbox  *sandbox.Sandbox
	runner   *runner.Runner
	reporter Reporter
	config   *config.Config
	secrets  *secrets
	scripts  string // the folder of the stand-in scripts

	// advance reports how much of the current probe is done.
	advance func(share float64)
}

func (r *configCheck) report(finding Finding) { r.reporter.Finding(finding) }

// contestCheck holds what the probes of one contest learn from each other.
type contestCheck struct {
	*configCheck
	*contest.Contest
	source   config.Source
	scored   []attempt // the baselines that got a score
	specimen *attempt  // some other upload that got a score
	broken   bool      // a setup has failed, which would fail every further probe
}

func (c *contestCheck) isClassic() bool { return c.Kit.RegexScore != "" }

// model returns an upload that was scored, or nil.
func (c *contestCheck) model() *attempt {
	if len(c.scored) > 0 {
		return &c.scored[0]
	}
	return c.specimen
}

// A probe is one question to a contest or the host.
type probe struct {
	section  string
	activity string
	run      func(context.Context) error
}

func (r *configCheck) planHost() []probe {
	const host = "This host"
	return []probe{{host, "Confinement", r.confinement}, {host, "Timing noise", r.noise}}
}

func (r *configCheck) planContests() []probe {
	var probes []probe
	for _, entry := range r.config.Contests {
		c := &contestCheck{configCheck: r, Contest: entry, source: r.config.Sources[entry.ID]}
		probes = append(probes, c.plan()...)
	}
	return probes
}

func (c *contestCheck) plan() []probe {
	var probes []probe
	add := func(applies bool, activity string, run func(context.Context) error) {
		if applies {
			probes = append(probes, probe{"Contest " + c.ID, c.ID + ": " + activity, c.unlessBroken(run)})
		}
	}
	for _, language := range c.Kit.Languages {
		add(language.Name != "" || c.Kit.CheckSetup.Script != "", strings.TrimSpace("setup "+language.Title), func(ctx context.Context) error { return c.setUp(ctx, language) })
	}
	for _, baseline := range c.Baselines {
		add(true, "baseline "+baseline.Name, func(ctx context.Context) error { return c.baseline(ctx, baseline) })
	}
	add(len(c.Baselines) == 0, "baselines", c.noBaseline)
	add(len(c.Columns) > 0, "columns", c.columns)
	for _, starter := range c.Starters {
		add(true, "the starter file", func(ctx context.Context) error { return c.starter(ctx, starter) })
	}
	add(c.Kit.Submission == contest.FileSubmission && c.Kit.NamedLanguages() == nil, "an empty upload", c.emptyUpload)
	add(c.isClassic(), "no output", c.silentUpload)
	add(!c.isClassic(), "no output", c.silence)
	add(c.Kit.CheckScript != "", "garbage for the checker", c.checker)
	add(c.isClassic(), "a printed score line", c.forgery)
	add(true, "what each step sees", c.visibility)
	add(len(c.Kit.Instances) > 0, "samples", c.samples)
	add(len(c.source.GroupScoring) > 0 && len(c.Kit.Groups) == 0, "test groups", c.groups)
	add(true, "capacity", c.capacity)
	return probes
}

func (r *configCheck) perform(ctx context.Context, probes []probe) error {
	for i, p := range probes {
		if i == 0 || p.section != probes[i-1].section {
			r.reporter.Section(p.section)
		}
		r.advance = func(share float64) { r.reporter.Progress((float64(i)+share)/float64(len(probes)), p.activity) }
		r.advance(0)
		if err := p.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", p.activity, err)
		}
	}
	return nil
}
