package regex

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// posixClasses spells out the classes that regexp2 knows only in a mode that
// would confine \w and \d to ASCII.
var posixClasses = map[string]string{
	"alpha": `\p{L}\p{M}`, "alnum": `\p{L}\p{M}\d`, "digit": `\d`, "xdigit": `0-9A-Fa-f`,
	"upper": `\p{Lu}`, "lower": `\p{Ll}`, "word": `\w`, "space": `\s`, "blank": `\p{Zs}\t`,
	"punct": "\\p{P}$+<=>\\^`|~", "cntrl": `\p{Cc}`, "ascii": `\x00-\x7f`,
	"graph": `\p{L}\p{M}\p{N}\p{P}\p{S}`, "print": `\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`,
}

// A set is one member of a class, as regexp2 spells it.
type set struct {
	text string
	// inBrackets is set if the text only means the set there.
	inBrackets, negated bool
}

// String spells the set outside a class.
func (s set) String() string {
	switch {
	case s.negated:
		return "[^" + s.text + "]"
	case s.inBrackets:
		return "[" + s.text + "]"
	}
	return s.text
}

// literal spells a character so that it has no other meaning anywhere.
func literal(r rune) string {
	if r >= utf8.RuneSelf || unicode.IsLetter(r) {
		return string(r)
	}
	return fmt.Sprintf(`\x%02x`, r)
}

// escapedSet takes what follows a backslash, where that is the same inside and outside a class.
func (t *translation) escapedSet() (set, error) {
	switch c := t.next(); {
	case c == "":
		return set{}, failure("end pattern at escape")
	case (c == "p" || c == "P") && t.skip("{"):
		return t.property(c == "P")
	case c == "x" && t.skip("{"):
		var digits string
		digits, t.rest, _ = strings.Cut(t.rest, "}")
		return set{text: `\x{` + digits + "}"}, nil
	case c == "x":
		return set{text: `\x{0` + t.takeUpTo(2, "0123456789abcdefABCDEF") + "}"}, nil
	case c == "c":
		return set{text: `\c` + t.next()}, nil
	case startsWithOneOf(c, "0123456789"):
		return set{text: `\` + c + t.takeUpTo(2, "0123456789")}, nil
	case startsWithOneOf(c, "dDsSwWtnrfaeb"):
		return set{text: `\` + c}, nil
	default:
		r, _ := utf8.DecodeRuneInString(c)
		return set{text: literal(r)}, nil
	}
}

func (t *translation) takeUpTo(most int, characters string) string {
	length := min(most, len(t.rest)-len(strings.TrimLeft(t.rest, characters)))
	taken := t.rest[:length]
	t.rest = t.rest[length:]
	return taken
}

func (t *translation) property(negated bool) (set, error) {
	negated = negated != t.skip("^")
	var name string
	name, t.rest, _ = strings.Cut(t.rest, "}")
	text, ok := posixClasses[strings.ToLower(name)]
	if !ok {
		text = `\p{` + name + "}"
		if _, err := regexp2.Compile(text); err != nil {
			return set{}, failure("invalid character property name {" + name + "}")
		}
	}
	return set{text: text, inBrackets: true, negated: negated}, nil
}

// class takes what follows an opening bracket.
func (t *translation) class() error {
	negated := t.skip("^")
	if t.rest == "]" {
		return failure("empty char-class")
	}
	var members []byte
	// A class of regexp2's has no room for a negated one, so those become alternatives.
	var alternatives []string
	for first := true; first || !t.skip("]"); first = false {
		member, err := t.member()
		if err != nil {
			return err
		}
		if member.negated {
			alternatives = append(alternatives, member.String())
			continue
		}
		members = append(members, member.text...)
		if member.isCharacter() && len(t.rest) > 1 && t.rest[0] == '-' && t.rest[1] != ']' {
			members = append(members, t.next()...)
		}
	}
	if alternatives == nil {
		t.writeAtom(set{string(members), true, negated}.String())
		return nil
	}
	if members != nil {
		alternatives = append(alternatives, "["+string(members)+"]")
	}
	if negated {
		t.writeAtom(`(?:(?!` + strings.Join(alternatives, "|") + `)[\s\S])`)
	} else {
		t.writeAtom("(?>" + strings.Join(alternatives, "|") + ")")
	}
	return nil
}

func (s set) isCharacter() bool {
	return !s.inBrackets && (s.text[0] != '\\' || !startsWithOneOf(s.text[1:], "dDsSwW"))
}

func (t *translation) member() (set, error) {
	name, after, isPOSIX := strings.Cut(t.rest, ":]")
	switch {
	case t.rest == "":
		return set{}, failure("premature end of char-class")
	case t.skip(`\`):
		return t.escapedSet()
	case !isPOSIX || !strings.HasPrefix(name, "[:") || strings.Contains(name, "]"):
		r, _ := utf8.DecodeRuneInString(t.next())
		return set{text: literal(r)}, nil
	}
	t.rest = after
	name, negated := strings.CutPrefix(name[len("[:"):], "^")
	text, ok := posixClasses[name]
	if !ok {
		return set{}, failure("invalid POSIX bracket type")
	}
	return set{text: text, inBrackets: true, negated: negated}, nil
}
