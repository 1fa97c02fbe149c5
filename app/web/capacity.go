package web

import (
	"syscall"

	"flavium/app/contest"
)

// These bound the memory that visitors can make the server hold. docs/security.md lists them.
const (
	bodiesMemory    = 64 * contest.MiB // bodies that have arrived whole and are being handled
	pagesMemory     = 32 * contest.MiB // result pages on their way to their readers
	downloadsMemory = 32 * contest.MiB // logs on theirs
	pagesAtOnce     = 4                // result pages that are being made
	keptBuffer      = 32 << 10         // the buffer that a connection keeps between two answers
)

// MaxStreams returns how many event streams may be open.
func MaxStreams() int { return min(30_000, openFiles()*6/10) }

// maxConnections returns how many connections may be open beside the streams. Each may have a file for its body.
func maxConnections() int { return min(4000, openFiles()/6) }

// openFiles returns how many files the process may have open. Visitors do not
// get all of them, so that no crowd leaves the database and the sandbox without.
func openFiles() int {
	limit := syscall.Rlimit{Cur: 1024}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // fails only for an unknown resource
	return int(min(limit.Cur, 1<<20))
}
