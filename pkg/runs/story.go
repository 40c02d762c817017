package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A Story is all that happened in a run. It makes memory grow with the run's
// length, and holds as much of each event as was asked for.
type Story struct {
	// Steps are in the order of the input, where a saved subagent follows its parent.
	Steps []Step
	// Calls are in the order in which they started.
	Calls []*Call
	// Replies are the requests to a model whose usage the input gives.
	Replies []*Reply
}

// A Step is one thing that an agent was told, said, called or met with.
type Step struct {
	// Kind is Prompt, Text, Thinking, ToolCall, Retry, Failure, Compaction, Fallback or Result.
	Kind  events.Kind
	Agent *Agent
	Time  time.Time // zero if the agent gives none
	Line  int
	// Text is that of a prompt, a block or a failure.
	Text string
	// Withdrawn is true for text that no longer counts.
	Withdrawn bool

	// A step of one of the other kinds has one of these.
	Call    *Call
	Attempt *events.Attempt
	Notice  *events.Notice
	Report  *events.Report

	blockID string
}

// A Reply is one request to a model.
type Reply struct {
	// ID is the one that its calls give as [events.Call.Reply]. It may be empty.
	ID    string
	Agent *Agent
	Time  time.Time
	Line  int
	// Spend has a cost once the run has ended. Unless the agent gives one for each
	// reply, that is its share of the run's, by its tokens, and so an estimate.
	events.Spend
	// Provisional is true if the output count is only a placeholder.
	Provisional bool
	// Side is true for a request beside the conversation, whose size is not the agent's context.
	Side bool
	// Step is how many steps the story had when its usage was first told.
	Step int
}

// A Change is what a call that succeeded did to one file.
type Change struct {
	// Change has its path relative to the working directory, where it is inside it.
	events.Change
	Call *Call
}

// Changes returns the changes to files in the run's story, in the order of their calls.
func (r *Run) Changes() (changes []Change) {
	if r.Story == nil {
		return nil
	}
	for _, c := range r.Story.Calls {
		if c.Outcome.Status != events.CallOK {
			continue
		}
		for _, change := range c.Changes {
			change.Path = r.Relative(change.Path)
			changes = append(changes, Change{change, c})
		}
	}
	return changes
}

// tell adds an event to the run's story, if it is a step.
func (f *fold) tell(r *Run, e *events.Event, u *Update) {
	story := r.Story
	step := Step{Kind: e.Kind, Agent: u.Agent, Line: e.Line, Attempt: e.Attempt, Notice: e.Notice, Report: e.Report}
	if f.timed {
		step.Time = f.now
	}
	switch e.Kind {
	case events.ToolCall:
		story.addCall(u.Call)
		return
	case events.Withdrawal:
		story.withdraw(u.Agent, e.Block.ID)
		return
	case events.Prompt, events.Text, events.Thinking:
		step.Text = e.Block.Text
		step.blockID = e.Block.ID
	case events.Failure:
		step.Text = e.Fault.Cause
	case events.Compaction:
		if e.Notice.Ongoing {
			return
		}
	case events.Retry, events.Fallback, events.Result:
	default:
		return
	}
	story.Steps = append(story.Steps, step)
}

func (s *Story) addCall(c *Call) {
	s.Calls = append(s.Calls, c)
	s.Steps = append(s.Steps, Step{Kind: events.ToolCall, Agent: c.Agent, Time: c.Started, Line: c.Line, Call: c})
}

// withdraw marks the block with an id, or for none the agent's latest reply.
func (s *Story) withdraw(agent *Agent, id string) {
	recent := s.Steps[max(len(s.Steps)-searchLimit, 0):]
	for i, step := range slices.Backward(recent) {
		isBlock := step.Kind == events.Text || step.Kind == events.Thinking
		switch {
		case step.Agent != agent:
		case isBlock && (id == "" || step.blockID == id):
			recent[i].Withdrawn = true
		case id == "":
			return
		}
	}
}

func (f *fold) tellReply(r *Run, agent *Agent, known *replyUsage, usage *events.Usage) {
	if known.story == nil {
		known.story = &Reply{ID: usage.Reply, Agent: agent, Line: f.event.Line, Side: usage.Side}
		known.story.Step = len(r.Story.Steps)
		if f.timed {
			known.story.Time = f.now
		}
		r.Story.Replies = append(r.Story.Replies, known.story)
	}
	reply := known.story
	reply.Model = cmp.Or(reply.Model, usage.Model, r.Model)
	reply.Tokens = known.tokens
	reply.Provisional = known.provisional
	if usage.Cost.Known {
		reply.Cost = events.Cost{USD: known.usd, Known: true}
	}
}

// finish puts the calls in order, and gives each reply its cost.
func (s *Story) finish(usage Usage) {
	// The calls of a saved subagent are read after all of its parent's.
	if !slices.ContainsFunc(s.Calls, func(c *Call) bool { return c.Started.IsZero() }) {
		slices.SortStableFunc(s.Calls, func(a, b *Call) int { return a.Started.Compare(b.Started) })
	}
	extraOutput := s.unassignedOutput(usage.Tokens)
	for _, reply := range s.Replies {
		tokens := reply.Tokens
		if reply.Provisional {
			tokens.Output += extraOutput
		}
		// A report may name a model otherwise than its replies do.
		whole := usage.Models.Of(reply.Model)
		if whole.Tokens.Total() == 0 {
			whole = usage.Models.Sum()
		}
		if !reply.Cost.Known && whole.Cost.Known && whole.Tokens.Total() > 0 {
			share := min(weight(tokens)/weight(whole.Tokens), 1)
			reply.Cost = events.Cost{USD: whole.Cost.USD * share, Known: true, Estimated: true}
		}
	}
}

// unassignedOutput returns an even share, for each reply whose output count is a
// placeholder, of the output that only the total has. That is 0 if the story lacks
// whole replies, which may have written it.
func (s *Story) unassignedOutput(total events.Tokens) int64 {
	var placeholders int64
	for _, reply := range s.Replies {
		total = total.Minus(reply.Tokens)
		placeholders += int64(oneIf(reply.Provisional))
	}
	if placeholders == 0 || total.Context() != 0 {
		return 0
	}
	return max(total.Output, 0) / placeholders
}
