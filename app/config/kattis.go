package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

// isGroupFile reports whether a file holds the settings of a Kattis test group.
func isGroupFile(name string) bool {
	return path.Base(name) == "testdata.yaml" || path.Base(name) == "test_group.yaml"
}

// isValidatorTests reports whether a folder of a Kattis package tests its validators, not submissions.
func isValidatorTests(name string) bool {
	return slices.Contains([]string{"invalid_input", "invalid_answer", "invalid_output", "valid_output"}, name)
}

// readGroupFile notes a wish for group scoring. It refuses validator arguments
// that checkArgs lacks, since judging without them would give other verdicts.
func (d *draft) readGroupFile(at place, file string) {
	data, err := readHead(file)
	if err != nil {
		at.unreadable(file, err)
		return
	}
	var settings map[string]any // its keys and their types differ between versions of the format
	if err := yaml.Unmarshal([]byte(strings.Join(cleanLines(data), "\n")), &settings); err != nil {
		at.fault("%s: %s is not valid YAML; mend or remove it", at.name(), file)
		return
	}
	for _, key := range []string{
		"accept_score", "reject_score", "range", "grading", "grader_flags",
		"scoring", "max_score", "score_aggregation", "require_pass",
	} {
		if settings[key] != nil && settings[key] != "default" && !slices.Contains(d.source.GroupScoring, file) {
			d.source.GroupScoring = append(d.source.GroupScoring, file)
		}
	}
	for _, key := range []string{"output_validator_flags", "output_validator_args"} {
		if settings[key] == nil || d.at.key("checkArgs").written() {
			continue
		}
		if args := strings.Fields(strings.Trim(fmt.Sprint(settings[key]), "[]")); len(args) > 0 {
			at.fault(`%s: %s sets %s, which is not read from there; add "checkArgs: [%s]" to the contest`,
				at.name(), file, key, strings.Join(args, ", "))
		}
	}
}
