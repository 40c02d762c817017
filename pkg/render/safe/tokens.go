package safe

import (
	"slices"
	"strings"
)

// lookAhead is how much of a value decides whether it is a secret. Only one that
// is gets read to its end, so no text is read many times over.
const lookAhead = 160

func (s *search) takeToken(r *rule, at int) {
	if r.kind == shortToken && insideWord(s.text, at) {
		return
	}
	belongs := isTokenByte
	if r.kind == webhook || r.kind == bearer {
		belongs = isCredentialByte
	}
	body := at + len(r.lead)
	end := skip(s.text[:min(body+lookAhead, len(s.text))], body, belongs)
	start := strings.TrimRight(s.text[body:end], ".")
	if len(start) >= r.least && (r.kind == token || isPlausibleToken(start)) {
		end = skip(s.text, end, belongs)
		if r.kind == webhook || r.kind == bearer {
			at = body
		}
		s.add(r.kind, at, body+len(strings.TrimRight(s.text[body:end], ".")))
	}
	s.holdIfOpen(body, end)
}

// isPlausibleToken tells a token from a long name that starts like one.
func isPlausibleToken(text string) bool {
	return !readsAsWords(text) && !isPath(text) || len(text) >= 20 && !strings.ContainsAny(text, "-_./")
}

// insideWord allows for the escapes in `\nsk-…` and `%20sk-…`, which logs and URLs are full of.
func insideWord(text string, at int) bool {
	afterEscape := at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%'
	return at > 0 && isAlphanumeric(text[at-1]) && !afterEscape
}

// takeUserInfo takes the password in a URL, or a token that stands for the user.
func (s *search) takeUserInfo(from int) {
	end := skip(s.text, from, func(b byte) bool { return b > ' ' && !oneOf(b, "\"'`/<>") })
	s.holdIfOpen(from, end)
	at := strings.LastIndexByte(s.text[from:end], '@')
	if at < 0 {
		return
	}
	user, password, _ := strings.Cut(s.text[from:from+at], ":")
	if looksRandom(user) {
		s.add(userInfo, from, from+len(user))
	}
	if password != "" && !isPlaceholder(password) {
		s.add(userInfo, from+at-len(password), from+at)
	}
}

// takeOption takes a password that only its place on a command line gives away.
func (s *search) takeOption(r *rule, at int) {
	from := at + len(r.lead)
	if r.kind == userOption {
		from = skip(s.text, from, func(b byte) bool { return b == ' ' || b == '=' })
	}
	v := s.valueAt(from)
	ofCommand := s.followsCommand(at, r.commands)
	if !ofCommand && r.kind == option {
		return
	}
	s.holdIfOpen(v.from, v.to)
	password := s.text[v.from:v.to]
	if r.kind == userOption {
		user, rest, _ := strings.Cut(password, ":")
		if looksRandom(user) && ofCommand {
			s.add(r.kind, v.from, v.from+len(user))
		}
		password = rest
	}
	if password == "" || isPlaceholder(password) || strings.HasPrefix(password, "//") {
		return
	}
	// "-p 3306:3306" publishes a port.
	isPorts := strings.Contains(password, ":") && strings.Trim(password, "0123456789:.") == ""
	if ofCommand && !isPorts || looksRandom(password) {
		s.add(r.kind, v.to-len(password), s.wholeValue(v))
	}
}

// followsCommand reports whether one of commands is named shortly before, with no other between.
func (s *search) followsCommand(at int, commands []string) bool {
	before := s.text[max(at-lookAhead, 0):at]
	before = before[strings.LastIndexAny(before, "\n;|&")+1:]
	return slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(before, command) })
}
