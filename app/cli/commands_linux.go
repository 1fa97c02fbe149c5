package cli

type commands struct {
	Init   initCommand   `cmd:"" help:"Write a working contest to edit."`
	Schema schemaCommand `cmd:"" help:"Print the JSON Schema of the configuration, for editors."`
}
