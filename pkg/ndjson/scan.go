package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// A scanner finds the ends of strings, and checks what is inside them, from the
// bitmaps of one window of the text at a time. The bitmaps do not say which
// bytes are inside strings, so a quote that was lost does no harm to the next line.
type scanner struct {
	data []byte
	// base is where the window starts, and following where the next one does.
	base, following int
	specials, stops bitmap
	failure         failure
}

func (s *scanner) reset(data []byte) {
	s.data, s.base = data, -windowSize
}

// moveWindow makes the bitmaps from data[i] on, which is not an escaped byte.
func (s *scanner) moveWindow(i int) {
	text := s.data[i:min(i+windowSize, len(s.data))]
	carry := markStrings(text, 0, s.specials[:], s.stops[:])
	if len(text) < windowSize {
		// The zeros after the text are control characters, so every search stops there.
		whole := len(text) &^ (blockSize - 1)
		var last [blockSize]byte
		copy(last[:], text[whole:])
		markStrings(last[:], carry, s.specials[whole/8:], s.stops[whole/8:])
	}
	// An escape that the window cuts in two is left to the next.
	s.base, s.following = i, i+windowSize-int(carry)
}

// nextStop returns the first stop from i on, or len(data).
func (s *scanner) nextStop(i int) int {
	if uint(i-s.base) >= windowSize {
		s.moveWindow(i)
	}
	offset := uint(i - s.base)
	word := binary.LittleEndian.Uint64(s.stops[offset/blockSize*8:]) >> (offset % blockSize)
	for word == 0 {
		offset = offset&^(blockSize-1) + blockSize
		if offset >= windowSize {
			s.moveWindow(s.following)
			offset = 0
		}
		word = binary.LittleEndian.Uint64(s.stops[offset/8:])
	}
	return s.base + int(offset) + bits.TrailingZeros64(word)
}

// closingQuote checks a string from data[i] on, which is inside it but not
// inside an escape. It returns where the string's last quote is, or -1.
func (s *scanner) closingQuote(i int) int {
	for {
		stop := s.nextStop(i)
		switch c := byteAt(s.data, stop); {
		case c == '"':
			return stop
		case c == 'b':
			i = stop + 1
		case c == 'u':
			for i = stop + 1; i <= stop+4; i++ {
				if hexDigits[byteAt(s.data, i)] == 0 {
					return s.fail(i, badEscape)
				}
			}
		case c < ' ':
			return s.fail(stop, rawControl)
		default:
			return s.fail(stop, badEscape)
		}
	}
}

// hexDigits holds 1 + the value of each hexadecimal digit.
var hexDigits = [256]byte{
	'0': 1, '1': 2, '2': 3, '3': 4, '4': 5, '5': 6, '6': 7, '7': 8, '8': 9, '9': 10,
	'a': 11, 'b': 12, 'c': 13, 'd': 14, 'e': 15, 'f': 16,
	'A': 11, 'B': 12, 'C': 13, 'D': 14, 'E': 15, 'F': 16,
}

// fail notes why the text is not JSON, and returns -1.
func (s *scanner) fail(at int, why mistake) int {
	s.failure = failure{at, why}
	return -1
}
