package runs

import (
	"bytes"
	"cmp"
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
	// These hold the reply's drafts that deltas of the other kind came after. Their whole blocks may yet come.
	leftText, leftThinking []byte
}

func (d *draft) left(thinking bool) *[]byte {
	if thinking {
		return &d.leftThinking
	}
	return &d.leftText
}

// takeLeft reports whether a whole block repeats a draft that was left, and then forgets that draft.
func (d *draft) takeLeft(text string, thinking bool) bool {
	left := d.left(thinking)
	if len(*left) == 0 {
		return false
	}
	rest, repeats := bytes.CutPrefix(bytes.TrimSpace(*left), []byte(strings.TrimSpace(text)))
	*left = nil
	if repeats {
		*left = rest
	}
	return repeats
}

func (f *fold) applyText(r *Run, agent *Agent, e *events.Event) {
	d := &agent.draft
	switch e.Kind {
	case events.ReplyStart:
		f.leaveDraft(r, agent)
		*d = draft{text: d.text, thinking: d.thinking, reply: e.Block.Reply}
	case events.ReplyEnd:
		d.complete = true
	case events.ReplyCut, events.Failure:
		f.abandonDraft(r, agent)
	case events.TextDelta, events.ThinkingDelta:
		if thinking := e.Kind == events.ThinkingDelta; thinking != d.thinking {
			left := d.left(d.thinking)
			*left = append(*left, d.text...)
			f.endBlock(r, agent)
			d.thinking = thinking
		}
		d.text = append(d.text, e.Block.Text...)
		f.speak(r, agent, e.Block.Text, d.thinking)
	case events.Text, events.Thinking:
		f.wholeBlock(r, agent, e.Block, e.Kind == events.Thinking)
	case events.Withdrawal:
		f.withdraw(r, agent, e.Block.ID)
	case events.Continuation:
		r.state.answer.continued = r.state.answer.continued || agent == r.Main
	case events.Prompt:
		if agent == r.Main {
			r.Prompt = cmp.Or(r.Prompt, e.Block.Text)
			r.state.prompts++
			r.state.answer.reset()
		}
	}
}

// withdraw takes back the block with an id, or for none the latest text.
func (f *fold) withdraw(r *Run, agent *Agent, id string) {
	wasAnswer := agent == r.Main && r.state.answer.withdraw(id)
	if wasAnswer && (id != "" || len(agent.draft.text) == 0) {
		f.emit(Abandoned, r, agent)
	} else if id == "" {
		f.abandonDraft(r, agent)
	}
}

func (f *fold) wholeBlock(r *Run, agent *Agent, block *events.Block, thinking bool) {
	if !agent.draft.takeLeft(block.Text, thinking) {
		f.speakRest(r, agent, block, thinking)
	}
	// Text can be printed after the calls of its own reply, and is no answer to them.
	turn := &r.state.turn
	if agent == r.Main && !thinking && (block.Reply == "" || block.Reply != turn.callReply) {
		r.state.answer.add(*block)
		turn.noteText(block.Text)
	}
}

// speakRest passes on what the deltas before a block have not.
func (f *fold) speakRest(r *Run, agent *Agent, block *events.Block, thinking bool) {
	d := &agent.draft
	if d.thinking != thinking {
		f.endBlock(r, agent)
	}
	spoken := min(len(d.text), len(block.Text))
	isSameReply := d.reply == "" || d.reply == block.Reply
	switch {
	case isSameReply && string(d.text[:spoken]) == block.Text[:spoken]:
		// Deltas of the next block may have come already.
		d.text = d.text[:copy(d.text, d.text[spoken:])]
	case isSameReply && strings.TrimSpace(string(d.text)) == strings.TrimSpace(block.Text):
		d.text = d.text[:0]
		spoken = len(block.Text)
	default:
		f.leaveDraft(r, agent)
		spoken = 0
	}
	if spoken < len(block.Text) {
		f.speak(r, agent, block.Text[spoken:], thinking)
	}
	f.emitBlockEnd(r, agent, thinking)
}

func (f *fold) speak(r *Run, agent *Agent, text string, thinking bool) {
	r.state.showsText = r.state.showsText || agent == r.Main && !thinking
	f.emitText(r, agent, text, thinking)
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
		f.emit(Abandoned, r, agent)
	}
}

// endBlock lets a draft stand as it is.
func (f *fold) endBlock(r *Run, agent *Agent) {
	if d := &agent.draft; len(d.text) > 0 {
		d.text = d.text[:0]
		f.emitBlockEnd(r, agent, d.thinking)
	}
}
