package events

import (
	"github.com/streamq/streamq/pkg/ndjson"
)

// JSON is the text of a value as the agent wrote it. Nil means there is none.
type JSON []byte

// AppendCompact appends the value on one line, or null if there is none. Keys
// keep their order and numbers their digits. Each string goes to appendString,
// decoded and with the key that it stands under; so does each key, under none.
func (j JSON) AppendCompact(dst []byte, appendString func(dst []byte, key, text string) []byte) []byte {
	return appendCompact(dst, "", ndjson.Parse(j), appendString)
}

func appendCompact(dst []byte, key string, v ndjson.Value, appendString func([]byte, string, string) []byte) []byte {
	var separator string
	switch v.Kind() {
	case ndjson.Absent:
		return append(dst, "null"...)
	case ndjson.String:
		return appendString(dst, key, v.Text())
	case ndjson.Number:
		return append(dst, ndjson.StandardNumber(v.Raw())...)
	case ndjson.Object:
		dst = append(dst, '{')
		for name, member := range v.Members() {
			key := string(name)
			dst = appendString(append(dst, separator...), "", key)
			dst = appendCompact(append(dst, ':'), key, member, appendString)
			separator = ","
		}
		return append(dst, '}')
	case ndjson.Array:
		dst = append(dst, '[')
		for element := range v.Elements() {
			dst = appendCompact(append(dst, separator...), key, element, appendString)
			separator = ","
		}
		return append(dst, ']')
	default:
		return append(dst, v.Raw()...)
	}
}
