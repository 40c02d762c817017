package ndjson

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
)

// markStringsByByte says what markStrings does in the plainest way.
func markStringsByByte(text []byte, carry uint64, specials, stops []byte) uint64 {
	escaped := carry == 1
	for i, c := range text[:len(text)&^(blockSize-1)] {
		if c == '"' || c == '\\' || c < ' ' {
			specials[i/8] |= 1 << (i % 8)
		}
		if escaped && !strings.ContainsRune(`"\/fnrt`, rune(c)) || !escaped && (c == '"' || c < ' ') {
			stops[i/8] |= 1 << (i % 8)
		}
		escaped = !escaped && c == '\\'
	}
	if escaped {
		return 1
	}
	return 0
}

var stringMarkers = map[string]func([]byte, uint64, []byte, []byte) uint64{
	"native": markStrings, "portable": markStringsPortable,
}

func checkBitmaps(t *testing.T, text []byte, carry uint64) {
	t.Helper()
	text = text[:min(len(text), windowSize)]
	var wantSpecials, wantStops, wantOpeners bitmap
	wantCarry := markStringsByByte(text, carry, wantSpecials[:], wantStops[:])
	for name, mark := range stringMarkers {
		var specials, stops bitmap
		if mark(text, carry, specials[:], stops[:]) != wantCarry || specials != wantSpecials || stops != wantStops {
			t.Fatalf("%s markStrings is wrong on %q with carry %d", name, text, carry)
		}
	}
	for i, c := range text[:len(text)&^(blockSize-1)] {
		if c == '{' || c == '[' {
			wantOpeners[i/8] |= 1 << (i % 8)
		}
	}
	for name, mark := range map[string]func([]byte, byte, byte, []byte){
		"native": markBytes, "portable": markBytesPortable,
	} {
		var openers bitmap
		mark(text, '{', 0x20, openers[:])
		if openers != wantOpeners {
			t.Fatalf("%s markBytes is wrong on %q", name, text)
		}
	}
}

func TestBitmapsOfEveryByteAndEscape(t *testing.T) {
	for c := range 256 {
		for backslashes := range 4 {
			// A length of five puts the byte at every position of a block.
			unit := append([]byte(`xxxx\\\`[backslashes:][:4]), byte(c))
			checkBitmaps(t, bytes.Repeat(unit, blockSize), uint64(c%2))
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var text []byte
		for range 20 {
			text = append(text, strings.Repeat(`\`, random.IntN(70))...)
			text = append(text, "\"nu\n"[random.IntN(4)])
		}
		checkBitmaps(t, text, random.Uint64N(2))
	}
}

func FuzzBitmaps(f *testing.F) {
	f.Add(bytes.Repeat([]byte("{\"a\\\\\":[\"\\\"\\u00e9\\b\xff\"]}\n"), 8), true)
	f.Fuzz(func(t *testing.T, text []byte, escaped bool) {
		carry := uint64(0)
		if escaped {
			carry = 1
		}
		checkBitmaps(t, text, carry)
	})
}

func TestEscapesAcrossWindows(t *testing.T) {
	for escape, valid := range map[string]bool{
		`\"`: true, `\\`: true, `\\\"`: true, `\b`: true, `\u00e9`: true, `\\u`: true,
		`\x`: false, `\\\x`: false, `\u00g9`: false, `\\"`: false, "\n": false,
	} {
		for padding := windowSize - 12; padding < windowSize+4; padding++ {
			text := `["","` + strings.Repeat("x", padding) + escape + `","\n"]`
			if got := Parse([]byte(text)).Exists(); got != valid {
				t.Errorf("%q after %d bytes: valid is %v", escape, padding, got)
			}
		}
	}
}

func TestBracketsCloseWithTheValue(t *testing.T) {
	text := []byte(`{"a":[` + strings.Repeat(`{"}\"\\":["]\\\"]"]},`, 400) + `0]}`)
	for _, size := range []int{1, 7, 63, 64, 65, 5000} {
		var open brackets
		for at := 0; at < len(text); at += size {
			end := min(at+size, len(text))
			if closed := open.feed(text[at:end]); closed != (end == len(text)) {
				t.Fatalf("in pieces of %d, closed is %v at %d of %d", size, closed, end, len(text))
			}
		}
	}
}
