package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/filters/overview"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// A section is one run on the page, with its row in the table.
type section struct {
	safe.Guard
	ID             string
	Number         int
	IsOneOfSeveral bool
	About, Resume  string

	judgement
	tableRow
	Figures []figure
	Models  []model

	Steps     []*step
	Diagnosis []string
	Chart     *chart
	Rankings  []ranking
	Timeline  *timeline
	Files     []file
	FilesNote string

	// judgements has one for each record of the run, such as its log and its saved session.
	judgements []judgement
	addresses  addresses
	lastAnswer string // its id
	leftOut    int    // steps
	gap        bool   // the input may not show every call
}

type judgement struct {
	Outcome  filters.Outcome
	Headline string
	Findings []finding
	// Reason is what the finding that failed the run says.
	Reason string
}

type tableRow struct {
	Mark, Title                           string
	Cause                                 filters.Check
	Started, Time, Cost, Calls, FileCount cell
	CostShare                             float64
}

// A cell of the table is sorted by its Order, which is -1 for what is unknown.
type cell struct {
	Text  string
	Order float64
}

func newSection(g safe.Guard, r *runs.Run) *section {
	s := &section{Guard: g, ID: "run-" + strconv.Itoa(r.Number), Number: r.Number, Resume: phrase.Resume(g, r)}
	var started string
	if !r.Started.IsZero() {
		started = r.Started.Local().Format("2006-01-02 15:04 MST")
	}
	s.About = phrase.Join(" · ", r.Dialect.Title, g.Name(r.Model), started, g.Name(r.Dir()), g.Place(r.Source, r.Line))
	return s
}

// tell adds a record's story. Only a saved session that is read in parts has several.
func (s *section) tell(r *runs.Run, space *room) {
	// The changed files come first, as they matter more than the same diffs in the calls.
	s.addFiles(changes.Of(r), space)
	isFirst := len(s.Steps) == 0
	teller := newTeller(s, r, space)
	teller.tell()
	s.gap = s.gap || r.Gap().Kind != runs.NoGap
	if isFirst {
		explanation := explain.Of(r)
		s.Diagnosis = phrase.Diagnosis(s.Guard, &explanation)
		s.Chart = s.chartOf(&explanation)
		s.Rankings = s.rankingsOf(&explanation)
		s.Timeline = teller.timeline()
	}
}

func (s *section) judge(v filters.Verdict) {
	j := judgement{Outcome: v.Outcome, Headline: phrase.Headline(v), Findings: s.findingsOf(v.Findings)}
	if cause := phrase.Cause(v); cause != nil {
		j.Reason = cells.Clip(phrase.Finding(s.Guard, *cause), 200)
	}
	s.judgements = append(s.judgements, j)
}

// sumUp fills in what is known once all records of the run have been read.
func (s *section) sumUp(row overview.Row) {
	decided := func(j judgement) bool { return j.Outcome == row.Outcome }
	s.judgement = s.judgements[max(slices.IndexFunc(s.judgements, decided), 0)]
	t := row.Totals
	s.Figures = figuresOf(t)
	s.Models = modelsOf(s.Guard, t)
	s.tableRow = tableRow{
		Mark:      phrase.OutcomeMark(row.Outcome),
		Cause:     row.Cause,
		Title:     cmp.Or(s.Detail(row.Prompt, 200), s.Detail(row.Answer, 200)),
		Started:   cell{Order: -1},
		Time:      cell{phrase.TotalTime(t), orderOf(t.DurationMS)},
		Cost:      cell{phrase.TotalCost(t), orderOf(t.CostUSD)},
		Calls:     cell{phrase.TotalCalls(t), float64(t.ToolCalls)},
		FileCount: cell{strconv.Itoa(len(row.Files)), float64(len(row.Files))},
	}
	if !row.Started.IsZero() {
		s.Started = cell{row.Started.Local().Format("Jan 2 15:04"), float64(row.Started.UnixMilli())}
	}
}

func orderOf[T int64 | float64](figure *T) float64 {
	if figure == nil {
		return -1
	}
	return float64(*figure)
}

// A link leads to a place on the page.
type link struct{ Text, Target string }

// Contents returns the links to the parts of the section.
func (s *section) Contents() (links []link) {
	add := func(exists bool, text, target string) {
		if exists {
			links = append(links, link{text, target})
		}
	}
	add(s.lastAnswer != "", "Answer", s.lastAnswer)
	add(len(s.Diagnosis) > 0, "Cost and time", s.ID+"-cost")
	add(s.Timeline != nil, "Timeline", s.ID+"-timeline")
	add(len(s.Files) > 0, phrase.Plural(len(s.Files), "changed file"), s.ID+"-files")
	return links
}

// StoryNote says what the story lacks, if anything.
func (s *section) StoryNote() string {
	switch {
	case s.leftOut > 0:
		return "The page leaves out " + phrase.Plural(s.leftOut, "step") + "; streamq trace lists the calls."
	case s.gap:
		return "The input may not show every call of this run."
	case len(s.Steps) == 0:
		return "The input shows no steps of this run."
	default:
		return ""
	}
}

// A finding is a group of them. Its first cases are in sight, and the rest folded.
type finding struct {
	Check              filters.Check
	Level              filters.Level
	Times, Advice      string
	First, Rest        []findingCase
	RestCount, LeftOut int
}

type findingCase struct {
	link
	Place string
}

// How many cases of a finding are in sight, and how many are on the page.
const (
	casesInSight = 3
	maxCases     = 100
)

func (s *section) findingsOf(all []filters.Finding) (findings []finding) {
	for _, group := range phrase.Groups(s.Guard, all) {
		f := finding{Check: group.Check, Level: group.Level, Times: group.Times(), Advice: group.Advice}
		if group.Check == filters.NoVerdict {
			f.Level = filters.LevelWarn // It makes the verdict unknown, not a failure.
		}
		for _, c := range group.Cases[:min(len(group.Cases), maxCases)] {
			text := c.Text()
			if len(group.Cases) > 1 {
				text = phrase.Join(" ", cells.Clip(text, 140), phrase.Times(c.Count))
			}
			target := s.addresses.ofPlace[place{c.Source, c.Line}]
			f.First = append(f.First, findingCase{link{text, target}, s.Place(baseName(c.Source), c.Line)})
		}
		if len(f.First) > casesInSight+1 {
			f.Rest = f.First[casesInSight:]
			f.First = f.First[:casesInSight]
		}
		f.LeftOut = group.CountAfter(maxCases)
		f.RestCount = group.CountAfter(casesInSight) - f.LeftOut
		findings = append(findings, f)
	}
	return findings
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }
