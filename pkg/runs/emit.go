package runs

import (
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// Each update is made in the place from which it is lent. To make it elsewhere
// and copy it would take longer than most observers do.

// prepare returns the next update, to be filled in and sent.
func (f *fold) prepare(kind UpdateKind, r *Run, agent *Agent) *Update {
	u := &f.update
	*u = Update{}
	u.Kind, u.Event, u.Run, u.Agent, u.Time = kind, f.event, r, agent, f.now
	return u
}

func (f *fold) send(u *Update) {
	if u.Run != nil && u.Run.state.repeats {
		f.repeated = Update{Kind: Repeated, Inner: u}
		u = &f.repeated
	}
	f.stopped = f.stopped || !f.yield(u, nil)
}

func (f *fold) emit(kind UpdateKind, r *Run, agent *Agent) { f.send(f.prepare(kind, r, agent)) }

func (f *fold) emitCall(kind UpdateKind, r *Run, c *Call) {
	u := f.prepare(kind, r, c.Agent)
	u.Call = c
	f.send(u)
}

func (f *fold) emitText(r *Run, agent *Agent, text string, thinking bool) {
	u := f.prepare(Spoke, r, agent)
	u.Text, u.Thinking = text, thinking
	f.send(u)
}

func (f *fold) emitBlockEnd(r *Run, agent *Agent, thinking bool) {
	u := f.prepare(BlockEnded, r, agent)
	u.Thinking = thinking
	f.send(u)
}

// emitSpend takes a time that may be zero for now.
func (f *fold) emitSpend(r *Run, spend events.Spend, at time.Time) {
	u := f.prepare(Spent, r, nil)
	u.Spend = spend
	if !at.IsZero() {
		u.Time = at
	}
	f.send(u)
}
