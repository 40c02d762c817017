//go:build (amd64 || arm64) && !go1.28

package ndjson

import (
	"unsafe"

	"github.com/bytedance/sonic/decoder"
	"github.com/bytedance/sonic/unquote"
)

// skip returns the length of the value that data starts with, or -1 if it is
// malformed. It does not look at what is inside strings.
func skip(data []byte) int {
	start, end := decoder.Skip(data)
	if start < 0 || end > len(data) {
		return -1
	}
	return end
}

// unescape decodes quoted into room, which has the capacity for it.
func unescape(room, quoted []byte) ([]byte, bool) {
	ok := len(quoted) == 0 || unquote.IntoBytes(unsafe.String(&quoted[0], len(quoted)), &room) == 0
	return room, ok
}
