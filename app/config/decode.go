package config

import (
	"encoding"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// maxValues bounds the work that aliases can make of a small file.
const maxValues = 100_000

// decoder fills the document's types from YAML nodes. Unlike the library's own
// it goes on after a fault, notes each key's line, and takes a value as it was
// typed, so that "007" and "1e-6" stay what they are.
type decoder struct {
	anchors []*ast.AnchorNode // in the order of the file
	values  int
}

// decode reports whether the file could be read far enough to check its contests.
func decode(data []byte, doc *document, report *report) bool {
	body, ok := parse(data, report)
	if !ok || body == nil {
		return ok
	}
	d := &decoder{}
	ast.Walk(d, body)
	d.value(body, reflect.ValueOf(doc).Elem(), place{report: report})
	if d.values > maxValues {
		report.faults = nil
		report.fault(1, "the file comes to more than %d values; check for aliases that repeat or refer to themselves", maxValues)
		return false
	}
	return !slices.Contains(report.unread, "")
}

// Visit collects the anchors.
func (d *decoder) Visit(node ast.Node) ast.Visitor {
	if anchor, ok := node.(*ast.AnchorNode); ok {
		d.anchors = append(d.anchors, anchor)
	}
	return d
}

// resolve strips anchors and tags and follows aliases. It returns nil for no value.
func (d *decoder) resolve(node ast.Node, at place) ast.Node {
	if d.values++; d.values > maxValues {
		return nil
	}
	switch node := node.(type) {
	case *ast.NullNode:
		return nil
	case *ast.AnchorNode:
		return d.resolve(node.Value, at)
	case *ast.TagNode:
		return d.resolve(node.Value, at)
	case *ast.AliasNode:
		name := node.Value.GetToken().Value
		for _, anchor := range slices.Backward(d.anchors) {
			if anchor.Name.GetToken().Value == name && lineOf(anchor) <= lineOf(node) {
				return d.resolve(anchor.Value, at)
			}
		}
		at.refuse("*%s refers to no anchor; put text that starts with * in 'single quotes'", name)
		return nil
	}
	return node
}

func (d *decoder) value(node ast.Node, target reflect.Value, at place) {
	if node = d.resolve(node, at); node == nil {
		return
	}
	_, isScalar := reflect.TypeAssert[encoding.TextUnmarshaler](target.Addr())
	switch {
	case isScalar || target.Kind() == reflect.String:
		text, ok := scalar(node)
		if !ok {
			at.refuse("%s takes a single value, not a list or keys; if it is text, put it in 'single quotes'", at.name())
		} else if err := setText(target, text); err != nil {
			at.refuse("%s %q %v", at.name(), text, err)
		}
	case target.Type() == reflect.TypeFor[language]() && node.Type() != ast.MappingType:
		d.value(node, target.FieldByName("Name"), at)
	case target.Type() == reflect.TypeFor[score]() && node.Type() != ast.MappingType:
		d.value(node, target.FieldByName("Min"), at)
		target.FieldByName("Max").Set(target.FieldByName("Min"))
	case target.Kind() == reflect.Slice:
		d.list(node, target, at)
	case target.Kind() == reflect.Map:
		target.Set(reflect.MakeMap(target.Type()))
		for _, pair := range d.pairs(node, at) {
			at.report.lines[at.key(pair.key).path] = pair.line
			value := reflect.New(target.Type().Elem()).Elem()
			d.value(pair.value, value, at.key(pair.key))
			target.SetMapIndex(reflect.ValueOf(pair.key), value)
		}
	default:
		d.fields(node, target, at)
	}
}

func (d *decoder) list(node ast.Node, target reflect.Value, at place) {
	sequence, ok := node.(*ast.SequenceNode)
	if !ok {
		at.refuse(`%s takes a list; write [one, two], or start each entry on a line of its own with "- "`, at.name())
		return
	}
	for _, entry := range sequence.Values {
		if entry.Type() == ast.NullType {
			continue
		}
		here := at.index(target.Len())
		at.report.lines[here.path] = lineOf(entry)
		value := reflect.New(target.Type().Elem()).Elem()
		setDefaults(value)
		d.value(entry, value, here)
		target.Set(reflect.Append(target, value))
	}
}

func (d *decoder) fields(node ast.Node, target reflect.Value, at place) {
	keys := keysOf(target.Type())
	pairs := d.pairs(node, at)
	for _, pair := range pairs {
		if i := slices.Index(keys, pair.key); i >= 0 {
			at.report.lines[at.key(pair.key).path] = pair.line
			d.value(pair.value, target.Field(i), at.key(pair.key))
			continue
		}
		meant, isClose := nearest(pair.key, keys)
		switch home := homeOf(pair.key); {
		case strings.Contains(pair.key, "\u00a0"):
			at.report.fault(pair.line, "this line has no-break spaces, as text copied from a web page does; type plain spaces")
		case home != "":
			at.report.fault(pair.line, "unknown key %q at this level; move it %s", pair.key, home)
		case isClose:
			at.report.fault(pair.line, "unknown key %q; did you mean %q?", pair.key, meant)
			// Reading it as what was meant keeps one slip from causing further faults.
			if !slices.ContainsFunc(pairs, func(other keyValue) bool { return other.key == meant }) {
				at.report.lines[at.key(meant).path] = pair.line
				d.value(pair.value, target.Field(slices.Index(keys, meant)), at.key(meant))
			}
		default:
			at.report.fault(pair.line, `unknown key %q; the nearest is %q, and "flavium schema" lists them all`, pair.key, meant)
		}
	}
}

type keyValue struct {
	key   string
	line  int
	value ast.Node
}

// pairs returns a mapping's own keys, then those that it merges in with "<<".
func (d *decoder) pairs(node ast.Node, at place) []keyValue {
	var pairs []keyValue
	lines := map[string]int{}
	for mappings := []ast.Node{node}; len(mappings) > 0; mappings = mappings[1:] {
		mapping, ok := mappings[0].(*ast.MappingNode)
		if !ok {
			at.refuse(`%s takes keys and values; write each as "key: value", with a space after the colon`, at.name())
			return nil
		}
		for _, entry := range mapping.Values {
			key, _ := scalar(d.resolve(entry.Key, at))
			switch first, seen := lines[key]; {
			case entry.Key.IsMergeKey():
				mappings = append(mappings, d.merged(entry.Value, at)...)
			case !seen:
				lines[key] = lineOf(entry.Key)
				pairs = append(pairs, keyValue{key, lines[key], entry.Value})
			case mappings[0] == node:
				at.report.fault(lineOf(entry.Key), `%q is already set on line %d; remove one, or start a new entry with "- "`, key, first)
			}
		}
	}
	return pairs
}

func (d *decoder) merged(node ast.Node, at place) []ast.Node {
	switch node := d.resolve(node, at).(type) {
	case nil:
		return nil
	case *ast.SequenceNode:
		var mappings []ast.Node
		for _, entry := range node.Values {
			mappings = append(mappings, d.resolve(entry, at))
		}
		return mappings
	default:
		return []ast.Node{node}
	}
}

func scalar(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.LiteralNode:
		return node.Value.Value, true
	case *ast.StringNode:
		return node.Value, true
	case ast.ScalarNode:
		return node.GetToken().Value, true
	default:
		return "", false
	}
}

func setText(target reflect.Value, text string) error {
	if value, ok := reflect.TypeAssert[encoding.TextUnmarshaler](target.Addr()); ok {
		return value.UnmarshalText([]byte(strings.Join(strings.Fields(text), " ")))
	}
	target.SetString(text)
	return nil
}

func setDefaults(target reflect.Value) {
	if target.Kind() != reflect.Struct {
		return
	}
	for field, value := range target.Fields() {
		if text, ok := field.Tag.Lookup("default"); !ok {
			setDefaults(value)
		} else if err := setText(value, text); err != nil {
			panic("config: the default of " + field.Name + " " + err.Error())
		}
	}
}

func keysOf(structType reflect.Type) []string {
	var keys []string
	for field := range structType.Fields() {
		keys = append(keys, field.Tag.Get("json"))
	}
	return keys
}

// homeOf says where a key belongs that was indented wrongly.
func homeOf(key string) string {
	switch {
	case slices.Contains(keysOf(reflect.TypeFor[document]()), key):
		return "to the start of its line"
	case slices.Contains(keysOf(reflect.TypeFor[tenant]()), key):
		return `into a contest under "tenants", level with its "id"`
	case slices.Contains(keysOf(reflect.TypeFor[limits]()), key):
		return `under a contest's "limits"`
	case slices.Contains(keysOf(reflect.TypeFor[timing]()), key):
		return `under a contest's "timing"`
	case slices.Contains(keysOf(reflect.TypeFor[ranking]()), key):
		return `under a contest's "ranking"`
	case key == "flags" || key == "setupScript":
		return `into an entry of a contest's "languages"`
	default:
		return ""
	}
}
