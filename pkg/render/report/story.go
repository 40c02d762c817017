package report

import (
	"cmp"
	"html/template"
	"sort"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// A step is one entry of a story: some text, or else a call.
type step struct {
	ID        string
	IsProblem bool
	Call      *call

	Kind  string // prompt, remark, answer or notice
	Label string
	HTML  template.HTML
	// Folded, unless empty, is shown in place of the text until that is opened.
	Folded string
}

// addresses finds the id of a step by where it is in the input.
type addresses struct {
	count   int
	ofPlace map[place]string
	// ofCall is by the label of a subagent, or none, in place of the source.
	ofCall map[place]string
	// ofMain has the main agent's steps, in order.
	ofMain []lineID
}

type place struct {
	source string
	line   int
}

type lineID struct {
	line int
	id   string
}

// atOrAfter returns the main agent's first step from a line on, or else its last.
func (a *addresses) atOrAfter(line int) string {
	if len(a.ofMain) == 0 {
		return ""
	}
	at := sort.Search(len(a.ofMain), func(i int) bool { return a.ofMain[i].line >= line })
	return a.ofMain[min(at, len(a.ofMain)-1)].id
}

// A teller turns the story of one record into steps.
type teller struct {
	*section
	run   *runs.Run
	space *room

	stepOf map[*runs.Call]*step
	// holders has the call that each subagent's steps are folded under.
	holders map[*runs.Agent]*step
	// remark is the main agent's latest step if that is text, which may prove to be the answer.
	remark     *step
	remarkText string
	// isTimed is true if the timeline goes by time, and not by lines.
	isTimed bool
}

func newTeller(s *section, r *runs.Run, space *room) *teller {
	if s.addresses.ofPlace == nil {
		s.addresses = addresses{ofPlace: map[place]string{}, ofCall: map[place]string{}}
	}
	return &teller{section: s, run: r, space: space, stepOf: map[*runs.Call]*step{}, holders: map[*runs.Agent]*step{}}
}

func (t *teller) tell() {
	for _, from := range t.run.Story.Steps {
		switch from.Kind {
		case events.ToolCall:
			t.tellCall(from)
		case events.Text:
			t.tellText(from)
		case events.Prompt:
			t.tellPrompt(from)
		case events.Result:
			t.tellResult(from)
		case events.Retry:
			delay := phrase.DurationIf(from.Attempt.Delay, from.Attempt.Delay > 0)
			t.tellNotice(from, true, phrase.Retry(*from.Attempt, delay))
		case events.Failure:
			t.tellNotice(from, true, cmp.Or(t.UnlessNamesOnly(from.Text), "a request failed"))
		case events.Compaction:
			t.tellNotice(from, from.Notice.Trouble, phrase.Compaction(from.Notice))
		case events.Fallback:
			t.tellNotice(from, true, phrase.Fallback(from.Notice))
		}
	}
	if t.run.Dialect.Attended {
		t.markAnswer(t.remark)
	}
}

// add gives a step its place and its address. It returns nil if the page has no room for it.
func (t *teller) add(from runs.Step, isProblem bool) *step {
	isMain := from.Agent == t.run.Main
	if isMain {
		t.remark = nil
	}
	// How a turn ended is always told.
	if from.Kind != events.Result && !t.space.takeStep(from.Call != nil, isProblem) {
		t.leftOut++
		return nil
	}
	steps := t.stepsOf(from.Agent)
	s := t.newStep(isProblem)
	*steps = append(*steps, s)
	if isMain {
		t.addresses.ofMain = append(t.addresses.ofMain, lineID{from.Line, s.ID})
	}
	if from.Call != nil {
		t.notePlace(from.Call.Source, from.Call.Line, s)
		t.notePlace(from.Call.Source, from.Call.EndLine, s)
	} else if isMain {
		t.notePlace(t.run.Source, from.Line, s)
	}
	return s
}

func (t *teller) newStep(isProblem bool) *step {
	t.addresses.count++
	return &step{ID: t.ID + "-" + strconv.Itoa(t.addresses.count), IsProblem: isProblem}
}

// notePlace prefers a problem to other steps of the same line, as findings are about problems.
func (t *teller) notePlace(source string, line int, s *step) {
	if at := (place{source, line}); line > 0 && (s.IsProblem || t.addresses.ofPlace[at] == "") {
		t.addresses.ofPlace[at] = s.ID
	}
}

// maxDepth is how deep subagents are folded into one another. Deeper ones share a fold.
const maxDepth = 8

// stepsOf returns the list that an agent's steps go in.
func (t *teller) stepsOf(a *runs.Agent) *[]*step {
	if a.Parent == nil {
		return &t.Steps
	}
	if t.holders[a] == nil {
		// The input does not show the call that started it.
		steps := t.stepsOf(a.Parent)
		holder := t.newStep(false)
		holder.Call = &call{Mark: "▸", Subject: t.Detail(a.Description, maxSubject)}
		*steps = append(*steps, holder)
		t.hold(a, holder)
	}
	return &t.holders[a].Call.Steps
}

// hold folds a subagent's steps under a call.
func (t *teller) hold(a *runs.Agent, holder *step) {
	holder.Call.Tool = a.Label
	holder.Call.Class += " holder agent" + strconv.Itoa(colourOf(a))
	t.holders[a] = holder
	if above := t.holders[a.Parent]; above != nil {
		holder.Call.depth = above.Call.depth + 1
		if holder.Call.depth > maxDepth {
			t.holders[a] = above
		}
	}
}

func (t *teller) prose(from runs.Step, untrusted string) template.HTML {
	return proseHTML(t.Guard, t.space.text(t.Guard, proseText, untrusted, t.Place(t.run.Source, from.Line)))
}

func (t *teller) tellText(from runs.Step) {
	if strings.TrimSpace(from.Text) == "" {
		return
	}
	s := t.add(from, false)
	if s == nil {
		return
	}
	s.Kind = "remark"
	s.HTML = t.prose(from, from.Text)
	if from.Withdrawn {
		s.Kind = "notice"
		s.Folded = "text that was abandoned"
	} else if from.Agent == t.run.Main {
		t.remark = s
		t.remarkText = strings.TrimSpace(from.Text)
	} else if holder := t.holders[from.Agent]; from.Text == from.Agent.Summary && !holder.IsProblem {
		holder.Call.Output = "" // It would only repeat this.
	}
}

// longPrompt is the length from which a prompt is folded.
const longPrompt = 1200

func (t *teller) tellPrompt(from runs.Step) {
	// A subagent's prompt is in the call that started it.
	if from.Agent != t.run.Main {
		return
	}
	if t.run.Dialect.Attended {
		t.markAnswer(t.remark)
	}
	text := strings.TrimSpace(t.UnlessNamesOnly(from.Text))
	if text == "" {
		return
	}
	if s := t.add(from, false); s != nil {
		s.Kind = "prompt"
		s.Label = "Prompt"
		s.HTML = t.prose(from, text)
		if len(text) > longPrompt {
			s.Folded = t.Line(text, 200)
		}
	}
}

func (t *teller) tellResult(from runs.Step) {
	if from.Agent != t.run.Main {
		return
	}
	report := from.Report
	answer := strings.TrimSpace(report.Answer)
	succeeded := report.Ending == events.Succeeded
	switch {
	case report.Payload != nil && !t.NamesOnly:
		s := t.add(from, false)
		payload := t.space.text(t.Guard, proseText, t.Indented(report.Payload), t.Place(t.run.Source, from.Line))
		s.HTML = plainHTML("pre", payload)
		t.markAnswer(s)
		s.Label = "Structured output"
	case report.Payload != nil:
	case t.remark != nil && (strings.HasSuffix(answer, t.remarkText) || answer == "" && succeeded):
		t.markAnswer(t.remark)
		t.notePlace(t.run.Source, from.Line, t.remark)
	case answer != "":
		s := t.add(from, false)
		s.HTML = t.prose(from, answer)
		t.markAnswer(s)
	}
	t.remark = nil
	if !succeeded {
		s := t.add(from, true)
		s.Kind = "ending"
		s.Label = "The turn did not end well"
		reason := t.space.text(t.Guard, failureText, t.UnlessNamesOnly(report.Error), t.Place(t.run.Source, from.Line))
		s.HTML = plainHTML("p", reason)
	}
}

// markAnswer does nothing for nil.
func (t *teller) markAnswer(s *step) {
	if s != nil {
		s.Kind = "answer"
		s.Label = "Answer"
		t.lastAnswer = s.ID
	}
}

func (t *teller) tellNotice(from runs.Step, isProblem bool, untrusted string) {
	if s := t.add(from, isProblem); s != nil {
		s.Kind = "notice"
		s.HTML = plainHTML("p", t.Line(untrusted, phrase.MaxDetail))
	}
}
