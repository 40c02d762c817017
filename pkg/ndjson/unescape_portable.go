//go:build !(amd64 || arm64) || go1.28

package ndjson

// unescape does without sonic where that has no native code. Its fallback
// makes three copies, and has other ideas of what is malformed.
func unescape(room, quoted []byte) ([]byte, bool) { return unescapePortable(room, quoted) }
