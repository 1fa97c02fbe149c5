package cli

type commands struct {
	Init   initCommand   `cmd:"" help:"Write a working contest to edit."`
	Check  checkCommand  `cmd:"" help:"Validate and rehearse the contests."`
	Schema schemaCommand `cmd:"" help:"Print the JSON Schema of the configuration, for editors."`
}
