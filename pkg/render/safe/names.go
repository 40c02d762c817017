package safe

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// A risk is how sure it is that a name is that of a secret. The less sure, the
// more a value has to look like one.
type risk uint8

const (
	harmless risk = iota
	possible      // "key": only a random value is masked
	likely        // "token": any value that is not words
	sure          // "password": any value that is not code
)

// riskOf judges a name such as API_KEY, clientSecret or --password.
func riskOf(name string) risk {
	words := wordsOf(name)
	if len(words) == 0 {
		return harmless
	}
	last := words[len(words)-1]
	isCompound := len(words) > 1
	// Variables and options are named for what they hold; names in code less so.
	isSetting := isCompound && !some(name, isLower) || strings.HasPrefix(name, "--")
	switch {
	case hasSureEnding(last):
		return sure
	case last == "key" && isCompound && slices.Contains(secretKeys, words[len(words)-2]):
		return sure
	case last == "key" && isCompound && slices.Contains(publicKeys, words[len(words)-2]):
		return harmless
	case slices.Contains(aboutWords, last):
		return harmless
	case strings.HasSuffix(last, "token"), slices.Contains(likelyWords, last):
		if isSetting {
			return sure
		}
		return likely
	case strings.HasSuffix(last, "key"), slices.Contains(possibleWords, last), mentionsSecret(words):
		return possible
	default:
		return harmless
	}
}

func hasSureEnding(word string) bool {
	return slices.ContainsFunc(sureEndings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// mentionsSecret is for a name that goes on after the telling word, such as API_KEY_PROD.
func mentionsSecret(words []string) bool {
	for i, word := range words {
		isSecretKey := word == "key" && i > 0 && slices.Contains(secretKeys, words[i-1])
		if isSecretKey || word == "token" || hasSureEnding(word) {
			return true
		}
	}
	return false
}

// isSecretVariable reports whether the environment keeps a secret under a name.
func isSecretVariable(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || name == "PWD" {
		return false
	}
	last := words[len(words)-1]
	isWebhookURL := last == "url" && slices.Contains(words, "webhook")
	return riskOf(name) > harmless || isWebhookURL || slices.Contains(variableWords, last)
}

// wordsOf splits a name into lower-case words, and drops its digits.
func wordsOf(name string) []string {
	lower := strings.ToLower(name)
	if len(lower) != len(name) {
		return nil
	}
	var words []string
	for word := range eachWord(name) {
		words = append(words, lower[word.from:word.to])
	}
	return words
}

// eachWord yields the runs of letters in snake_case, camelCase or HTTPHeader.
func eachWord(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from := 0; from < len(text); {
			to := skip(text, from, isUpper)
			if to-from > 1 && to < len(text) && isLower(text[to]) {
				to--
			} else {
				to = skip(text, to, isLower)
			}
			if to > from && !yield(span{from, to}) {
				return
			}
			from = max(to, from+1)
		}
	}
}

// readsAsWords reports whether text could be a name in a program, a path or a
// phrase: most of it can be spoken, or is a short part such as src or v2.
func readsAsWords(text string) bool {
	var spoken, odd int
	isBreak := func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) }
	for part := range strings.FieldsFuncSeq(text, isBreak) {
		if len(part) <= 3 && !some(part[1:], isUpper) {
			continue
		}
		// Digits end a word, as in sha256 or test2. Within one they are a sign of chance.
		word := strings.TrimRight(part, "0123456789")
		odd += len(part) - len(word) + 3*count(word, isDigit)
		for w := range eachWord(word) {
			if isSpoken(word[w.from:w.to]) {
				spoken += w.to - w.from
			} else {
				odd += w.to - w.from
			}
		}
	}
	odd += count(text, func(b byte) bool { return oneOf(b|0x20, "jqz") || b == '+' })
	return spoken > 0 && odd*4 <= spoken
}

func isSpoken(word string) bool {
	if len(word) < 3 {
		return slices.Contains(shortWords, strings.ToLower(word))
	}
	consonants := 0
	for i := range len(word) {
		consonants++
		if isVowel(word[i]) {
			consonants = 0
		}
		if consonants > 4 {
			return false
		}
	}
	return len(word) <= 18 && count(word, isVowel)*6 >= len(word)
}

// looksRandom reports whether text looks made by a machine to be a secret.
func looksRandom(text string) bool {
	return len(text) >= 16 && all(text, isCredentialByte) && !isPath(text) && !all(text, isDigit) &&
		!readsAsWords(text)
}

// isPath allows for base64, which can start with a slash too.
func isPath(text string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(text, "/"), "/")
	return strings.HasPrefix(text, "/") && isLowerName(first) && len(first) > 2 || strings.Contains(text, "://")
}

// isPlaceholder reports whether a value only stands for a secret: $TOKEN, {{ key }}, <password>, ****.
func isPlaceholder(value string) bool {
	for _, start := range []string{"${", "$(", "{", "<", "%s", "%(", "#{", masked, "your-", "your_", "YOUR_"} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	variable, isVariable := strings.CutPrefix(value, "$")
	isVariable = isVariable && all(variable, isTokenByte) && (len(variable) < minSecret || readsAsWords(variable))
	return isVariable || strings.Trim(value, "*xX.•…") == ""
}
