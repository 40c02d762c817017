package filters

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/streamq/streamq/pkg/ndjson"
)

type schema struct{ resolved *jsonschema.Resolved }

// compileSchema never quotes its input in a parse error: the wrong file may
// have been named, and it may hold secrets. With no loader, a reference to
// another document is an error, so nothing is fetched.
func compileSchema(text []byte) (*schema, error) {
	var parsed jsonschema.Schema
	if err := json.Unmarshal(text, &parsed); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not valid JSON, on line %d", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
		}
		return nil, errors.New("not a JSON Schema: it, or one of its keywords, has the wrong type")
	}
	// The validator knows two drafts, by one spelling each, and passes over the
	// keywords of the other.
	switch {
	case strings.Contains(parsed.Schema, "/draft-07/"), strings.Contains(parsed.Schema, "/draft-06/"),
		parsed.Schema == "" && usesDraft7(ndjson.Parse(text), false):
		parsed.Schema = "http://json-schema.org/draft-07/schema#"
	case parsed.Schema == "", strings.Contains(parsed.Schema, "/draft/2020-12/"):
		parsed.Schema = ""
	default:
		return nil, errors.New("$schema must be draft 6, 7 or 2020-12")
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		return nil, err
	}
	return &schema{resolved}, nil
}

// usesDraft7 reports whether a schema has keywords that 2020-12 has dropped.
// areNames is true if the keys of v are those of properties.
func usesDraft7(v ndjson.Value, areNames bool) bool {
	if !areNames && (v.Get("items").Kind() == ndjson.Array || v.Get("dependencies").Exists()) {
		return true
	}
	for key, member := range v.Members() {
		if usesDraft7(member, !areNames && string(key) == "properties") {
			return true
		}
	}
	for element := range v.Elements() {
		if usesDraft7(element, false) {
			return true
		}
	}
	return false
}

// validate returns the path of a value that breaks the schema, and how it does.
func (s *schema) validate(payload []byte) (path, cause string) {
	var value any
	err := json.Unmarshal(payload, &value)
	if err == nil {
		err = s.resolved.Validate(value)
	}
	if err == nil {
		return "", ""
	}
	// Each wrapping error names the subschema that was entered.
	for inner := errors.Unwrap(err); inner != nil; err, inner = inner, errors.Unwrap(inner) {
		place, entered := strings.CutPrefix(strings.TrimSuffix(err.Error(), ": "+inner.Error()), "validating ")
		if !entered {
			break
		}
		path += pathStep(place)
	}
	if !strings.HasPrefix(path, ".") {
		path = "." + path
	}
	return path, cmp.Or(err.Error(), "invalid")
}

// pathStep turns the end of a pointer into a schema into a step of a jq path.
func pathStep(pointer string) string {
	parts := strings.Split(pointer, "/")
	last, parent := parts[len(parts)-1], parts[max(len(parts)-2, 0)]
	inProperties := parent == "properties" && (len(parts) < 3 || parts[len(parts)-3] != "properties" || len(parts) > 3 && parts[len(parts)-4] == "properties")
	switch {
	case inProperties:
		return "." + strings.NewReplacer("~1", "/", "~0", "~").Replace(last)
	case parent == "prefixItems", parent == "items" && strings.Trim(last, "0123456789") == "":
		return "[" + last + "]"
	case parent == "$defs", parent == "definitions":
		return ""
	case last == "items", last == "additionalProperties", parent == "patternProperties":
		return "[]"
	default:
		return ""
	}
}
