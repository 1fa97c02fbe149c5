// Package config turns a configuration file into contests.
//
// Loading copies each contest's files into a kit under the data directory, so
// that an edit takes effect at the next load and never in the middle of a job.
// This is also where it is decided what each step may see: a kit's folders hold
// nothing else. A file with any fault yields no contests, and every fault is
// reported at once.
package config

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"flavium/app/contest"
)

// Config is a loaded configuration file.
type Config struct {
	File     string // absolute
	Operator contest.Operator
	Contests []*contest.Contest
	Sources  map[string]Source // by contest id

	dataDir string
}

// Options say where kits go and what else must stay out of them.
type Options struct {
	DataDir string
	// Hidden names further files that no step may see, such as the server's log.
	Hidden []string
	// ReadOnly leaves the data directory as it is. The kits then have no files and no Dir, and no toolchain is looked for.
	ReadOnly bool
}

// Load reads a configuration file and makes a kit for each of its contests.
// If the file or what it names is at fault, the error is of type [Faults].
// Loads into one data directory must take turns.
func Load(ctx context.Context, file string, options Options) (*Config, error) {
	if options.DataDir == "" {
		return nil, errors.New("no data directory is given")
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil, fmt.Errorf("find %s: %w", file, err)
	}
	data, err := readDocument(file)
	if err != nil {
		return nil, err
	}
	report := &report{file: file, lines: map[string]int{}}
	var doc document
	if !decode(data, &doc, report) {
		return nil, report.err()
	}
	top := place{report: report}
	if len(doc.Tenants) == 0 {
		top.key("tenants").fault(`there is no contest; list one under "tenants", or start with "flavium init DIR"`)
	}
	if len(doc.Tenants) > maxContests {
		top.key("tenants").fault("there are more than %d contests; remove those that are over", maxContests)
		return nil, report.err()
	}
	config := &Config{File: absolute, Operator: readOperator(doc.Operator, top.key("operator")), Sources: map[string]Source{}}
	config.dataDir = realPath(options.DataDir)

	drafts := make([]*draft, len(doc.Tenants))
	for i, tenant := range doc.Tenants {
		drafts[i] = newDraft(tenant, top.key("tenants").index(i), filepath.Dir(absolute))
	}
	checkIDs(drafts)
	secrets := findSecrets(absolute, options, drafts)
	found := toolchains{}
	for _, draft := range drafts {
		draft.checkExposure(secrets)
		draft.gatherFolders(secrets)
		if !options.ReadOnly {
			draft.findToolchains(ctx, found, secrets)
		}
	}
	if err := report.err(); err != nil {
		return nil, err
	}

	for _, draft := range drafts {
		config.Contests = append(config.Contests, draft.contest)
		config.Sources[draft.contest.ID] = draft.source
	}
	if err := makeKits(ctx, drafts, options, report); err != nil {
		return nil, err
	}
	return config, nil
}

// makeKits completes the drafts' kits. It copies nothing until every file has been read.
func makeKits(ctx context.Context, drafts []*draft, options Options, report *report) error {
	kits := kitStoreIn(options.DataDir)
	sums := kits.readSums()
	for _, draft := range drafts {
		if err := sums.take(ctx, draft.entries); err != nil {
			return err
		}
		draft.seal()
	}
	if err := report.err(); err != nil || options.ReadOnly {
		return err
	}
	if err := kits.create(); err != nil {
		return err
	}
	for _, draft := range drafts {
		if err := kits.add(ctx, draft); err != nil {
			return err
		}
	}
	return sums.save()
}

// Source says where on the host a contest came from. Paths are absolute, with
// links resolved, and empty for what the contest does not have.
type Source struct {
	ResetScript string
	RunScript   string
	CheckScript string
	WorkFolder  string
	Starters    []string
	Baselines   []string // in the order of Contest.Baselines
	Mounts      []string
	// ScriptFolders holds the origin of each folder of the kit that has scripts by staff for a language.
	ScriptFolders map[string]string

	InstancesDir      string
	FinalInstancesDir string
	Instances         []InstanceSource // in the order of Kit.Instances
	FinalInstances    []InstanceSource
	// GroupScoring lists the Kattis testdata.yaml and test_group.yaml files
	// that ask for scoring by groups, which is not applied.
	GroupScoring []string

	// Lines holds the line of each key that was written, such as "runScript",
	// "limits.runTime" or "baselines.0.score". The contest's own is under "".
	Lines map[string]int

	linked []string // folders that were copied by way of a link
}

// InstanceSource holds the originals of an instance.
type InstanceSource struct {
	Input  string
	Answer string
}

// Line returns the line of a key or, if it was not written, of what would hold it.
func (s Source) Line(key string) int { return nearestLine(s.Lines, key) }

func nearestLine(lines map[string]int, key string) int {
	for lines[key] == 0 && key != "" {
		key = key[:max(strings.LastIndexByte(key, '.'), 0)]
	}
	return max(lines[key], 1)
}

// CheckBackupPath refuses a place for a backup from which it would reach a step.
func (c *Config) CheckBackupPath(path string) error {
	// A backup may replace a link as well as write through it.
	places := []string{realPath(path), filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))}
	for _, entry := range c.Contests {
		for _, folder := range c.Sources[entry.ID].visible() {
			if slices.ContainsFunc(places, func(place string) bool { return within(place, folder) && !within(place, c.dataDir) }) {
				return fmt.Errorf("a backup in %s could be read by the jobs of contest %s; write it outside that folder",
					folder, strconv.Quote(entry.ID))
			}
		}
	}
	return nil
}

// visible lists the folders whose files reach a step.
func (s Source) visible() []string {
	folders := append([]string{s.WorkFolder, s.InstancesDir, s.FinalInstancesDir}, systemFolders()...)
	if s.CheckScript != "" {
		folders = append(folders, filepath.Dir(s.CheckScript))
	}
	return slices.Concat(folders, slices.Collect(maps.Values(s.ScriptFolders)), s.Mounts, s.linked)
}
