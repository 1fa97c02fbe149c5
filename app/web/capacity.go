package web

import (
	"syscall"
)

// MaxStreams returns how many event streams may be open.
func MaxStreams() int { return min(30_000, openFiles()*6/10) }

// maxConnections returns how many connections may be open beside the streams.
func maxConnections() int { return min(20_000, openFiles()*3/10) }

// openFiles returns how many files the process may have open. Visitors get nine
// tenths at most, so that no crowd leaves the database and the sandbox without.
func openFiles() int {
	limit := syscall.Rlimit{Cur: 1024}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // fails only for an unknown resource
	return int(min(limit.Cur, 1<<20))
}
