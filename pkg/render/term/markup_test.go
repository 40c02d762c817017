package term

import (
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/render/safe"
)

func layOut(s Style, text string, width int) string {
	var m markup
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		m.preview(s, line[:len(line)/2], width)
		rows = append(rows, m.next(s, line, width)...)
	}
	return strings.Join(append(rows, m.flush(s, width)...), "\n")
}

var markdowns = []struct{ text, want string }{
	{
		"Some **bold**, *slanted* and `code`: 2 * 3.",
		"Some bold, slanted and `code`:\n2 * 3.",
	},
	{
		"- one two three four five six seven\n    12. nested\n> quoted",
		"• one two three four five six\n  seven\n    12. nested\n▏ quoted",
	},
	{
		"See [the docs](https://example.com/a-very/long-address/here) or <https://a.b>",
		"See the docs\n(https://example.com/a-very/long-address/here)\nor https://a.b",
	},
	{
		"````md\n```\n# not a heading, and not *wrapped* at all\n\n````\n*after*",
		"│ ```\n│ # not a heading, and not *wrapped* at all\n│\nafter",
	},
	{
		"| File | Lines |\n|---|--:|\n| `a.go` | 7 |\n| 日本語 | 1200 |\nDone",
		"File    Lines\n──────  ─────\n`a.go`      7\n日本語   1200\nDone",
	},
	{
		"a | b\n-|-\nx | a cell that is far too wide for one row",
		"a  b\n─  ───────────────────────────\nx  a cell that is far too wide\n   for one row",
	},
	{
		"ls | wc\ncat | less",
		"ls | wc\ncat | less",
	},
	{
		"<b>List<T></b> &#27;[2J\n[a]: /b",
		"<b>List<T></b> \n[a]: /b",
	},
	{
		`ghp\_0123456789abcdefghijklmnopqrstuvwx`,
		"[masked]",
	},
}

func TestMarkdown(t *testing.T) {
	style := Style{Guard: safe.Guard{Masker: safe.NewMasker(nil)}}
	for _, test := range markdowns {
		if got := layOut(style, test.text, 30); got != test.want {
			t.Errorf("%q gives:\n%s\nwant:\n%s", test.text, got, test.want)
		}
	}
}

func TestOnlyATableWaits(t *testing.T) {
	var m markup
	for _, step := range []struct {
		line          string
		shown, footer int
	}{
		{"- item", 1, 0},
		{"```", 0, 0}, {"code", 1, 0}, {"```", 0, 0},
		{"|a|", 0, 1}, {"|-|", 0, 2}, {"|b|", 0, 3}, {"end", 4, 0},
	} {
		shown := len(m.next(Style{}, step.line, 80))
		if footer := len(m.preview(Style{}, "", 80)); shown != step.shown || footer != step.footer {
			t.Errorf("after %q, %d rows are shown and %d in the footer", step.line, shown, footer)
		}
	}
}

func TestWrapKeepsWhatIsCopiedWhole(t *testing.T) {
	for line, want := range map[string]string{
		"Give it --allow 'Bash(go test)', then go on":  "Give it\n--allow 'Bash(go test)',\nthen go on",
		"in src/some-long/path-with/hyphens.go:12 now": "in\nsrc/some-long/path-with/hyphens.go:12\nnow",
		"日本語の文章は空白なしで続きます":                             "日本語の文章は空白なしで\n続きます",
	} {
		if got := strings.Join(wrapWords(line, 24), "\n"); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, test := range markdowns {
		f.Add(test.text, uint8(30))
	}
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		got := layOut(Style{}, expandTabs(safe.Clean(text)), int(width)+minWrap)
		if safe.Clean(got) != got {
			t.Errorf("%q gives %q", text, got)
		}
	})
}
