package runs

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// A draft is the text that an agent's deltas have brought, and no whole block
// has repeated yet. Some blocks have no deltas, and some deltas never get a block.
type draft struct {
	text     []byte
	thinking bool
	reply    string // empty if the agent's ids cannot be matched
	complete bool   // the reply ended as it should
}

func (f *fold) applyText(r *Run, agent *Agent, e *events.Event) {
	d := &agent.draft
	switch e.Kind {
	case events.ReplyStart:
		f.leaveDraft(r, agent)
		d.reply, d.complete = e.Reply, false
	case events.ReplyEnd:
		d.complete = true
	case events.ReplyCut, events.Failure:
		f.abandonDraft(r, agent)
	case events.TextDelta, events.ThinkingDelta:
		if thinking := e.Kind == events.ThinkingDelta; thinking != d.thinking {
			f.endBlock(r, agent)
			d.thinking = thinking
		}
		d.text = append(d.text, e.Text...)
		f.speak(r, agent, e.Text, d.thinking)
	case events.Text, events.Thinking:
		f.wholeBlock(r, agent, e)
	case events.Withdrawal:
		if agent == r.Main && r.state.answer.withdraw(e.ID) && (e.ID != "" || len(d.text) == 0) {
			f.emit(Update{Kind: Abandoned, Run: r, Agent: agent})
		} else if e.ID == "" {
			f.abandonDraft(r, agent)
		}
	case events.Continuation:
		r.state.answer.continued = r.state.answer.continued || agent == r.Main
	case events.Prompt:
		if agent == r.Main {
			r.state.answer.reset()
		}
	}
}

// wholeBlock passes on what the deltas before a block have not.
func (f *fold) wholeBlock(r *Run, agent *Agent, e *events.Event) {
	d, thinking := &agent.draft, e.Kind == events.Thinking
	if d.thinking != thinking {
		f.endBlock(r, agent)
	}
	shared := min(len(d.text), len(e.Text))
	if d.reply != "" && d.reply != e.Reply || string(d.text[:shared]) != e.Text[:shared] {
		if strings.TrimSpace(string(d.text)) == strings.TrimSpace(e.Text) && (d.reply == "" || d.reply == e.Reply) {
			d.text, shared = []byte(e.Text), len(e.Text)
		} else {
			f.leaveDraft(r, agent)
			shared = 0
		}
	}
	d.text = d.text[:copy(d.text, d.text[shared:])]
	if shared < len(e.Text) {
		f.speak(r, agent, e.Text[shared:], thinking)
	}
	f.emit(Update{Kind: BlockEnded, Run: r, Agent: agent, Thinking: thinking})
	if agent == r.Main && !thinking {
		r.state.answer.add(block{id: e.ID, reply: e.Reply, text: e.Text})
	}
}

func (f *fold) speak(r *Run, agent *Agent, text string, thinking bool) {
	r.state.showsText = r.state.showsText || agent == r.Main && !thinking
	f.emit(Update{Kind: Spoke, Run: r, Agent: agent, Text: text, Thinking: thinking})
}

// leaveDraft deals with a draft that another reply has overtaken.
func (f *fold) leaveDraft(r *Run, agent *Agent) {
	if agent.draft.complete {
		f.endBlock(r, agent)
	} else {
		f.abandonDraft(r, agent)
	}
}

func (f *fold) abandonDraft(r *Run, agent *Agent) {
	if d := &agent.draft; d.thinking || strings.TrimSpace(string(d.text)) == "" {
		f.endBlock(r, agent)
	} else {
		d.text = d.text[:0]
		f.emit(Update{Kind: Abandoned, Run: r, Agent: agent})
	}
}

// endBlock lets a draft stand as it is.
func (f *fold) endBlock(r *Run, agent *Agent) {
	if d := &agent.draft; len(d.text) > 0 {
		d.text = d.text[:0]
		f.emit(Update{Kind: BlockEnded, Run: r, Agent: agent, Thinking: d.thinking})
	}
}

// An answer is the main agent's text since it last used a tool or was prompted:
// its latest reply, and any cut ones that this continues.
type answer struct {
	blocks    []block
	continued bool
}

type block struct{ id, reply, text string }

func (a *answer) reset() { a.blocks, a.continued = a.blocks[:0], false }

func (a *answer) add(b block) {
	if n := len(a.blocks); n > 0 && (a.blocks[n-1].reply != b.reply || b.reply == "") {
		// A model that is asked to go on may start over instead.
		if !a.continued || strings.HasPrefix(b.text, a.blocks[0].text) {
			a.reset()
		}
	}
	a.blocks, a.continued = append(a.blocks, b), false
}

// withdraw removes the block with an id, or all for none, and reports whether
// there was any.
func (a *answer) withdraw(id string) bool {
	before, from := len(a.blocks), 0
	if id != "" {
		from = max(before-searchLimit, 0)
	}
	kept := slices.DeleteFunc(a.blocks[from:], func(b block) bool { return id == "" || b.id == id })
	a.blocks = a.blocks[:from+len(kept)]
	return len(a.blocks) < before
}

// text joins the blocks as the API means them: with nothing between.
func (a *answer) text() string {
	var joined strings.Builder
	for _, b := range a.blocks {
		joined.WriteString(b.text)
	}
	return joined.String()
}
