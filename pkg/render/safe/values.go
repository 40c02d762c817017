package safe

import (
	"slices"
	"strings"
)

// maxName is longer than any name of a secret.
const maxName = 64

// A link is the way that a value is tied to a name.
type link uint8

const (
	unlinked link = iota
	tight         // NAME=value, --name value, <name>value
	colon         // name: value
	spaced        // name = value, name := value, name => value
	loose         // name value, name is value, "name", "value", | name | value |
)

// A value is what follows a name, as far as lookAhead.
type value struct {
	span
	quote string // that ends it, if any
}

// takeNamedValue takes the value after a name, which has a telling word at text[word:wordEnd].
func (s *search) takeNamedValue(word, wordEnd int) {
	text := s.text
	if wordEnd < len(text) && isLower(text[wordEnd]) {
		return
	}
	earliest := max(word-maxName, 0)
	nameStart := earliest + skipBack(text[earliest:], word-earliest, isNameByte)
	nameEnd := skip(text[:min(wordEnd+maxName, len(text))], wordEnd, isNameByte)
	name := text[nameStart:nameEnd]
	s.done[nameWord] = nameEnd

	how, from := s.linkAt(name, nameEnd)
	isTestResult := name == "PASS" && (how == colon || how == loose)
	if how == unlinked || isTestResult {
		return
	}
	v := s.valueAt(from)
	// A scheme may stand between, as in "Authorization: Token …", or a type, as in "key: str = …".
	if next := s.pastSchemeOrType(v); next > 0 {
		v = s.valueAt(next)
		how = min(how, spaced)
	}
	isOpen := skip(text, v.to, isBlank) == len(text)
	if v.to-v.from < minSecret && !isOpen {
		return
	}
	risk := riskOf(name)
	if how == loose && risk > possible {
		risk--
	}
	if risk > harmless && isOpen {
		s.holdIfOpen(v.from, len(text))
	}
	if !s.isSecret(name, risk, how, v) {
		return
	}
	if how == colon && v.quote == "" && strings.EqualFold(name, "cookie") {
		v.quote = "\n" // The header lists several.
	}
	end := s.wholeValue(v)
	s.add(nameWord, v.from, end)
	s.holdIfOpen(v.from, end)
}

// linkAt reads what stands between a name and its value.
func (s *search) linkAt(name string, nameEnd int) (how link, valueStart int) {
	text := s.text[:min(nameEnd+lookAhead, len(s.text))]
	closed := skip(text, nameEnd, func(b byte) bool { return oneOf(b, "\"'`\\]*") })
	at := skip(text, closed, isBlank)
	after := func(mark string) int {
		end := at + len(mark)
		if strings.HasPrefix(text[end:], "** ") { // the end of a bold label
			end += len("**")
		}
		return skip(text, end, isBlank)
	}
	rest := text[at:]
	if length := valueLabelLength(rest); length > 0 {
		return colon, skip(text, at+length, isBlank)
	}
	for _, mark := range []string{":=", "=>", "===", "==", "?="} {
		if strings.HasPrefix(rest, mark) {
			return spaced, after(mark)
		}
	}
	switch {
	case rest == "", strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "://"):
		return unlinked, 0
	case rest[0] == '=' && at == closed, rest[0] == '>' && at == nameEnd:
		return tight, at + 1
	case rest[0] == '=':
		return spaced, after("=")
	case rest[0] == ':':
		return colon, after(":")
	case rest[0] == ',' && closed > nameEnd, rest[0] == '|':
		return loose, after(",")
	case strings.HasPrefix(rest, "is "), strings.HasPrefix(rest, "is:"):
		return loose, after("is ")
	case at > closed && strings.HasPrefix(name, "--") && rest[0] != '-':
		return tight, at
	case at > closed:
		return loose, at
	default:
		return unlinked, 0
	}
}

// valueLabelLength is for a setting whose name and value are fields of their own, as in
// {"name": "DB_PASSWORD", "value": "…"}. It returns 0 unless text starts with the second.
func valueLabelLength(text string) int {
	if text == "" || !oneOf(text[0], ",\n") {
		return 0
	}
	label := skip(text, 1, func(b byte) bool { return oneOf(b, " \t\n\"\\") })
	end := min(label+len("value"), len(text))
	colon := skip(text, end, func(b byte) bool { return oneOf(b, "\"\\") })
	if !strings.EqualFold(text[label:end], "value") || !strings.HasPrefix(text[colon:], ":") {
		return 0
	}
	return colon + 1
}

// pastSchemeOrType returns where the value starts if v is only a word before it, or else 0.
func (s *search) pastSchemeOrType(v value) int {
	word, _, _ := strings.Cut(s.text[v.from:v.to], " ")
	end := v.from + len(word)
	next := skip(s.text, end, isBlank)
	switch {
	case next == end:
		return 0
	case slices.ContainsFunc(schemes, func(scheme string) bool { return strings.EqualFold(scheme, word) }):
		return next
	case v.quote == "" && strings.HasPrefix(s.text[next:], "= ") && readsAsWords(word):
		return next + len("= ")
	default:
		return 0
	}
}

// valueAt reads the start of a value, which may be in quotes, even escaped ones.
func (s *search) valueAt(from int) value {
	text := s.text[:min(from+lookAhead, len(s.text))]
	quote := from
	if quote+1 < len(text) && oneOf(text[quote], "bfru") && oneOf(text[quote+1], `"'`) {
		quote++ // a prefix of a string in Python
	}
	mark := skip(text, quote, func(b byte) bool { return b == '\\' })
	v := value{span: span{from, from}}
	if mark < len(text) && oneOf(text[mark], "\"'`") {
		v.quote = text[quote : mark+1]
		v.from = mark + 1
	}
	v.to = v.end(text, v.from)
	return v
}

// wholeValue returns the end of a value, however long it is.
func (s *search) wholeValue(v value) int { return v.end(s.text, v.from) }

func (v value) end(text string, from int) int {
	if v.quote == "" {
		return skip(text, from, func(b byte) bool { return b > ' ' && !oneOf(b, "\"'`&;,)<\\") })
	}
	for from < len(text) && text[from] != '\n' && !strings.HasPrefix(text[from:], v.quote) {
		if strings.HasPrefix(text[from:], `\`+v.quote) {
			from++
		}
		from++
	}
	return from
}

// isSecret tells a secret from the code and the prose that also follow a secret's name.
func (s *search) isSecret(name string, r risk, how link, v value) bool {
	text := s.text[v.from:v.to]
	if v.quote != "" {
		return isSecretLiteral(name, r, text)
	}
	text = strings.TrimRight(text, ".:}]")
	if isExpression(text) || !isSecretLiteral(name, r, text) {
		return false
	}
	isName := readsAsWords(text) && (!some(text, isDigit) || riskOf(text) > harmless) || isLowerName(text)
	if !isName || !all(text, isTokenByte) {
		return true
	}
	// Bare words are a variable in code, and a weak password in a shell or a file of settings.
	rest := skip(s.text, v.to, isBlank)
	endsLine := rest == len(s.text) || s.text[rest] == '\n'
	isVariable := strings.ContainsAny(text, "_.") || some(text[1:], isUpper) && some(text, isLower)
	isShell := how == tight && (!some(name, isLower) || strings.HasPrefix(name, "--"))
	endsArgument := v.to < len(s.text) && oneOf(s.text[v.to], ",)")
	return isShell || !isVariable && (how == tight && !endsArgument || how == colon && endsLine)
}

// isLowerName reports whether text is a short name in snake_case, which need not be easy to speak.
func isLowerName(text string) bool {
	return len(text) < 16 && all(text, func(b byte) bool { return isLower(b) || b == '_' })
}

// isSecretLiteral judges a value that is known to be no code.
func isSecretLiteral(name string, r risk, text string) bool {
	// What starts with a comma or a space stands after a closing quote, not an opening one.
	if len(text) < minSecret || oneOf(text[0], " ,)") || r == harmless || isPlaceholder(text) {
		return false
	}
	lower := strings.ToLower(text)
	if slices.Contains(ordinaryWords, lower) {
		return false
	}
	switch r {
	case sure:
		// A label or a message repeats the name: "Enter your password".
		isMessage := strings.Contains(text, " ") && strings.Contains(lower, strings.ToLower(name))
		return !isMessage && !strings.EqualFold(name, text)
	case likely:
		isNumbered := all(text, isAlphanumeric) && isDigit(text[len(text)-1])
		isWords := readsAsWords(text) && !isNumbered || isLowerName(text)
		// A sentence, a pattern or a colour.
		isOther := strings.ContainsAny(text, " \t[(\\") || text[0] == '#'
		return some(lower, isLower) && !isWords && !isOther && !isPath(text)
	default:
		return looksRandom(text)
	}
}

// isExpression reports whether bare text is code: a call, an index, an operator or a path of names.
func isExpression(text string) bool {
	operand := strings.TrimLeft(text, "*!@:$")
	head := operand[:skip(operand, 0, isTokenByte)]
	rest := operand[len(head):]
	owner, _, isMember := strings.Cut(head, ".")
	isName := len(head) < minSecret || readsAsWords(head) || isMember && len(owner) > 1 && isLowerName(owner)
	switch {
	case head == "":
		return rest == "" || oneOf(rest[0], "([=>|")
	case strings.HasPrefix(rest, "("), len(operand) < len(text) && strings.Contains(head, "."):
		return true
	case !isName:
		return false
	case rest == "":
		return len(operand) < len(text) || strings.Contains(head, ".") && all(head, isTokenByte)
	default:
		return oneOf(rest[0], "[{") || strings.HasPrefix(rest, "::") ||
			strings.HasPrefix(rest, "?.") || strings.HasSuffix(head, "-") && rest[0] == '>'
	}
}
