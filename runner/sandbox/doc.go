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
// A cell is a cgroup, a reaper and one thread of the helper. The reaper is process
// 1 of fresh process and IPC namespaces, with a copy of the template's mounts. An
// idle fork of the helper, the nursery, forks it. Linux keeps namespaces, CPU
// affinity, capabilities and seccomp filters per thread, so ordinary Go code can
// confine the cell's thread: it joins the reaper and adds a fresh tmpfs. When the
// step arrives, the thread mounts its script and work directory, gives up its
// privileges, reads the clock, starts the script, which inherits all this, and
// waits for it. Killing the reaper then kills whatever is left, and the thread is
// thrown away.
//
// Meanwhile another thread, the pump, moves the step's output into memory that the
// server reads, and a meter and a stopwatch find out what the host took from the step.
//
// Where the host allows no namespaces, the helper runs steps in temporary
// folders, and where it gives no cgroup, without limits on memory and processes.
// [Sandbox.Confinement] says what holds.
package sandbox
