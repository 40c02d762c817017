package runs

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// turnEvidence is what the main agent's steps show of a turn.
type turnEvidence struct {
	begun   bool // with an init
	stepped bool
	// endsInCall is true if no text has followed its latest call.
	endsInCall bool
	lastText   string
	// callReply is the id of the reply that made its latest call, if known.
	callReply string
}

func (t *turnEvidence) noteText(text string) {
	t.stepped = true
	t.endsInCall = false
	t.lastText = text
}

func (t *turnEvidence) noteCall(reply string) {
	t.callReply = reply
	t.stepped = true
	t.endsInCall = true
}

func (f *fold) beginTurn(r *Run, setup *events.Setup) {
	f.endBlock(r, r.Main)
	r.Setup = setup
	r.Model = cmp.Or(setup.Model, r.Model)
	s := &r.state
	s.inits++
	s.showsSteps = true
	s.awaitsTurn = false
	s.turn = turnEvidence{begun: true}
	s.answer.reset()
}

func (f *fold) endTurn(r *Run, agent *Agent, report *events.Report) {
	s := &r.state
	if report.Anonymous && s.runningAgents > 0 {
		s.strayError = report.Error
		return
	}
	if agent != r.Main {
		return
	}
	f.endBlock(r, r.Main)
	if report.EarlierTurns > r.Turns && r.ShowsSteps() {
		s.noteGap(Gap{Kind: LostHead, Line: r.Line})
	}
	r.Turns++
	f.closed = append(f.closed, r)
	r.weigh(report)
	s.midTurn = false
	s.awaitsTurn = false
	s.turn = turnEvidence{}
	s.reported += report.Duration
	s.waited = s.waited || report.Unprompted
	s.reportedCalls += report.Calls
	f.settleDenials(r, report.Denials)
	f.settleAgents(r, report.Subagents)
	f.chargeTurn(r, report)
	if report.Payload != nil {
		r.Payload = report.Payload
	}
	f.takeAnswer(r, report)
	f.emit(TurnEnded, r, r.Main)
}

// weigh settles whether a model replied in a turn, and whether the steps bear
// out a success that the agent only claims.
func (r *Run) weigh(report *events.Report) {
	turn := &r.state.turn
	if report.AllText && turn.stepped {
		report.Answer = ""
	}
	hasOutput := report.Answer != "" || report.Payload != nil
	replied := turn.stepped || hasOutput || report.Ending == events.Succeeded || !r.ShowsSteps() && allTokens(report).Output > 0
	replied = replied && !report.Local
	repliedBefore := r.Replied
	r.Replied = r.Replied || replied
	if report.Ending != events.Claimed {
		return
	}
	// A result may repeat the text that came before the last call, which is no answer.
	hasNewAnswer := report.Answer != "" && (turn.lastText == "" || !strings.Contains(report.Answer, turn.lastText))
	switch {
	case report.Local, report.Payload != nil:
		report.Ending = events.Succeeded
	case turn.endsInCall && !hasNewAnswer:
		report.Stop(events.StoppedEarly, "no reply followed its last tool call")
		report.Answer = ""
	case !turn.stepped && !hasOutput && (replied || repliedBefore && turn.begun):
		report.Stop(events.StoppedEarly, "its last turn has no answer, and nothing shows that the model ended it")
	default:
		report.Ending = events.Succeeded
	}
}

// takeAnswer sets the run's answer. A report may repeat only a part of it, or none.
func (f *fold) takeAnswer(r *Run, report *events.Report) {
	s := &r.state
	r.Answer = ""
	s.failed = s.failed || report.Ending != events.Succeeded
	if report.Ending == events.Succeeded || report.Ending == events.StoppedEarly {
		r.Answer = s.answer.text()
		if !strings.Contains(r.Answer, report.Answer) {
			r.Answer = report.Answer
		}
	}
	if !s.showsText && r.Answer != "" && (report.Payload == nil || !r.ShowsSteps()) {
		f.emitText(r, r.Main, r.Answer, false)
		f.emitBlockEnd(r, r.Main, false)
	}
}
