package cli

type commands struct {
	Init initCommand `cmd:"" help:"Write a working contest to edit."`
}
