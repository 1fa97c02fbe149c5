//go:build linux

package sandbox

import "strings"

// Confinement is what a sandbox can and cannot promise on this host.
type Confinement struct {
	Findings []Finding
}

// A Finding is one promise, and whether it holds.
type Finding struct {
	Name   string
	Holds  bool
	Detail string
	// Remedy says how to make it hold. It is empty if it does.
	Remedy string
}

// Whole reports whether every promise holds, so that strangers' code may run.
func (c Confinement) Whole() bool {
	return len(c.missing()) == 0
}

// Summary is one line: "whole", or what is missing.
func (c Confinement) Summary() string {
	if c.Whole() {
		return "whole"
	}
	return "not whole, missing: " + strings.Join(c.missing(), ", ")
}

func (c Confinement) missing() []string {
	var names []string
	for _, finding := range c.Findings {
		if !finding.Holds {
			names = append(names, finding.Name)
		}
	}
	return names
}
