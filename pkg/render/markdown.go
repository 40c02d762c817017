package render

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// The limits of a summary, which together keep it under half of the 1 MiB that
// GitHub takes from a step.
const (
	summaryRuns         = 5
	summaryFindingBytes = 100 << 10
	summaryBlockBytes   = 30 << 10
	summaryModels       = 20
)

// NewMarkdown returns the view of a job summary: the verdict, the findings, the
// cost, and the answer and agents of the last few runs. All of an agent's text
// stands in code, where Markdown has no markup.
func NewMarkdown(w *bufio.Writer, style Style) View {
	style.Color, style.Width = false, 0
	return &markdownView{printer: printer{style, w}}
}

type markdownView struct {
	printer
	latest []*runs.Run
}

func (v *markdownView) Want() events.Want { return events.WantText | events.WantUsage }

func (v *markdownView) Observe(u *runs.Update) {
	if u.Kind == runs.RunEnded {
		v.latest = append(v.latest[max(len(v.latest)+1-summaryRuns, 0):], u.Run)
	}
}

func (v *markdownView) Finish(verdict filters.Verdict) {
	word, _ := headline(verdict)
	v.println("## streamq: ", word, "\n")
	if line := figures(verdict.Totals); line != "" {
		v.println(line, "\n")
	}
	v.printFindings(verdict)
	if more := verdict.Totals.Runs - len(v.latest); more > 0 {
		v.println("Left out below: ", plural(more, "earlier run"), ".\n")
	}
	for _, r := range v.latest {
		of := ""
		if verdict.Totals.Runs > 1 {
			of = " of run " + grouped(int64(r.Number))
		}
		if answer := v.answer(r); answer != "" {
			v.println("### Answer", of, "\n\n", codeBlock(answer))
		}
		v.println("### Agents", of, "\n\n", codeBlock(strings.Join(v.agentTree(r, nil).lines(), "\n")))
	}
	v.printCost(verdict.Totals)
}

func (v *markdownView) printFindings(verdict filters.Verdict) {
	findings, size := failuresFirst(verdict.Findings), 0
	for i, f := range findings {
		if size > summaryFindingBytes {
			v.println("- … and ", plural(len(findings)-i, "more finding"))
			break
		}
		mark := map[filters.Level]string{filters.LevelFail: "❌", filters.LevelWarn: "⚠️"}[f.Level]
		item := "- " + join(" ", mark, "**"+string(f.Check)+"**", codeSpan(v.message(f)), codeSpan(v.place(f.Source, f.Line)))
		item = join("  \n  ", item, escapeMarkdown(v.line(f.Advice, maxDetail)))
		size += len(item)
		v.println(item)
	}
	for _, line := range v.notChecked(verdict) {
		v.println("- ", escapeMarkdown(line))
	}
	if len(findings) > 0 || len(verdict.NotChecked) > 0 {
		v.println()
	}
}

func (v *markdownView) printCost(t filters.Totals) {
	if len(t.Models) == 0 {
		return
	}
	v.println("### Cost\n\n| Model | Cost | Input | Cache write | Cache read | Output |\n|---|--:|--:|--:|--:|--:|")
	for _, m := range t.Models[:min(len(t.Models), summaryModels)] {
		model := codeSpan(strings.ReplaceAll(cmp.Or(v.line(m.Model, 80), unknown), "|", "¦"))
		v.println("| ", join(" | ", model, money(m.CostUSD), grouped(m.Tokens.Input), grouped(m.Tokens.CacheWrite), grouped(m.Tokens.CacheRead), grouped(m.Tokens.Output)), " |")
	}
	v.println()
	for _, caveat := range caveats(t) {
		v.println(escapeMarkdown(caveat), "\n")
	}
}

// answer returns a run's payload, indented, or else its final text, made safe.
func (s Style) answer(r *runs.Run) string {
	if r.Payload == nil {
		return strings.TrimSpace(s.text(r.Answer))
	}
	return s.indented(r.Payload)
}

// indented lays out an agent's JSON for reading, unless it is too long for that.
func (s Style) indented(value events.JSON) string {
	if s.NamesOnly || value == nil {
		return ""
	}
	compact := appendJSON(nil, value, s.Masker)
	var out bytes.Buffer
	if len(compact) > 8<<10 || json.Indent(&out, compact, "", "  ") != nil {
		return string(compact)
	}
	return out.String()
}

// backticks returns a run of them that is longer than any in text.
func backticks(text string, least int) string {
	longest, run := least-1, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// breakBackticks shortens the runs of them, since parsers limit a fence's length.
func breakBackticks(text string) string {
	return strings.ReplaceAll(text, "````````", "```````\u200b`")
}

func codeSpan(line string) string {
	if line == "" {
		return ""
	}
	line = breakBackticks(line)
	fence := backticks(line, 1)
	if len(fence) > 1 {
		line = " " + line + " "
	}
	return fence + line + fence
}

func codeBlock(text string) string {
	text = breakBackticks(clipText(text, summaryBlockBytes))
	fence := backticks(text, 3)
	return fence + "text\n" + text + "\n" + fence + "\n"
}

// escapeMarkdown is for our own sentences, which can hold a tool's name.
func escapeMarkdown(line string) string {
	var out strings.Builder
	for _, r := range strings.NewReplacer("://", ":\u200b//", "www.", "www\u200b.", "@", "@\u200b").Replace(line) {
		if strings.ContainsRune("\\`*_[]<>&#|~$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
