package cli

import (
	"strings"

	"github.com/alecthomas/kong"
)

// addExamples ends each command's help with examples.
func addExamples(parser *kong.Kong) error {
	examples := map[string][]string{
		"demo": {"", "--listen 127.0.0.1:9000"},
		"serve": {
			"--config config.yaml",
			"--base-url https://example.edu/arena/ --trusted-proxy 127.0.0.1",
		},
		"init":  {"my-contest --language java"},
		"check": {"--config my-contest/config.yaml"},
		"submit": {
			"Solver.java --url https://example.edu/arena/sat/",
			"Solver.java --url https://example.edu/arena/sat/ --ticket CODE --json",
		},
		"doctor":       {""},
		"worker":       {"--nats tls://USER:PASSWORD@broker.example.edu:4222"},
		"receipts":     {"handed-in.zip --contest sat > receipts.csv"},
		"backup":       {"flavium-monday.db --data /var/lib/flavium"},
		"restore":      {"flavium-monday.db --data /var/lib/flavium"},
		"staff add":    {"Ada --data /var/lib/flavium"},
		"staff list":   {"--data /var/lib/flavium"},
		"staff remove": {"Ada --data /var/lib/flavium"},
		"schema":       {"> config.schema.json"},
	}
	for _, command := range parser.Model.Leaves(true) {
		for i, example := range examples[command.Path()] {
			if i == 0 {
				command.Detail += "\n\nFor example:\n"
			}
			command.Detail += "\n\t" + strings.TrimSpace(command.FullPath()+" "+example)
		}
	}
	return nil
}
