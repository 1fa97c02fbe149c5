package cli

import (
	"flavium/app/config"
)

type schemaCommand struct{}

func (schemaCommand) Run(console Console) error {
	schema, err := config.Schema()
	if err != nil {
		return err
	}
	_, err = console.Out.Write(schema)
	return err
}
