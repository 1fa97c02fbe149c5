//go:build linux

package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Machine names the processor and the number of CPUs that a timed step gets.
// Contests store the name, so a machine must keep it from one version to the next.
func (s *Sandbox) Machine() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, the architecture is the name
	model := processorModel(string(info), runtime.GOARCH)
	if n := s.setup.CPUs.Timed.Count(); n != 1 {
		return fmt.Sprintf("%s, %d CPUs", model, n)
	}
	return model + ", 1 CPU"
}

// processorModel reads /proc/cpuinfo. Only x86 gives a name there. Arm and RISC-V
// give the numbers of the maker and the design, of which a chip may have several.
func processorModel(cpuinfo, architecture string) string {
	var name string
	var designs []string
	for line := range strings.Lines(cpuinfo) {
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.TrimSpace(key), strings.Join(strings.Fields(value), " ")
		switch key {
		case "model name":
			name = cmp.Or(name, value)
		case "CPU implementer", "CPU part", "mvendorid", "marchid":
			if design := strings.TrimPrefix(key, "CPU ") + " " + value; !slices.Contains(designs, design) {
				designs = append(designs, design)
			}
		}
	}
	return strings.Join(append([]string{cmp.Or(name, architecture)}, designs...), " ")
}
