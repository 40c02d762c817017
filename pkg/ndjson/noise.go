package ndjson

import (
	"bytes"
	"unicode/utf8"
)

// This file tells noise, which a verdict can do without, from damage, where a
// record may have been lost.

// looksLikeRecord reports whether a line that does not parse is the head or the
// tail of a record, and not a log line that merely quotes some JSON.
func (s *splitter) looksLikeRecord(line []byte) bool {
	line = trimSpaceRight(line)
	if line[0] == '{' {
		if i := skipSpace(line, 1); i == len(line) || line[i] == '"' {
			return true
		}
	}
	if line[0] == '[' && s.valueLength(line) < 0 {
		if failure := s.probe.failure; failure.at == len(line) || failure.why == tooDeep {
			return true
		}
	}
	if i := bytes.Index(line, []byte(`{"`)); i >= 0 && s.isCut(line[i:]) {
		return true
	}
	if line[len(line)-1] != '}' {
		return false
	}
	if matchingBrace(line) < 0 {
		endsInString := bytes.HasSuffix(bytes.TrimRight(line, "]}"), []byte(`"`))
		return endsInString || endOfKey(line) >= 0
	}
	return s.hasStrayKey(line)
}

// hasStrayKey reports whether line has a key outside any whole object. Agents
// print no space after a key, but the debug output of most languages does, so
// such a key does not count.
func (s *splitter) hasStrayKey(line []byte) bool {
	for {
		end := endOfKey(line)
		if end < 0 {
			return false
		}
		if byteAt(line, end) == ' ' {
			line = line[end:]
			continue
		}
		start := bytes.Index(line[:end], []byte(`{"`))
		if start < 0 {
			return true
		}
		n := s.valueLength(line[start:])
		if n < 0 {
			return true
		}
		line = line[start+n:]
	}
}

// endOfKey returns the position after the first colon that follows a quote
// which is not escaped, or -1.
func endOfKey(text []byte) int {
	for from := 0; ; {
		n := bytes.Index(text[from:], []byte(`":`))
		if n < 0 {
			return -1
		}
		quote := from + n
		from = quote + len(`":`)
		if byteAt(text, quote-1) != '\\' {
			return from
		}
	}
}

// notRecord returns the fault for bytes that have no trace of a record.
func notRecord(text []byte, cause string) *Fault {
	if isText(text) {
		return &Fault{Cause: cause}
	}
	return &Fault{Damaged: true, Cause: causeBinary}
}

// terminalControls are the control characters that ordinary output has in it.
const terminalControls uint32 = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\v' | 1<<'\f' | 1<<'\r' |
	1<<0x0e | 1<<0x0f | 1<<0x1b | 1<<recordSeparator

// isText reports whether line could be meant for a person. One odd character,
// or a few accents in an old encoding, do not make it anything else.
func isText(line []byte) bool {
	// UTF-32 has up to three NULs in a row; a crash or a rotation leaves more.
	const padding = 4
	line = bytes.Trim(line, "\x00")
	var controls, invalid int
	for rest := line; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == 0:
			size = len(rest) - len(bytes.TrimLeft(rest, "\x00"))
			if size < padding {
				return false
			}
		case r < ' ' && terminalControls>>r&1 == 0:
			controls++
		case r == utf8.RuneError && size == 1:
			invalid++
		}
		rest = rest[size:]
	}
	return controls <= 1 && invalid <= max(1, len(line)/4)
}
