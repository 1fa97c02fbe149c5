package cli

type commands struct{}
