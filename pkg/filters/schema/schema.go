// Package schema checks structured output against a JSON Schema, as Ajv does, which
// is the agents' own validator: the keywords of drafts 6 to 2020-12 all count, patterns
// are JavaScript's, and nullable adds null to a type. Nothing is ever fetched.
//
// The checks are those of google/jsonschema-go, which costs next to nothing at start-up.
// It is given each subschema as a property of one object, in the words of 2020-12. Any
// of them can then be tried on any value, which is how a failure is located.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	nodes []*node // the root first
	// validator serves any payload in which no text matches a pattern.
	validator validator
}

// Compile reads a schema. An error does not quote a text that is not JSON: the wrong
// file may have been named, and it may hold secrets.
func Compile(text []byte) (*Schema, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not valid JSON, on line %d", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
		}
		return nil, errors.New("a number is out of range")
	}
	nodes, err := readNodes(document)
	if err != nil {
		return nil, err
	}
	s := &Schema{nodes: nodes}
	if s.validator, err = newValidator(nodes, nil); err != nil {
		return nil, err
	}
	return s, nil
}

// Validate returns the jq path of a value in payload that breaks the schema, and how
// it does. cause is empty if the payload fits.
func (s *Schema) Validate(payload []byte) (path, cause string) {
	var value any
	if err := json.Unmarshal(payload, &value); err != nil {
		return ".", "it cannot be read: " + err.Error()
	}
	found := matches{}
	if err := found.collect(s.nodes[0], value, 0, nil); err != nil {
		return ".", err.Error()
	}
	v := s.validator
	if len(found) > 0 {
		var err error
		if v, err = newValidator(s.nodes, found); err != nil {
			return ".", "it has too much text for the schema's patterns"
		}
	}
	if v.fits(s.nodes[0], value) {
		return "", ""
	}
	f := v.locate(s.nodes[0], value, nil)
	return f.path(), f.cause
}

// A validator tries subschemas on values.
type validator struct {
	resolved *jsonschema.Resolved
	found    matches
}

func newValidator(nodes []*node, found matches) (validator, error) {
	root := jsonschema.Schema{Properties: map[string]*jsonschema.Schema{}}
	for _, n := range nodes {
		text, err := json.Marshal(n.translate(found))
		if err == nil {
			root.Properties[n.id] = new(jsonschema.Schema)
			err = json.Unmarshal(text, root.Properties[n.id])
		}
		if err != nil {
			return validator{}, fmt.Errorf("a keyword at #%s has a value of the wrong type", n.pointer)
		}
	}
	resolved, err := root.Resolve(nil)
	return validator{resolved, found}, err
}

func (v validator) check(n *node, value any) error {
	return v.resolved.Validate(map[string]any{n.id: value})
}

func (v validator) fits(n *node, value any) bool { return v.check(n, value) == nil }

// translate returns the node as the library takes it, with references for its subschemas.
func (n *node) translate(found matches) map[string]any {
	object := maps.Clone(n.rules)
	if n.pattern != nil {
		object["pattern"] = found.expression(n.pattern)
	}
	for i, l := range n.links {
		reference := map[string]any{"$ref": "#/properties/" + l.to.id}
		switch shapeOf(l.keyword) {
		case schemaList:
			list, _ := object[l.keyword].([]any)
			object[l.keyword] = append(list, reference)
		case schemaMap:
			members, ok := object[l.keyword].(map[string]any)
			if !ok {
				members = map[string]any{}
				object[l.keyword] = members
			}
			name := l.name
			if l.pattern != nil {
				// The empty group keeps two patterns with the same matches apart.
				name = fmt.Sprintf("(?P<n%d>)%s", i, found.expression(l.pattern))
			}
			// Both dependencies and dependentSchemas may have the name.
			if other, ok := members[name]; ok {
				reference = map[string]any{"allOf": []any{other, reference}}
			}
			members[name] = reference
		default:
			object[l.keyword] = reference
		}
	}
	return object
}

func sortedKeys(object map[string]any) []string { return slices.Sorted(maps.Keys(object)) }
