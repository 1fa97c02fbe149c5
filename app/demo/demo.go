// Package demo sets the bundled examples up as one arena, and plays a crowd of students.
package demo

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/goccy/go-yaml"

	"flavium/examples"
)

// Write puts the examples into a folder, each in one of its own, and returns a configuration file for them all.
func Write(dir string, chosen []examples.Example) (string, error) {
	if len(chosen) == 0 {
		return "", errors.New("no example can run on this machine; install one of the above")
	}
	var all configuration
	for _, example := range chosen {
		tenant, err := writeExample(filepath.Join(dir, example.ID), example)
		if err != nil {
			return "", fmt.Errorf("write the example %s: %w", example.ID, err)
		}
		all.Tenants = append(all.Tenants, movePaths(tenant, example.ID))
	}
	if example, ok := finaleOf(chosen); ok {
		tenant, err := writeExample(filepath.Join(dir, FinaleID), example)
		if err != nil {
			return "", fmt.Errorf("write the finale: %w", err)
		}
		all.Tenants = append(all.Tenants, movePaths(withFinal(tenant), FinaleID))
	}
	text, err := yaml.MarshalWithOptions(all, yaml.UseLiteralStyleIfMultiline(true))
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "config.yaml")
	return file, os.WriteFile(file, text, 0o600)
}

type configuration struct {
	Tenants []yaml.MapSlice `yaml:"tenants"`
}

func writeExample(dir string, example examples.Example) (yaml.MapSlice, error) {
	if err := example.Write(dir); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, "config.yaml"))
	if err != nil {
		return nil, err
	}
	var own configuration
	if err := yaml.UnmarshalWithOptions(text, &own, yaml.UseOrderedMap()); err != nil {
		return nil, err
	}
	return own.Tenants[0], nil
}

var pathKeys = []string{"starter", "resetScript", "runScript", "checkScript", "instances", "finalInstances", "workFolder", "file"}

// movePaths makes a contest's paths relative to the folder above its own.
func movePaths(settings yaml.MapSlice, folder string) yaml.MapSlice {
	for i, setting := range settings {
		switch value := setting.Value.(type) {
		case string:
			if slices.Contains(pathKeys, fmt.Sprint(setting.Key)) {
				settings[i].Value = path.Join(folder, value)
			}
		case []any:
			for _, item := range value {
				if nested, ok := item.(yaml.MapSlice); ok {
					movePaths(nested, folder)
				}
			}
		}
	}
	return settings
}
