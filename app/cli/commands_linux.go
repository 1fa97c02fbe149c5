package cli

type commands struct {
	Demo     demoCommand     `cmd:"" help:"Run the bundled examples with a scripted crowd, in a temporary directory."`
	Serve    serveCommand    `cmd:"" help:"Run the arena."`
	Worker   workerCommand   `cmd:"" help:"Evaluate an arena's jobs on this machine."`
	Init     initCommand     `cmd:"" help:"Write a working contest to edit."`
	Check    checkCommand    `cmd:"" help:"Validate the contests and try them out."`
	Doctor   doctorCommand   `cmd:"" help:"Test this machine's confinement and timing, and say how to mend it."`
	Submit   submitCommand   `cmd:"" help:"Upload a solution and follow it live."`
	Staff    staffCommand    `cmd:"" help:"Manage the staff's tokens."`
	Receipts receiptsCommand `cmd:"" help:"Check the receipts that students have handed in, and print a CSV."`
	Backup   backupCommand   `cmd:"" help:"Write all data to one file, while the server runs."`
	Restore  restoreCommand  `cmd:"" help:"Put a backup in place, with the server stopped."`
	Schema   schemaCommand   `cmd:"" help:"Print the JSON Schema of the configuration, for editors."`
}
