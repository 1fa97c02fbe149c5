package cli

import (
	"strings"
	"testing"
	"time"

	"flavium/runner/sandbox"
)

func TestDoctorWarnsWhenManyRunsAreDisturbed(t *testing.T) {
	runs := make([]sandbox.Exit, 9)
	runs[0].Lost = time.Second
	if finding := disturbanceFinding(runs); !finding.Holds {
		t.Errorf("one of nine: %+v", finding)
	}
	runs[1].Lost, runs[2].Lost = time.Second, time.Second
	if finding := disturbanceFinding(runs); finding.Holds || finding.Remedy == "" || !strings.Contains(finding.Detail, "3 of 9") {
		t.Errorf("three of nine: %+v", finding)
	}
}
