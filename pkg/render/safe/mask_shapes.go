package safe

import (
	"slices"
	"strings"
	"unicode"
)

// A shape is a kind of token: a lead, and then at least so many token characters.
type shape struct {
	lead string
	body int
	kind shapeKind
}

type shapeKind uint8

const (
	anywhere   shapeKind = iota
	wordStart            // the lead is common inside words
	credential           // the lead is no part of the secret
	urlPassword
	privateKey
)

var shapes = []shape{
	{"sk-ant-", 16, anywhere}, {"sk-proj-", 16, anywhere}, {"sk-", 20, wordStart}, // Anthropic, OpenAI, Qwen
	{"ghp_", 20, anywhere}, {"gho_", 20, anywhere}, {"ghu_", 20, anywhere}, {"ghs_", 20, anywhere}, {"ghr_", 20, anywhere},
	{"github_pat_", 20, anywhere}, {"glpat-", 16, anywhere}, {"glrt-", 16, anywhere},
	{"AKIA", 16, anywhere}, {"ASIA", 16, wordStart}, {"AIza", 30, anywhere}, {"ya29.", 20, anywhere}, // AWS, Google
	{"xoxb-", 10, anywhere}, {"xoxp-", 10, anywhere}, {"xoxa-", 10, anywhere}, {"xoxs-", 10, anywhere}, {"xapp-", 10, wordStart}, // Slack
	{"sk_live_", 16, anywhere}, {"rk_live_", 16, anywhere}, {"sk_test_", 16, wordStart}, // Stripe
	{"npm_", 36, wordStart}, {"pypi-", 40, wordStart}, {"hf_", 30, wordStart}, {"dckr_pat_", 20, anywhere},
	{"eyJ", 30, wordStart}, // a JSON Web Token
	{"Bearer ", 12, credential}, {"bearer ", 20, credential}, {": Basic ", 8, credential}, {": token ", 16, credential},
	{"--password ", minSecret, credential}, {"--token ", minSecret, credential}, {"--api-key ", minSecret, credential},
	{"://", 0, urlPassword}, {keyBegins, 0, privateKey},
}

const (
	keyBegins = "-----BEGIN "
	keyEnds   = "PRIVATE KEY-----"
)

// A candidate is text that may be a secret.
type candidate struct {
	span
	body     int // where it stops being a public lead
	isSecret bool
	open     bool // it reaches the end of the text
}

func candidateAt(text string, at int) candidate {
	if text[at] == '=' {
		return assignedValue(text, at)
	}
	for _, s := range shapes {
		if s.lead[0] != text[at] || !strings.HasPrefix(text[at:], s.lead) || s.kind == wordStart && insideWord(text, at) {
			continue
		}
		body := at + len(s.lead)
		switch s.kind {
		case urlPassword:
			return passwordInURL(text, body)
		case privateKey:
			return keyBlock(text, at)
		case credential:
			at = body
		}
		to := endOf(text, body, func(b byte) bool {
			return isAlphanumeric(b) || b == '_' || b == '-' || b == '.' || s.kind == credential && strings.IndexByte("+/=~", b) >= 0
		})
		open := to == len(text)
		to = body + len(strings.TrimRight(text[body:to], "."))
		return candidate{span{at, to}, body, to-body >= s.body, open}
	}
	return candidate{}
}

// insideWord allows for the escape in `\nsk-…`, which logs and JSON are full of.
func insideWord(text string, at int) bool {
	return at > 0 && isAlphanumeric(text[at-1]) && (at < 2 || text[at-2] != '\\')
}

// assignedValue takes the value in NAME=value, if the name is that of a secret.
func assignedValue(text string, equals int) candidate {
	start := equals
	for start > 0 && equals-start < 64 && (isAlphanumeric(text[start-1]) || text[start-1] == '_' || text[start-1] == '-') {
		start--
	}
	if !isSecretName(text[start:equals], false) {
		return candidate{}
	}
	from, ends := equals+1, " \t\n\"'&;,)"
	if quote := text[from]; quote == '"' || quote == '\'' {
		from, ends = from+1, string(quote)+"\n"
	}
	to := endOf(text, from, func(b byte) bool { return strings.IndexByte(ends, b) < 0 })
	return candidate{span{from, to}, from, to-from >= minSecret && text[from] != '$' && text[from] != '=', to == len(text)}
}

func passwordInURL(text string, authority int) candidate {
	end := endOf(text, authority, func(b byte) bool { return strings.IndexByte(" \t\n\"'/@", b) < 0 })
	colon := strings.IndexByte(text[authority:end], ':')
	if colon < 0 {
		return candidate{}
	}
	from := authority + colon + 1
	return candidate{span{from, end}, from, end < len(text) && text[end] == '@' && end > from, end == len(text)}
}

// keyBlock takes a private key to its end, or to the end of the text if it is cut.
func keyBlock(text string, at int) candidate {
	if !opensKey(text[at:]) {
		return candidate{}
	}
	body := at + strings.Index(text[at:], keyEnds) + len(keyEnds)
	to := len(text)
	if end := strings.Index(text[body:], keyEnds); end >= 0 {
		to = body + end + len(keyEnds)
	}
	return candidate{span{at, to}, body, true, to == len(text)}
}

func opensKey(text string) bool {
	_, label, found := strings.Cut(text, keyBegins)
	return found && strings.Contains(label[:min(len(label), 32)], keyEnds)
}

func endOf(text string, from int, belongs func(byte) bool) int {
	for from < len(text) && belongs(text[from]) {
		from++
	}
	return from
}

func isAlphanumeric(b byte) bool { return b-'0' <= 9 || b|0x20-'a' <= 'z'-'a' }

// isSecretName reports whether a name, such as API_KEY or --password, is that of
// a secret. In the environment more names are, as less else is kept there.
func isSecretName(name string, inEnvironment bool) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	for _, ending := range []string{"token", "secret", "password", "passwd", "passphrase", "apikey", "secretkey", "accesskey", "privatekey"} {
		if strings.HasSuffix(last, ending) {
			return true
		}
	}
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch last {
	case "key":
		return inEnvironment && !has("public") || has("api", "secret", "access", "private", "signing", "encryption")
	case "authorization":
		return true
	case "pass", "pwd", "pat", "auth", "credential", "credentials", "creds", "cookie", "dsn", "webhook", "secrets", "keys":
		return inEnvironment && name != "pwd"
	case "file", "path", "dir", "name", "type", "url", "uri", "id", "sock", "env":
		return inEnvironment && has("webhook")
	default:
		return inEnvironment && (has("token", "secret", "password", "apikey") || has("api", "private") && has("key"))
	}
}
