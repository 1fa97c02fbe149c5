//go:build linux

// Package sandbox runs a program that nobody trusts, within limits, and says how
// it ended and what it used. It runs one step at a time.
//
// [Open] starts this executable again as a helper, which lives as long as the
// [Sandbox]. The helper is process 1 of namespaces that hold no network, so no
// step outlives it, and it ends when its socket to the server closes. It builds
// one template of a root file system, and keeps each workspace on a tmpfs.
//
// For every step the helper prepares a cell, while the step before still runs.
// A cell is a cgroup and one thread of the helper. Linux keeps namespaces, CPU
// affinity, capabilities and seccomp filters per thread, so ordinary Go code can
// confine that thread: it copies the template's mounts, adds a fresh tmpfs, and
// takes fresh process and IPC namespaces. When the step arrives, the thread
// mounts its script and work directory, gives up its privileges, reads the clock,
// starts the script, which inherits all this, and waits for it. Killing process 1
// of the cell then kills whatever is left, and the thread is thrown away.
//
// Where the host allows no namespaces, the helper runs steps in temporary
// folders, and where it gives no cgroup, without limits on memory and processes.
// [Sandbox.Confinement] says what holds.
package sandbox
