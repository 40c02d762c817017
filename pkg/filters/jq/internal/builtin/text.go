package builtin

import (
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// maxText keeps one huge string from pinning its memory.
const maxText = 1 << 20

func toJSON(v any, args []any) any {
	h := hostOf(args)
	text := h.Encoder.Append(h.text[:0], v)
	if cap(text) <= maxText {
		h.text = text
	}
	return string(text)
}

func toString(v any, args []any) any {
	if _, ok := v.(string); ok {
		return v
	}
	return toJSON(v, args)
}

var nativeFromJSON = delegate("fromjson")

func fromJSON(v any, args []any) any {
	text, ok := v.(string)
	if !ok {
		return typeError{"%s is not a string, so it cannot be parsed", v}
	}
	h := hostOf(args)
	h.text = append(h.text[:0], text...)
	if parsed, ok := h.decoder.Parse(h.text); ok {
		return parsed
	}
	if slices.Contains([]string{"nan", "NaN", "-NaN"}, text) {
		return math.NaN()
	}
	// gojq's parser goes as deep as jq's, though it loses the order of keys.
	if strings.Count(text, "[")+strings.Count(text, "{") > ndjson.MaxDepth {
		return value.Adopt(nativeFromJSON(v, nil, nil))
	}
	return typeError{"%s is not valid JSON", v}
}

var nativeToNumber = delegate("tonumber")

// toNumber keeps the spelling of a string that is a JSON number.
func toNumber(v any, _ []any) any {
	switch number := v.(type) {
	case int, float64, json.Number:
		return v
	case string:
		if literal := ndjson.Parse([]byte(number)); literal.Kind() == ndjson.Number && len(literal.Raw()) == len(number) {
			return value.Number(literal.Raw())
		}
	}
	return nativeToNumber(v, nil, nil)
}

// spelled turns the computed numbers of a row into literals, which gojq's
// formats and join write as they are.
func spelled(v any, _ []any) any {
	row, ok := v.([]any)
	if !ok {
		return spell(v)
	}
	if !slices.ContainsFunc(row, isComputed) {
		return v
	}
	row = slices.Clone(row)
	for i, cell := range row {
		row[i] = spell(cell)
	}
	return row
}

func spell(v any) any {
	if !isComputed(v) {
		return v
	}
	f, _ := gojq.ToFloat64(v)
	return json.Number(value.AppendFloat(nil, f))
}

func isComputed(v any) bool {
	switch v.(type) {
	case float64, *big.Int:
		return true
	}
	return false
}

// clip drops what a slice that ends at the argument cannot reach. gojq would
// count all the characters of a string to take its first few.
func clip(v any, args []any) any {
	end, _ := gojq.ToInt(args[0])
	if text, ok := v.(string); ok && end < len(text)/utf8.UTFMax-1 {
		return text[:(end+1)*utf8.UTFMax]
	}
	return v
}

func validText(v any, _ []any) any { return value.ValidText(v.(string)) }

// message cleans up an error on its way into a catch.
func message(v any, _ []any) any {
	if text, ok := v.(string); ok {
		return value.HideLayouts(text)
	}
	return v
}
