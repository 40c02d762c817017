package ndjson

// isBoundary reports whether the line that starts at data[i] starts with a
// bracket that cannot belong to what came before. No valid JSON value spans a
// boundary, so input can be cut there without being parsed.
func isBoundary(data []byte, i int) bool {
	if !isOpener(byteAt(data, i)) {
		return false
	}
	before := trimSpaceRight(data[:i])
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	return last != ',' && last != ':' && last != '['
}

// lastBoundary returns the last boundary at or after from, or 0.
func lastBoundary(data []byte, from int) int {
	// Only the search forwards is vectorised, so it is made in ever earlier steps.
	const step = 2048
	for end, first := len(data), max(from-1, 0); end > first; end -= step {
		boundary := 0
		for at := endOfLine(data[:end], max(end-step, first)); at < end; at = endOfLine(data[:end], at+1) {
			if isBoundary(data, at+1) {
				boundary = at + 1
			}
		}
		if boundary > 0 {
			return boundary
		}
	}
	return 0
}
