package value

import (
	"fmt"
	"strings"
	"testing"
)

// The scans go eight bytes at a time, so each byte is tried at each place in a word.
func TestScansSeeEveryByte(t *testing.T) {
	for c := range 256 {
		for at := range 19 {
			text := []byte(strings.Repeat("!", 19))
			text[at] = byte(c)
			want := len(text)
			if c < ' ' || c > '~' || c == '"' || c == '\\' {
				want = at
			}
			if got := nextSpecial(text, 0); got != want {
				t.Fatalf("nextSpecial(%q) = %d, want %d", text, got, want)
			}
			if got := hasControl(text); got != (c < ' ') {
				t.Fatalf("hasControl(%q) = %v", text, got)
			}
		}
	}
}

func TestValidText(t *testing.T) {
	for text, want := range map[string]string{
		"a\xe2\x82b": "a�b", "\x80\x80": "��", "\xed\xa0\x80é": "�é", "\xc0\xaf": "��", "\xf0\x9f": "�",
	} {
		if got := ValidText(text); got != want {
			t.Errorf("ValidText(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRepeatedKeyIsFoundInAnObjectOfAnySize(t *testing.T) {
	for _, size := range []int{0, 10, 200} {
		var members string
		for i := range size {
			members += fmt.Sprintf(`,"member number %d":0`, i)
		}
		got := new(Encoder).AppendText(nil, []byte(`{"the key":1`+members+`,"th\u0065 key":2}`))
		if want := `{"the key":2` + members + `}`; string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEditorCopiesOnlyWhatOthersHold(t *testing.T) {
	var editor Editor
	original := NewLayout("b").Object(1)
	first := editor.SetMember(original, "a", 2)
	second := editor.SetMember(first, "c", 3)
	editor.Release([]any{second})
	third := editor.SetMember(second, "d", 4)
	if objectID(first) != objectID(second) {
		t.Error("the editor copied its own copy")
	}
	got := new(Encoder).Append(nil, []any{original, second, third})
	if want := `[{"b":1},{"b":1,"a":2,"c":3},{"b":1,"a":2,"c":3,"d":4}]`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
