//go:build !linux

package cli

// Everything else needs Linux's sandbox.
type commands struct {
	Submit submitCommand `cmd:"" help:"Upload a solution and follow it live."`
}
