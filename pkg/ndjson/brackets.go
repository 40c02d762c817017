package ndjson

// brackets follows the nesting of a value that arrives in pieces. It checks
// nothing; it only tells when parsing the value again can succeed.
type brackets struct {
	depth, deepest    int
	inString, escaped bool
}

// feed reads on, and reports whether the outermost bracket has closed.
func (b *brackets) feed(data []byte) bool {
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case b.escaped:
			b.escaped = false
		case b.inString:
			if i = quoteOrBackslash(data, i); i < len(data) {
				b.escaped = data[i] == '\\'
				b.inString = b.escaped
			}
		case c == '"':
			b.inString = true
		case isOpener(c):
			b.depth++
			b.deepest = max(b.deepest, b.depth)
		case c == '}' || c == ']':
			if b.depth--; b.depth <= 0 {
				return true
			}
		}
	}
	return false
}
