package config_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"flavium/app/config"
	"flavium/app/e2e/need"
)

func document(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../docs/" + name)
	must(t, err)
	return string(data)
}

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	schema, err := config.Schema()
	must(t, err)
	if string(schema) != document(t, "config.schema.json") {
		t.Error("docs/config.schema.json is out of date; run: go run . schema > docs/config.schema.json")
	}
}

type schemaNode struct {
	Description string
	Default     json.RawMessage
	Items       *schemaNode
	Properties  map[string]*schemaNode
}

func TestEveryKeyIsDocumentedWithItsDefault(t *testing.T) {
	manual := document(t, "configuration.md")
	var check func(*schemaNode)
	check = func(node *schemaNode) {
		if node.Items != nil {
			check(node.Items)
		}
		for key, property := range node.Properties {
			want := "`" + key + "`"
			if property.Default != nil {
				want += " | `" + strings.Trim(string(property.Default), `"`) + "`"
			}
			if !strings.Contains(manual, want) || property.Description == "" {
				t.Errorf("the manual lacks %s, or the schema its description", want)
			}
			check(property)
		}
	}
	schema, err := config.Schema()
	must(t, err)
	var root schemaNode
	must(t, json.Unmarshal(schema, &root))
	equal(t, "default of waiting", string(root.Properties["tenants"].Items.Properties["limits"].Properties["waiting"].Default), "2000")
	check(&root)
}

func TestTheManualsSamplesLoad(t *testing.T) {
	need.Program(t, "gcc")
	s := newSite(t, files{
		"scripts/reset.sh": script, "scripts/run.sh": script, "checker/check.py": script,
		"instances/1.in": "", "instances/1.ans": "", "starter/solver.c": "a", "solutions/naive.c": "b",
	})
	for _, page := range []string{"configuration.md", "kotlin-flavium.md"} {
		samples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(document(t, page), -1)
		if len(samples) == 0 {
			t.Errorf("%s has no sample", page)
		}
		for _, sample := range samples {
			if _, err := s.try(sample[1]); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestTheRecipesForRankingLoad(t *testing.T) {
	s := newSite(t, files{"checker/check.sh": script, "in/secret/small/1.in": "", "in/secret/large/1.in": ""})
	recipes := regexp.MustCompile("(?m)^\\| [^|]+ \\| `((?:ranking|groups):.*)` \\|$").FindAllStringSubmatch(document(t, "ranking.md"), -1)
	equal(t, "recipes", len(recipes), 5)
	for _, recipe := range recipes {
		s.contest(append(strings.Split(recipe[1], "`, and `"), "instances: in", "checkScript: checker/check.sh")...)
	}
}
