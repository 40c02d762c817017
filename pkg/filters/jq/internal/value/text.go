package value

import (
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A quotedString is a string of the input that is decoded when it is first read.
type quotedString struct {
	inside string // what stands between the quotes
	text   string // empty until it is decoded
}

func (d *Decoder) quotedString(inside string) Value {
	q := &d.quoted.take(1)[0]
	q.inside, q.text = inside, ""
	return Value{unsafe.Pointer(q), uint64(StringKind) | parsedForm}
}

func (v Value) indirectText() string {
	if v.bits&growingForm != 0 {
		return View((*(*[]byte)(v.ptr))[:v.bits>>lengthShift])
	}
	q := (*quotedString)(v.ptr)
	if q.text == "" {
		q.text = unquoted(q.inside)
	}
	return q.text
}

// unquoted returns the text for what stands between a string's quotes.
func unquoted(inside string) string {
	if strings.IndexByte(inside, '\\') < 0 {
		return ValidText(inside)
	}
	return View(appendUnquoted(nil, inside))
}

// appendUnquoted repairs the UTF-8 first, as the reader would do that in another way than jq.
func appendUnquoted(dst []byte, inside string) []byte {
	dst, _ = ndjson.Unquote(dst, bytesOf(ValidText(inside)))
	return dst
}

// AppendText appends the text of a string, and the JSON of any other value.
func (v Value) AppendText(dst []byte) []byte {
	switch {
	case v.Kind() != StringKind:
		return v.AppendJSON(dst)
	case v.bits&parsedForm != 0:
		return appendUnquoted(dst, (*quotedString)(v.ptr).inside)
	}
	return append(dst, v.Text()...)
}

// concatenate joins two strings. A long result keeps its buffer, so that adding
// to it again and again takes linear time.
func concatenate(a, b Value) Value {
	const long = 128
	left, right := a.Text(), b.Text()
	length := len(left) + len(right)
	if length < long {
		return String(left + right)
	}
	var buffer *[]byte
	if a.bits&growingForm != 0 && len(*(*[]byte)(a.ptr)) == len(left) {
		buffer = (*[]byte)(a.ptr)
	} else {
		buffer = new(append(make([]byte, 0, length), left...))
	}
	*buffer = append(*buffer, right...)
	return Value{unsafe.Pointer(buffer), uint64(length)<<lengthShift | growingForm | uint64(StringKind)}
}

// Split returns the array of the pieces of text between separators.
func Split(text, separator string) Value {
	if text == "" {
		return EmptyArray
	}
	pieces := NewArray(strings.Count(text, separator) + 1)
	if len(separator) == 1 {
		text = addPieces(pieces, text, separator[0])
	}
	for piece := range strings.SplitSeq(text, separator) {
		pieces.Add(String(piece))
	}
	return pieces.Value()
}

// addPieces splits eight bytes at a time, which beats a search for each short
// piece. It returns the text from the last separator that it has seen.
func addPieces(pieces Builder, text string, separator byte) (rest string) {
	start := 0
	for i := 0; i+8 <= len(text); i += 8 {
		word := wordAt(text, i) ^ ones*uint64(separator)
		for found := ^((word | highs) - ones | word) & highs; found != 0; found &= found - 1 {
			end := i + bits.TrailingZeros64(found)/8
			pieces.Add(String(text[start:end]))
			start = end + 1
		}
	}
	return text[start:]
}

// skipCharacters returns the position after the first n characters of text.
func skipCharacters(text string, n int) int {
	i := 0
	for n >= 8 && i+8 <= len(text) && wordAt(text, i)&highs == 0 {
		i, n = i+8, n-8
	}
	for ; i < len(text); i++ {
		if !utf8.RuneStart(text[i]) {
			continue
		}
		if n == 0 {
			break
		}
		n--
	}
	return i
}

// CountCharacters returns the length of valid UTF-8 in code points.
func CountCharacters(text string) int {
	count, i := len(text), 0
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		count -= bits.OnesCount64(word &^ (word << 1) & highs)
	}
	for ; i < len(text); i++ {
		if !utf8.RuneStart(text[i]) {
			count--
		}
	}
	return count
}

// shortEscapes maps a byte to the letter that jq writes for it after a backslash.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// appendQuoted appends text as a JSON string, with only ASCII in it if asked.
func appendQuoted(dst []byte, text string, ascii bool) []byte {
	dst = append(dst, '"')
	from := 0
	for i := nextSpecial(text, 0); i < len(text); i = nextSpecial(text, i) {
		r, size := utf8.DecodeRuneInString(text[i:])
		if size > 1 && !ascii {
			i += size
			continue
		}
		dst = append(dst, text[from:i]...)
		switch letter := shortEscapes[text[i]]; {
		case letter != 0:
			dst = append(dst, '\\', letter)
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			dst = appendEscape(appendEscape(dst, high), low)
		default:
			dst = appendEscape(dst, r)
		}
		i += size
		from = i
	}
	return append(append(dst, text[from:]...), '"')
}

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// ValidText returns s with U+FFFD for what is not UTF-8: as in jq, one for a
// character that is cut short or out of range, and one for each stray byte.
func ValidText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	valid := make([]byte, 0, len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if lead := s[0]; size == 1 && lead >= 0xc2 && lead <= 0xf4 {
			size = brokenCharacter(s, bits.LeadingZeros8(^lead))
		}
		valid, s = utf8.AppendRune(valid, r), s[size:]
	}
	return View(valid)
}

// brokenCharacter returns how many bytes jq takes for a character that should
// have had so many. If fewer are left, that is all of them.
func brokenCharacter(s string, length int) int {
	if len(s) < length {
		return len(s)
	}
	size := 1
	for size < length && !utf8.RuneStart(s[size]) {
		size++
	}
	return size
}
