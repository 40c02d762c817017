package ci

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/render/term"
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

// NewSummary returns the view of a job summary: the verdict, the findings, the
// cost, and the answer and agents of the last few runs. All of an agent's text
// stands in code, where Markdown has no markup.
func NewSummary(w *bufio.Writer, guard safe.Guard) render.View {
	return &summaryView{Guard: guard, w: w, touched: changes.Touched{}}
}

type summaryView struct {
	render.Base
	safe.Guard
	w       *bufio.Writer
	latest  []*runs.Run
	touched changes.Touched
}

func (v *summaryView) Want() render.Want {
	return render.Want{}
}

func (v *summaryView) Observe(u *runs.Update) {
	v.touched.Observe(u)
	if u.Kind == runs.RunEnded {
		if len(v.latest) == summaryRuns {
			delete(v.touched, v.latest[0].Number)
		}
		v.latest = append(v.latest[max(len(v.latest)+1-summaryRuns, 0):], u.Run)
	}
}

func (v *summaryView) Finish(verdict filters.Verdict) {
	v.println("## streamq: ", phrase.Headline(verdict), "\n")
	if line := phrase.Figures(verdict.Totals); line != "" {
		v.println(line, "\n")
	}
	v.printFindings(verdict)
	if more := verdict.Totals.Runs - len(v.latest); more > 0 {
		v.println("Left out below: ", phrase.Plural(more, "earlier run"), ".\n")
	}
	for _, r := range v.latest {
		of := ""
		if verdict.Totals.Runs > 1 {
			of = " of run " + phrase.Grouped(int64(r.Number))
		}
		if answer := phrase.Answer(v.Guard, r, summaryBlockBytes); answer != "" {
			v.println("### Answer", of, "\n\n", codeBlock(answer))
		}
		if files := phrase.ChangedFiles(v.Guard, v.touched[r.Number].List(), 200); files != "" {
			v.println("### Files", of, "\n\n", codeSpan(files), "\n")
		}
		tree := strings.Join(term.Style{Guard: v.Guard}.AgentTree(r), "\n")
		v.println("### Agents", of, "\n\n", codeBlock(v.Excerpt(tree, summaryBlockBytes, "")))
	}
	v.printCost(verdict.Totals)
}

func (v *summaryView) printFindings(verdict filters.Verdict) {
	findings := phrase.FailuresFirst(verdict.Findings)
	size := 0
	for i, f := range findings {
		if size > summaryFindingBytes {
			v.println("- … and ", phrase.Plural(len(findings)-i, "more finding"))
			break
		}
		mark := map[filters.Level]string{filters.LevelFail: "❌", filters.LevelWarn: "⚠️"}[f.Level]
		message := codeSpan(phrase.Finding(v.Guard, f))
		item := "- " + phrase.Join(" ", mark, "**"+string(f.Check)+"**", message, codeSpan(v.Place(f.Source, f.Line)))
		item = phrase.Join("  \n  ", item, escapeMarkdown(v.Line(f.Advice, phrase.MaxDetail)))
		size += len(item)
		v.println(item)
	}
	for _, line := range phrase.NotChecked(v.Guard, verdict) {
		v.println("- ", escapeMarkdown(line))
	}
	if len(findings) > 0 || len(verdict.NotChecked) > 0 {
		v.println()
	}
}

func (v *summaryView) printCost(t stats.Totals) {
	if len(t.Models) == 0 {
		return
	}
	v.println("### Cost\n\n| Model | Cost | Input | Cache write | Cache read | Output |\n|---|--:|--:|--:|--:|--:|")
	for _, m := range t.Models[:min(len(t.Models), summaryModels)] {
		model := codeSpan(strings.ReplaceAll(cmp.Or(v.Line(m.Model, 80), phrase.Unknown), "|", "¦"))
		row := []string{model, phrase.ModelCost(m)}
		for _, count := range []int64{m.Tokens.Input, m.Tokens.CacheWrite, m.Tokens.CacheRead, m.Tokens.Output} {
			row = append(row, phrase.Grouped(count))
		}
		v.println("| ", strings.Join(row, " | "), " |")
	}
	v.println()
	for _, caveat := range phrase.Caveats(t) {
		v.println(escapeMarkdown(caveat), "\n")
	}
}

// backticks returns a run of them that is longer than any in text.
func backticks(text string, least int) string {
	longest := least - 1
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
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
	text = breakBackticks(text)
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

func (v *summaryView) println(parts ...string) {
	for _, part := range parts {
		_, _ = v.w.WriteString(part)
	}
	_ = v.w.WriteByte('\n')
}
