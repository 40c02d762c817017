package regex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A translation rewrites Oniguruma's syntax as that of regexp2. Groups lose their
// names on the way, so that they are numbered in order and can share one.
type translation struct {
	rest string
	out  []byte
	// atom is where in out the thing starts that a quantifier would repeat, or one of the constants below.
	atom       int
	quantified bool
	// open has the start of each group that is open.
	open                []int
	names               []string
	hasKeep             bool
	extended, multiline bool
}

const (
	noAtom     = -1
	anchorAtom = -2
	// keepGroup is the empty group that stands for \K. Its number is above those of a real expression.
	keepGroup = 1 << 15
)

func translate(source string, extended bool) (*translation, error) {
	t := &translation{rest: source, atom: noAtom, extended: extended}
	for t.rest != "" {
		if err := t.step(); err != nil {
			return nil, err
		}
	}
	if len(t.open) > 0 {
		return nil, failure("end pattern with unmatched parenthesis")
	}
	return t, nil
}

func startsWithOneOf(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0
}

func (t *translation) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translation) next() string {
	_, size := utf8.DecodeRuneInString(t.rest)
	character := t.rest[:size]
	t.rest = t.rest[size:]
	return character
}

func (t *translation) writeAtom(text string) {
	t.atom, t.quantified = len(t.out), false
	t.out = append(t.out, text...)
}

func (t *translation) writeOther(text string, kind int) {
	t.atom, t.out = kind, append(t.out, text...)
}

func (t *translation) step() error {
	if quantifier := quantifierAt(t.rest); quantifier != "" {
		return t.quantifier(quantifier)
	}
	switch c := t.next(); {
	case c == `\`:
		return t.escape()
	case c == "[":
		return t.class()
	case c == "(":
		return t.openGroup()
	case c == ")" && len(t.open) == 0:
		return failure("unmatched close parenthesis")
	case c == ")":
		t.writeAtom(c)
		t.atom, t.open = t.open[len(t.open)-1], t.open[:len(t.open)-1]
	case c == "|":
		t.writeOther(c, noAtom)
	case c == "^" && t.multiline: // No line starts after the last newline.
		t.writeOther(`^(?!(?<=\n)\z)`, anchorAtom)
	case c == "^" || c == "$":
		t.writeOther(c, anchorAtom)
	case c == "#" && t.extended:
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	case t.extended && strings.TrimSpace(c) == "":
		t.out = append(t.out, c...)
	case c == "{":
		t.writeAtom(`\{`)
	default:
		t.writeAtom(c)
	}
	return nil
}

// quantifierAt returns the *, +, ?, {n}, {n,} or {n,m} that text starts with, if any.
func quantifierAt(text string) string {
	if startsWithOneOf(text, "*+?") {
		return text[:1]
	}
	if text[0] != '{' {
		return ""
	}
	bounds, _, closed := strings.Cut(text[1:], "}")
	low, high, _ := strings.Cut(bounds, ",")
	if !closed || low == "" || strings.Trim(low+high, "0123456789") != "" {
		return ""
	}
	return text[:len(bounds)+2]
}

func (t *translation) quantifier(quantifier string) error {
	t.skip(quantifier)
	var low, high int
	_, notRange := fmt.Sscanf(quantifier, "{%d,%d}", &low, &high)
	switch {
	case t.atom == noAtom:
		return failure("target of repeat operator is not specified")
	case t.atom == anchorAtom:
		return failure("target of repeat operator is invalid")
	case notRange == nil && high < low:
		return failure("upper is smaller than lower in repeat range")
	case t.quantified:
		t.wrapAtom("(?:")
	}
	t.out, t.quantified = append(t.out, quantifier...), true
	if t.skip("?") {
		t.out = append(t.out, '?')
	} else if t.skip("+") {
		t.wrapAtom("(?>")
	}
	return nil
}

func (t *translation) wrapAtom(opening string) {
	t.out = append(slices.Insert(t.out, t.atom, []byte(opening)...), ')')
}

func (t *translation) openGroup() error {
	if t.skip("?#") {
		_, t.rest, _ = strings.Cut(t.rest, ")")
		return nil
	}
	t.open = append(t.open, len(t.out))
	t.writeOther("(", noAtom)
	if !t.skip("?") {
		t.names = append(t.names, "")
		return nil
	}
	for _, kind := range []string{":", "=", "!", ">", "<=", "<!"} {
		if t.skip(kind) {
			t.writeOther("?"+kind, noAtom)
			return nil
		}
	}
	switch {
	case t.rest == "":
		return failure("end pattern in group")
	case t.rest[0] == '<' || t.rest[0] == '\'':
		name, closed := t.name()
		if !closed || name == "" || name[0] <= '9' {
			return failure("invalid group name <" + name + ">")
		}
		t.names = append(t.names, name)
		return nil
	case t.skip("("):
		var condition string
		condition, t.rest, _ = strings.Cut(t.rest, ")")
		number, err := t.groupNumber(strings.Trim(condition, "<>'"))
		t.writeOther(fmt.Sprintf("?(%d)", number), noAtom)
		return err
	}
	return t.options()
}

// options takes the rest of such as (?i) or (?i-x:.
func (t *translation) options() error {
	after := strings.TrimLeft(t.rest, "imsx-")
	letters := t.rest[:len(t.rest)-len(after)]
	if after == "" || after[0] != ')' && after[0] != ':' {
		return failure("undefined group option")
	}
	on, off, _ := strings.Cut(letters, "-")
	t.extended = (t.extended || strings.Contains(on, "x")) && !strings.Contains(off, "x")
	t.multiline = t.multiline || strings.Contains(on, "m")
	t.writeOther("?"+letters+after[:1], noAtom)
	t.rest = after[1:]
	if after[0] == ')' {
		t.open = t.open[:len(t.open)-1]
	}
	return nil
}

// name takes a name in angle brackets or in single quotes.
func (t *translation) name() (name string, closed bool) {
	closer := "'"
	if t.next() == "<" {
		closer = ">"
	}
	name, t.rest, closed = strings.Cut(t.rest, closer)
	return name, closed
}

// groupNumber takes a group's name, its number, or a negative number that counts back.
func (t *translation) groupNumber(name string) (int, error) {
	number, err := strconv.Atoi(name)
	switch {
	case err == nil && number < 0:
		return len(t.names) + 1 + number, nil
	case err == nil:
		return number, nil
	case name == "" || !slices.Contains(t.names, name):
		return 0, failure("undefined name <" + name + "> reference")
	}
	return 1 + slices.Index(t.names, name), nil
}

// escape takes what follows a backslash outside a class.
func (t *translation) escape() error {
	switch {
	case t.skip("Q"):
		var quoted string
		quoted, t.rest, _ = strings.Cut(t.rest, `\E`)
		for _, r := range quoted {
			t.writeAtom(literal(r))
		}
	case t.skip("K"):
		t.hasKeep = true
		t.writeOther(fmt.Sprintf("(?<%d>)", keepGroup), anchorAtom)
	case t.skip("k"):
		name, _ := t.name()
		number, err := t.groupNumber(name)
		t.writeAtom(fmt.Sprintf(`\k<%d>`, number))
		return err
	case strings.HasPrefix(t.rest, "g<"):
		return failure(`calls such as \g<name> are not supported`)
	case t.skip("R"):
		t.writeAtom(`(?>\r\n|[\n-\r\x85\u2028\u2029])`)
	case t.skip("N"):
		t.writeAtom(`[^\n]`)
	case t.skip("O"):
		t.writeAtom(`[\s\S]`)
	case t.skip("X"):
		t.writeAtom(`(?>\r\n|[\s\S]\p{M}*)`)
	case startsWithOneOf(t.rest, "AbBGzZ"):
		t.writeOther(`\`+t.next(), anchorAtom)
	default:
		set, err := t.escapedSet()
		t.writeAtom(set.String())
		return err
	}
	return nil
}
