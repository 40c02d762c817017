package ci

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/overview"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/listing"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/render/term"
	"github.com/streamq/streamq/pkg/runs"
)

// The limits of a summary, which together keep it under half of the 1 MiB that
// GitHub takes from a step.
const (
	summaryRows         = 100
	summaryRuns         = 5        // that are told in detail
	summaryFindingBytes = 20 << 10 // for each of those
	summaryBlockBytes   = 24 << 10
	summaryModels       = 20
)

// NewSummary returns the view of a job summary: the verdict, a table if there are
// several runs, a few runs in detail with the failed ones first, and the cost. All
// of an agent's text stands in code, where Markdown has no markup.
func NewSummary(w *bufio.Writer, guard safe.Guard) render.View {
	return &summaryView{Guard: guard, w: w, Base: listing.New()}
}

type summaryView struct {
	listing.Base
	safe.Guard
	w *bufio.Writer
	// failed holds the first runs that failed, and others the latest that did not.
	failed, others []judgedRun
}

type judgedRun struct {
	*runs.Run
	verdict filters.Verdict
}

func (v *summaryView) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	v.Base.RunVerdict(r, verdict)
	// Of two records of one run, the one that has a verdict tells more.
	isSame := func(other judgedRun) bool { return other.Number == r.Number }
	isKnown := slices.ContainsFunc(v.others, isSame) && verdict.Outcome == filters.Unknown
	if isKnown || slices.ContainsFunc(v.failed, isSame) {
		return
	}
	v.others = slices.DeleteFunc(v.others, isSame)
	if verdict.Outcome != filters.Fail {
		v.others = append(v.others[max(len(v.others)+1-summaryRuns, 0):], judgedRun{r, verdict})
	} else if len(v.failed) < summaryRuns {
		v.failed = append(v.failed, judgedRun{r, verdict})
	}
}

func (v *summaryView) Finish(verdict filters.Verdict) {
	v.println("## streamq: ", phrase.Headline(verdict), "\n")
	if line := phrase.Figures(verdict.Totals); line != "" {
		v.println(line, "\n")
	}
	rows := v.Table.Rows()
	byNumber := func(a, b judgedRun) int { return cmp.Compare(a.Number, b.Number) }
	slices.SortFunc(v.failed, byNumber)
	slices.SortFunc(v.others, byNumber)
	room := summaryRuns - len(v.failed)
	detailed := slices.Concat(v.failed, v.others[max(len(v.others)-room, 0):])

	if len(rows) == 1 {
		v.printFindings(verdict.Findings, phrase.NotChecked(v.Guard, verdict))
		v.printDetails("###", detailed[0].Run, rows[0])
	} else {
		v.printFindings(phrase.OfNoRun(verdict), phrase.NotChecked(v.Guard, verdict))
		v.printRuns(rows)
		v.printDetailed(detailed, rows)
	}
	v.printCost(verdict.Totals)
}

// printRuns prints the table. If it cannot hold all runs, the failed ones go in first.
func (v *summaryView) printRuns(rows []overview.Row) {
	if len(rows) == 0 {
		return
	}
	hasFailed := func(row overview.Row) bool { return row.Outcome == filters.Fail }
	roomForOthers := summaryRows
	for _, row := range rows {
		if hasFailed(row) {
			roomForOthers--
		}
	}
	v.println("| Run | Verdict | Time | Cost | Calls | Files | Prompt or answer |\n|--:|---|--:|--:|--:|--:|---|")
	printed := 0
	for _, row := range rows {
		if !hasFailed(row) {
			roomForOthers--
		}
		if printed < summaryRows && (hasFailed(row) || roomForOthers >= 0) {
			v.printRun(row)
			printed++
		}
	}
	v.println()
	if more := len(rows) - printed; more > 0 {
		v.println("`streamq runs` lists ", phrase.Plural(more, "more run"), ".\n")
	}
}

func (v *summaryView) printRun(row overview.Row) {
	const aboutCells = 70
	verdict := phrase.OutcomeMark(row.Outcome) + " " + string(row.Outcome)
	if row.Outcome == filters.Fail {
		verdict = "❌ **" + cmp.Or(string(row.Cause), string(row.Outcome)) + "**"
	}
	about := cmp.Or(v.Detail(row.Prompt, aboutCells), v.Detail(row.Answer, aboutCells))
	t := row.Totals
	v.printRow(strconv.Itoa(row.Number), verdict, phrase.TotalTime(t), phrase.TotalCost(t), phrase.TotalCalls(t),
		strconv.Itoa(len(row.Files)), codeCell(about))
}

func (v *summaryView) printDetailed(detailed []judgedRun, rows []overview.Row) {
	for _, r := range detailed {
		at := slices.IndexFunc(rows, func(row overview.Row) bool { return row.Number == r.Number })
		if at < 0 {
			continue
		}
		v.println("### Run ", strconv.Itoa(r.Number), ": ", phrase.Headline(r.verdict), "\n")
		v.printFindings(r.verdict.Findings, nil)
		v.printDetails("####", r.Run, rows[at])
	}
}

// printDetails prints what a run changed, its answer and its agents, under headings of a level.
func (v *summaryView) printDetails(level string, r *runs.Run, row overview.Row) {
	if count, names, named := strings.Cut(phrase.ChangedFiles(v.Guard, row.Files, 200), ": "); named {
		v.println(count, ": ", codeSpan(names), "\n")
	} else if count != "" {
		v.println(count, ".\n")
	}
	if answer := phrase.Answer(v.Guard, r, summaryBlockBytes); answer != "" {
		v.println(level, " Answer\n\n", codeBlock(answer))
	}
	if len(r.Subagents) > 0 {
		tree := strings.Join(term.Style{Guard: v.Guard}.AgentTree(r), "\n")
		v.println(level, " Agents\n\n", codeBlock(v.Excerpt(tree, summaryBlockBytes, "")))
	}
}

func (v *summaryView) printFindings(findings []filters.Finding, notChecked []string) {
	size := 0
	for _, group := range phrase.Groups(v.Guard, findings) {
		if size > summaryFindingBytes {
			v.println("- … and more findings, which `streamq gate --json` lists")
			break
		}
		item := v.itemOf(group)
		size += len(item)
		v.println(item)
	}
	for _, line := range notChecked {
		v.println("- ", escapeMarkdown(line))
	}
	if len(findings) > 0 || len(notChecked) > 0 {
		v.println()
	}
}

// itemOf returns an item of a list. Several cases stand on a line each.
func (v *summaryView) itemOf(group *phrase.Group) string {
	mark := "❌"
	if group.Level == filters.LevelWarn {
		mark = "⚠️"
	}
	lines := []string{phrase.Join(" ", "-", mark, "**"+string(group.Check)+"**", group.Times())}
	for _, c := range group.Cases[:min(len(group.Cases), groupCases)] {
		place := codeSpan(v.Place(c.Source, c.Line))
		if len(group.Cases) == 1 {
			lines[0] = phrase.Join(" ", lines[0], codeSpan(c.Text()), place)
		} else {
			lines = append(lines, phrase.Join(" ", codeSpan(cells.Clip(c.Text(), 140)), phrase.Times(c.Count), place))
		}
	}
	return phrase.Join("  \n  ", append(lines, moreCases(group), escapeMarkdown(group.Advice))...)
}

func (v *summaryView) printCost(t stats.Totals) {
	if len(t.Models) == 0 {
		return
	}
	v.println("### Cost\n")
	v.println("| Model | Cost | Input | Cache write | Cache read | Output |\n|---|--:|--:|--:|--:|--:|")
	for _, m := range t.Models[:min(len(t.Models), summaryModels)] {
		model := codeCell(cmp.Or(v.Line(m.Model, 80), phrase.Unknown))
		row := []string{model, phrase.ModelCost(m)}
		for _, count := range []int64{m.Tokens.Input, m.Tokens.CacheWrite, m.Tokens.CacheRead, m.Tokens.Output} {
			row = append(row, phrase.Grouped(count))
		}
		v.printRow(row...)
	}
	v.println()
	for _, caveat := range phrase.Caveats(t) {
		v.println(escapeMarkdown(caveat), "\n")
	}
}

func (v *summaryView) printRow(columns ...string) {
	v.println("| ", strings.Join(columns, " | "), " |")
}

func (v *summaryView) println(parts ...string) {
	for _, part := range parts {
		_, _ = v.w.WriteString(part)
	}
	_ = v.w.WriteByte('\n')
}
