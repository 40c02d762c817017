package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters/internal/typo"
)

// A shape is what a keyword's value is.
type shape int

const (
	unknown shape = iota
	annotation
	rule      // a plain value, which the library checks
	reference // a URI
	oneSchema
	schemaList
	schemaMap
)

// keywords has the words of each shape.
var keywords = [...]string{
	annotation: "$schema $id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment title description default " +
		"examples deprecated readOnly writeOnly format contentEncoding contentMediaType contentSchema nullable",
	rule: "type enum const multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength pattern " +
		"minItems maxItems uniqueItems minContains maxContains minProperties maxProperties required dependentRequired",
	reference: "$ref $dynamicRef $recursiveRef",
	oneSchema: "not if then else items additionalItems unevaluatedItems contains additionalProperties " +
		"unevaluatedProperties propertyNames",
	schemaList: "allOf anyOf oneOf prefixItems",
	schemaMap:  "properties patternProperties dependentSchemas dependencies $defs definitions",
}

func shapeOf(keyword string) shape {
	for s, list := range keywords {
		for word := range strings.FieldsSeq(list) {
			if word == keyword {
				return shape(s)
			}
		}
	}
	return unknown
}

// checkSpelling refuses a near miss of a keyword, which would check nothing.
func checkSpelling(word string) error {
	if word == "example" || word == "comment" || strings.HasPrefix(word, "x-") {
		return nil // common annotations
	}
	if meant, ok := typo.Of(word, strings.Fields(strings.Join(keywords[:], " "))); ok {
		return fmt.Errorf("is no keyword; did you mean %q?", meant)
	}
	return nil
}

func checkDraft(uri any) error {
	name, _ := uri.(string)
	if !strings.Contains(name, "json-schema.org/") || strings.Contains(name, "/draft-03") ||
		strings.Contains(name, "/draft-04") {
		return errors.New("must be draft 6, 7, 2019-09 or 2020-12")
	}
	return nil
}

// readTypes returns the value of "type" as a list.
func readTypes(value any, nullable bool) ([]any, error) {
	types, ok := value.([]any)
	if !ok {
		types = []any{value}
	}
	known := []string{"string", "number", "integer", "boolean", "null", "array", "object"}
	for _, t := range types {
		if name, _ := t.(string); !slices.Contains(known, name) {
			return nil, fmt.Errorf("must be among %s", strings.Join(known, ", "))
		}
	}
	if nullable {
		types = append(slices.Clone(types), "null")
	}
	return types, nil
}

// renamed returns what 2020-12 calls a keyword of an object, or "" if it has no effect there.
func renamed(keyword string, object map[string]any) string {
	_, isTuple := object["items"].([]any)
	switch {
	case keyword == "items" && isTuple:
		return "prefixItems"
	case keyword == "additionalItems" && isTuple:
		return "items"
	case keyword == "additionalItems":
		return ""
	default:
		return keyword
	}
}
