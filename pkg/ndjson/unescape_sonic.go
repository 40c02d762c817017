//go:build (amd64 || arm64) && !go1.28

package ndjson

import (
	"unsafe"

	"github.com/bytedance/sonic/unquote"
)

// unescape decodes quoted into room, which has the capacity for it.
func unescape(room, quoted []byte) ([]byte, bool) {
	ok := len(quoted) == 0 || unquote.IntoBytes(unsafe.String(&quoted[0], len(quoted)), &room) == 0
	return room, ok
}
