package report

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

func pageOf(t *testing.T, guard safe.Guard, fixture string) string {
	t.Helper()
	text, err := os.ReadFile("../../../fixtures/" + fixture)
	if err != nil {
		t.Fatal(err)
	}
	judge, err := filters.NewJudge(filters.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	w := bufio.NewWriter(&page)
	driver := render.NewDriver(judge, New(w, guard))
	var options runs.Options
	options.Want = driver.Want().Events
	for u, err := range runs.Follow(t.Context(), ndjson.From(fixture, bytes.NewReader(text)), options) {
		if err != nil {
			t.Fatal(err)
		}
		driver.Observe(u)
	}
	driver.Finish()
	_ = w.Flush()
	return page.String()
}

func TestThePageTellsTheStoryInOrder(t *testing.T) {
	rest := pageOf(t, safe.Guard{}, "claude/coding.jsonl")
	for _, part := range []string{
		"✓ PASS", "start by running the tests", `<pre class="command">sh test.sh</pre>`, "One failure.", "Not applied",
		`class="step answer"`, "<code>total()</code>", "Context per reply", "Timeline", "Changed files", "CHANGELOG.md",
	} {
		_, after, found := strings.Cut(rest, part)
		rest = after
		if !found {
			t.Fatalf("%q is missing, or comes too early", part)
		}
	}
}

// A template that fails leaves the page cut short, and says nothing.
func TestEveryPageIsWholeAndHasNoDeadLink(t *testing.T) {
	links := regexp.MustCompile(`href="#([^"]*)"`)
	names, _ := filepath.Glob("../../../fixtures/*/*.jsonl")
	for _, name := range names {
		page := pageOf(t, safe.Guard{}, strings.TrimPrefix(filepath.ToSlash(name), "../../../fixtures/"))
		if !strings.HasSuffix(strings.TrimSpace(page), "</html>") {
			t.Errorf("%s: the page is cut short", name)
		}
		for _, link := range links.FindAllStringSubmatch(page, -1) {
			if n := strings.Count(page, ` id="`+link[1]+`"`); n != 1 {
				t.Errorf("%s: %d elements have the id %q", name, n, link[1])
			}
		}
	}
}

func TestNamesOnlyLeavesOutPathsAndOutput(t *testing.T) {
	page := pageOf(t, safe.Guard{NamesOnly: true}, "claude/coding.jsonl")
	for _, private := range []string{"test.sh", "orders.csv", "missing.py", `class="diff`, `class="output"`} {
		if strings.Contains(page, private) {
			t.Errorf("the page has %q", private)
		}
	}
}

var renderings = map[string]string{
	"# A\n1. *b* `<c>`":      `<h4>A</h4><ol start="1"><li><p><em>b</em> <code>&lt;c&gt;</code></p></li></ol>`,
	"<img src=x>":            "<p>&lt;img src=x&gt;</p>",
	"![a](http://b/c.png)":   "<p>a <small>(http://b/c.png)</small></p>",
	"[a](java&#115;cript:b)": "<p>a <small>(javascript:b)</small></p>",
	`[a](https://b/"c)`: `<p><a href="https://b/&#34;c" ` +
		`title="https://b/&#34;c" rel="nofollow noreferrer">a</a></p>`,
	"```html\n</pre>&#27;\n```": "<pre><code>&lt;/pre&gt;&amp;#27;\n</code></pre>",
	"a|b\n-|-:\n1|2": `<div class="scroll"><table><tr><th>a</th><th class="number">b</th></tr>` +
		`<tr><td>1</td><td class="number">2</td></tr></table></div>`,
}

func TestProse(t *testing.T) {
	for text, want := range renderings {
		if got := proseHTML(safe.Guard{}, text); string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzProse(f *testing.F) {
	for text := range renderings {
		f.Add(text)
	}
	const link = `a href="https?://[^"<>]*" title="[^"<>]*" rel="nofollow noreferrer"`
	const others = `ol start="\d+"|div class="scroll"|t[hd] class="number"`
	const plain = `/?(a|p|em|strong|code|pre|h4|h5|hr|ul|ol|li|blockquote|small|div|table|tr|th|td)`
	allowed := regexp.MustCompile("<(" + link + "|" + others + "|" + plain + ")>")
	f.Fuzz(func(t *testing.T, text string) {
		html := string(proseHTML(safe.Guard{}, safe.Clean(text)))
		if rest := allowed.ReplaceAllString(html, ""); strings.ContainsAny(rest, `<>"`) || safe.Clean(rest) != rest {
			t.Errorf("%q gives %q", text, html)
		}
	})
}
