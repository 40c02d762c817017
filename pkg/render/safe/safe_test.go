package safe

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/render/internal/cells"
)

var cleanings = map[string]string{
	"plain é\tand\nlines":          "plain é\tand\nlines",
	"\x1b[1;31mred\x1b[0m":         "red",
	"\x1b]0;title\atext":           "text",
	"\x1b]8;;http://x\x1b\\link":   "link",
	"\x1b]never closed\nnext line": "\nnext line",
	"\u009b2Jbell\a\x00\x7f":       "bell",
	"\x1b(Bcharset\x1b":            "charset",
	"one\r\ntwo\rthree":            "one\ntwo\nthree",
	"\u202egnp.exe bad\xff":        "gnp.exe bad\ufffd",
}

func TestClean(t *testing.T) {
	for text, want := range cleanings {
		if got := Clean(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSanitiser(f *testing.F) {
	for _, texts := range []map[string]string{cleanings, {" \u00a0::x::\r::y ###[a] ##b#[": ""}} {
		for text := range texts {
			f.Add(text, uint8(3))
		}
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		clean := Clean(text)
		checkHarmless(t, clean)
		runes := []rune(text)
		cut := min(int(at), len(runes))
		var c Cleaner
		if pieces := c.Clean(string(runes[:cut])) + c.Clean(string(runes[cut:])); pieces != clean {
			t.Errorf("%q is %q in pieces, and %q whole", text, pieces, clean)
		}
		line := Guard{Masker: testMasker}.Line(text+" "+githubToken, int(at))
		if strings.Count(line, githubToken[4:]) > strings.Count(clean, githubToken[4:]) || cells.Width(line) > int(at) {
			t.Errorf("%q gives the line %q", text, line)
		}

		var defused strings.Builder
		w := Defuse(&defused, false)
		for _, b := range []byte(clean) {
			_, _ = w.Write([]byte{b})
		}
		for line := range strings.Lines(defused.String()) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("%q gives the command %q", text, line)
			}
		}

		var quoted bytes.Buffer
		_, _ = Defuse(&quoted, true).Write(AppendString(nil, text))
		var decoded string
		if err := json.Unmarshal(quoted.Bytes(), &decoded); err != nil || decoded != string(runes) {
			t.Errorf("%q is quoted as %s", text, &quoted)
		}
	})
}

func checkHarmless(t *testing.T, text string) {
	t.Helper()
	isObeyed := func(r rune) bool { return isControl(r) && r != '\n' && r != '\t' }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isObeyed) {
		t.Errorf("a terminal would obey %q", text)
	}
}

func TestNoCutShowsPartOfASecret(t *testing.T) {
	guard := Guard{Masker: testMasker}
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(keyLine+"\n", 50) + "-----END PRIVATE KEY-----\n"
	for _, secret := range []string{githubToken + " ", key, "password: x2Lq9ZtR\n"} {
		text := strings.Repeat(secret, 4*margin/len(secret))
		for limit := 100; limit < 200; limit += 7 {
			got := guard.Excerpt(text, limit, "")
			if strings.ContainsAny(got, "zQq") || len(got) > limit+40 || !strings.Contains(got, "bytes left out") {
				t.Fatalf("within %d bytes: %q", limit, got)
			}
		}
	}
}
