//go:build !(amd64 || arm64) || go1.28

package ndjson

import (
	"bytes"
	"encoding/json"

	"github.com/bytedance/sonic/unquote"
)

// skip stands in for sonic's Skip on the platforms that sonic has none for.
func skip(data []byte) int {
	if data[0] == '"' {
		for i := 1; i < len(data); i++ {
			switch data[i] {
			case '\\':
				i++
			case '"':
				return i + 1
			}
		}
		return -1
	}
	var raw json.RawMessage
	if json.NewDecoder(bytes.NewReader(data)).Decode(&raw) != nil {
		return -1
	}
	return len(raw)
}

func unescape(room, quoted []byte) ([]byte, bool) {
	text, err := unquote.String(string(quoted))
	return append(room, text...), err == 0
}
