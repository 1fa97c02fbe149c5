package config

import (
	"encoding/json"
	"reflect"

	"github.com/invopop/jsonschema"
)

// Schema returns the JSON Schema of the configuration file.
func Schema() ([]byte, error) {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true, Mapper: scalarSchema}
	schema := reflector.Reflect(document{})
	schema.Title = "Flavium configuration"
	addDefaults(schema, reflect.TypeFor[document]())
	data, err := json.MarshalIndent(schema, "", "  ")
	return append(data, '\n'), err
}

// scalarSchema describes the types that are read from text.
func scalarSchema(t reflect.Type) *jsonschema.Schema {
	const withUnit = `^\s*[0-9.].*[A-Za-z]\.?\s*$`
	switch t {
	case reflect.TypeFor[size]():
		return &jsonschema.Schema{Type: "string", Pattern: withUnit, Examples: []any{"512MiB"}}
	case reflect.TypeFor[duration]():
		return &jsonschema.Schema{Type: "string", Pattern: withUnit, Examples: []any{"90s"}}
	case reflect.TypeFor[date]():
		return &jsonschema.Schema{Type: "string", Examples: []any{"2027-01-31 23:59"}}
	case reflect.TypeFor[count]():
		return &jsonschema.Schema{Type: "integer", Minimum: "1", Maximum: "1000000"}
	case reflect.TypeFor[argument]():
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}}
	default:
		return nil
	}
}

func addDefaults(schema *jsonschema.Schema, t reflect.Type) {
	if schema.Items != nil {
		addDefaults(schema.Items, t.Elem())
	}
	if schema.Properties == nil {
		return
	}
	for field := range t.Fields() {
		property := schema.Properties.Value(field.Tag.Get("json"))
		switch text, ok := field.Tag.Lookup("default"); {
		case !ok:
			addDefaults(property, field.Type)
		case property.Type != "string":
			property.Default = json.RawMessage(text)
		default:
			property.Default = text
		}
	}
}

// JSONSchemaExtend allows the name alone.
func (language) JSONSchemaExtend(schema *jsonschema.Schema) {
	schema.Type, schema.AnyOf = "", []*jsonschema.Schema{{Type: "string"}, {Type: "object"}}
}

// JSONSchemaExtend allows a single number.
func (score) JSONSchemaExtend(schema *jsonschema.Schema) {
	schema.Type, schema.AnyOf = "", []*jsonschema.Schema{{Type: "number"}, {Type: "object"}}
}
