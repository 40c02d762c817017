package value

import "strings"

// A Style says how JSON is written. The zero value is compact.
type Style struct {
	// Pretty puts each member on a line of its own, indented by Indent.
	Pretty bool
	Indent string
	// SortKeys writes members by key, and ASCII escapes all other characters.
	SortKeys, ASCII bool
	// Colors is nil for plain text.
	Colors *Colors
}

// Colors holds the parameters of terminal colour sequences, such as "1;34",
// for null, false, true, numbers, strings, arrays, objects and keys.
type Colors [8]string

type color int

const (
	nullColor color = iota
	falseColor
	trueColor
	numberColor
	stringColor
	arrayColor
	objectColor
	keyColor
)

// An Encoder writes values as jq does. The zero value is ready to use.
type Encoder struct {
	Style
	// Spill, if set, is handed what has been appended between the items of a
	// container, and returns what to go on with. It lets a huge output be written early.
	Spill func(dst []byte) []byte

	// cannotCopy is set inside a container whose text would not do.
	cannotCopy bool
	keys       keyLog
	margin     string // a newline and the deepest indentation so far
}

// largestCopied is the size above which a container of the input is written item
// by item if the output is spilled.
const largestCopied = 1 << 20

// JSON returns the value as compact JSON.
func (v Value) JSON() string { return View(v.AppendJSON(nil)) }

// AppendJSON appends the value as compact JSON.
func (v Value) AppendJSON(dst []byte) []byte {
	if v.Kind() == NumberKind {
		return appendNumber(dst, v)
	}
	var e Encoder
	return e.Append(dst, v)
}

// Append appends v.
func (e *Encoder) Append(dst []byte, v Value) []byte { return e.value(dst, v, 0) }

func (e *Encoder) value(dst []byte, v Value, depth int) []byte {
	if depth > MaxDepth {
		return append(dst, "<skipped: too deep>"...)
	}
	switch v.Kind() {
	case NullKind:
		dst = append(e.paint(dst, nullColor), "null"...)
	case FalseKind:
		dst = append(e.paint(dst, falseColor), "false"...)
	case TrueKind:
		dst = append(e.paint(dst, trueColor), "true"...)
	case NumberKind:
		dst = appendNumber(e.paint(dst, numberColor), v)
	case StringKind:
		dst = e.string(e.paint(dst, stringColor), v)
	default:
		return e.container(dst, v, depth)
	}
	return e.unpaint(dst)
}

func (e *Encoder) string(dst []byte, v Value) []byte {
	if v.bits&parsedForm != 0 && !e.ASCII {
		inside := (*quotedString)(v.ptr).inside
		if _, canonical := endOfCanonical(inside, 0); canonical {
			return append(append(append(dst, '"'), inside...), '"')
		}
	}
	return appendQuoted(dst, v.Text(), e.ASCII)
}

func (e *Encoder) container(dst []byte, v Value, depth int) []byte {
	if !e.mayCopy(v) {
		return e.items(dst, v, depth)
	}
	if done, ok := e.reformat(dst, (*parsedContainer)(v.ptr).text, depth); ok {
		return done
	}
	// Trying again at each level would take quadratic time.
	e.cannotCopy = true
	dst = e.items(dst, v, depth)
	e.cannotCopy = false
	return dst
}

// mayCopy reports whether a container is to be written from its text.
func (e *Encoder) mayCopy(v Value) bool {
	if v.bits&parsedForm == 0 || e.cannotCopy || e.SortKeys || e.ASCII || e.Colors != nil {
		return false
	}
	return e.Spill == nil || len((*parsedContainer)(v.ptr).text) <= largestCopied
}

func (e *Encoder) items(dst []byte, v Value, depth int) []byte {
	if v.Kind() == ArrayKind {
		return e.array(dst, v.Items(), depth)
	}
	return e.object(dst, v, depth)
}

func (e *Encoder) array(dst []byte, elements []Value, depth int) []byte {
	if len(elements) == 0 {
		return e.mark(dst, arrayColor, "[]")
	}
	separator := "["
	for _, element := range elements {
		dst = e.newline(e.mark(dst, arrayColor, separator), depth+1)
		dst = e.spill(e.value(dst, element, depth+1))
		separator = ","
	}
	return e.mark(e.newline(dst, depth), arrayColor, "]")
}

func (e *Encoder) object(dst []byte, object Value, depth int) []byte {
	if object.Len() == 0 {
		return e.mark(dst, objectColor, "{}")
	}
	separator := "{"
	member := func(key string, v Value) {
		dst = e.newline(e.mark(dst, objectColor, separator), depth+1)
		dst = e.unpaint(appendQuoted(e.paint(dst, keyColor), key, e.ASCII))
		dst = e.mark(dst, objectColor, ":")
		if e.Pretty {
			dst = append(dst, ' ')
		}
		dst = e.spill(e.value(dst, v, depth+1))
		separator = ","
	}
	if e.SortKeys {
		for _, key := range object.SortedKeys() {
			v, _ := object.Get(key)
			member(key, v)
		}
	} else {
		for place, v := range object.All() {
			member(object.KeyAt(place).Text(), v)
		}
	}
	return e.mark(e.newline(dst, depth), objectColor, "}")
}

func (e *Encoder) spill(dst []byte) []byte {
	if e.Spill == nil {
		return dst
	}
	return e.Spill(dst)
}

func (e *Encoder) newline(dst []byte, depth int) []byte {
	if !e.Pretty {
		return dst
	}
	width := 1 + depth*len(e.Indent)
	if len(e.margin) < width {
		e.margin = "\n" + strings.Repeat(e.Indent, 2*depth)
	}
	return append(dst, e.margin[:width]...)
}

func (e *Encoder) mark(dst []byte, c color, punctuation string) []byte {
	if e.Colors == nil && len(punctuation) == 1 {
		return append(dst, punctuation[0])
	}
	return e.unpaint(append(e.paint(dst, c), punctuation...))
}

func (e *Encoder) paint(dst []byte, c color) []byte {
	if e.Colors == nil {
		return dst
	}
	return append(append(append(dst, "\x1b["...), e.Colors[c]...), 'm')
}

func (e *Encoder) unpaint(dst []byte) []byte {
	if e.Colors == nil {
		return dst
	}
	return append(dst, "\x1b[0m"...)
}
