// Package e2e tests the whole program through what its users use: pages,
// streams, JSON calls, commands and a real browser.
package e2e
