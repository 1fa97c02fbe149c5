// Package need lets a test ask for something that a machine may lack.
package need

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program, or gives up on the test as [Missing] does.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing skips the test and names what it needs. Under .ci/run, which installs
// everything and sets FLAVIUM_TEST_ALL, it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("FLAVIUM_TEST_ALL") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}
