package safe

import "strings"

const (
	beginsArmor = "-----BEGIN "
	endsArmor   = "-----END "
)

// A keyBlock follows a private key from line to line. Only the encoded data is
// masked, so line numbers, and code that merely names the first line, stay readable.
type keyBlock struct {
	// patience is how many more lines of other text end the block. It is 0 outside one.
	patience int
}

// keyPatience allows for a key's headers, and for other output between its lines.
const keyPatience = 6

func (k keyBlock) isOpen() bool { return k.patience > 0 }

// privateLabelEnd returns the end of a label such as "RSA PRIVATE KEY-----", or 0 if it is another.
func privateLabelEnd(text string, from int) int {
	label, _, found := strings.Cut(text[from:min(from+48, len(text))], "-----")
	if !found || !strings.Contains(label, "PRIVATE KEY") {
		return 0
	}
	return from + len(label) + len("-----")
}

func (s *search) beginKey(label int) {
	if body := privateLabelEnd(s.text, label); body > 0 {
		s.key.patience = keyPatience
		s.takeKey(body)
	}
}

// takeKey takes the data of an open key, to its end or to that of the text.
func (s *search) takeKey(from int) {
	rest := s.text[from:]
	for s.key.isOpen() && rest != "" {
		line, closed := nextKeyLine(rest)
		at := len(s.text) - len(rest)
		if !closed {
			s.holdIfOpen(at, at+len(line))
		}
		if data, found := keyData(line, s.key.patience == keyPatience); found {
			s.secrets = append(s.secrets, span{at + data.from, at + data.to})
			s.key.patience = keyPatience
		} else if strings.TrimSpace(line) != "" {
			s.key.patience--
		}
		rest = rest[len(line):]
		if closed {
			s.key.patience = 0
			rest = rest[len(endsArmor):]
		}
	}
	s.done[keyBegin] = len(s.text) - len(rest)
	s.done[keyEnd] = s.done[keyBegin]
}

// nextKeyLine returns text up to and with the next newline, or up to the end of the key.
func nextKeyLine(text string) (line string, closed bool) {
	for i := range len(text) {
		if text[i] == '\n' {
			return text[:i+1], false
		}
		if text[i] == '-' && strings.HasPrefix(text[i:], endsArmor) {
			return text[:i], true
		}
	}
	return text, false
}

// takeHeadlessKey takes the data before the end of a key whose start was cut off.
func (s *search) takeHeadlessKey(end int) {
	if privateLabelEnd(s.text, end+len(endsArmor)) == 0 {
		return
	}
	before := s.text[s.done[keyEnd]:end]
	for misses := 0; before != "" && misses < 2; {
		start := strings.LastIndexByte(before[:len(before)-1], '\n') + 1
		at := s.done[keyEnd] + start
		if data, found := keyData(before[start:], at+len(before[start:]) > end-16); found {
			s.secrets = append(s.secrets, span{at + data.from, at + data.to})
		} else {
			misses++
		}
		before = before[:start]
	}
	s.done[keyEnd] = end + len(endsArmor)
}

// minKeyData is the length from which base64 is not taken for a word.
const minKeyData = 16

// keyData finds the encoded data in a line of a key, which may stand behind a line
// number or a time, or in quotes. Only the last line of a key is short.
func keyData(line string, mayBeLast bool) (data span, found bool) {
	line = strings.TrimRight(line, " \t\n\"'`,;\\")
	line = strings.TrimRight(strings.TrimSuffix(line, " +"), " \"'")
	line = strings.TrimSuffix(line, `\n`)
	for from := 0; from < len(line); {
		to := skip(line, from, isBase64)
		run := line[from:to]
		isLong := len(run) >= minKeyData && (len(run) == len(line) || len(run) >= 3*minKeyData || !readsAsWords(run))
		isLast := mayBeLast && to == len(line) && len(run) >= 4 && !all(run, isLower)
		if isLong || isLast {
			return span{from, len(line)}, true
		}
		from = to + 1
	}
	return span{}, false
}

// maskStray is [Masker.Mask] for a line that has lost those around it, and so
// may be from the middle of a private key.
func (m *Masker) maskStray(line string) string {
	if m == nil {
		return line
	}
	if data, found := keyData(line, true); found && isStrayKeyData(line[data.from:data.to], line) {
		line = m.without(line, 0, len(line), []span{data})
	}
	return m.Mask(line)
}

// isStrayKeyData tells base64 from a word or a path, where nothing says that a key is there.
func isStrayKeyData(data, line string) bool {
	if !all(data, isBase64) || strings.Count(data, "/") > len(data)/6+1 {
		return false
	}
	isAlone := data == strings.TrimSpace(line)
	if len(data) >= 2*minKeyData {
		return isAlone && !strings.Contains(data, "/") || !readsAsWords(data)
	}
	return len(data)%4 == 0 && (strings.HasSuffix(data, "=") || isAlone && !readsAsWords(data))
}
