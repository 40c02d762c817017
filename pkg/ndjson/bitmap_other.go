//go:build !amd64 || purego

package ndjson

func markStrings(text []byte, carry uint64, specials, stops []byte) uint64 {
	return markStringsPortable(text, carry, specials, stops)
}

func markBytes(text []byte, want, ignore byte, marks []byte) {
	markBytesPortable(text, want, ignore, marks)
}
