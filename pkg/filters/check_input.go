package filters

import (
	"fmt"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// How many bad lines of one source get a finding each; one more counts the rest.
const (
	namedNoise  = 5
	namedDamage = 100
)

// inputState counts the bad lines of the current source.
type inputState struct{ noise, damage int }

// checkInput makes the checks on the input as text.
func (j *Judge) checkInput(r *runs.Run, e *events.Event) {
	f := Finding{Source: e.Source, Line: e.Line}
	if r != nil {
		f.Run, f.Session = r.Number, r.Session
	}
	switch in := &j.input; e.Kind {
	case events.Noise:
		if in.noise += 1 + e.More; in.noise <= namedNoise {
			f.Check, f.Message, f.Detail = Noise, "skipped "+e.Text, quotable(e.Raw)
			j.record(f, weight{mild: true})
		}
	case events.Damage:
		if in.damage += 1 + e.More; in.damage <= namedDamage {
			f.Check, f.Message = Damaged, e.Text
			f.Advice = "See whether the agent was killed, or something else writes to the same pipe or file."
			j.record(f, weight{})
		}
	case events.End:
		if more := in.noise - namedNoise; more > 0 {
			f.Check, f.Message = Noise, fmt.Sprintf("skipped %d more that are not events", more)
			j.record(f, weight{mild: true})
		}
		if more := in.damage - namedDamage; more > 0 {
			f.Check, f.Message = Damaged, fmt.Sprintf("%d more records are damaged", more)
			j.record(f, weight{})
		}
		if e.Dialect == nil {
			j.noEvents(e.Source)
		}
		*in = inputState{}
	}
}

// quotable returns a line that is short enough to be worth showing.
func quotable(line []byte) string {
	if len(line) > 4096 {
		return ""
	}
	return string(line)
}

func (j *Judge) noEvents(source string) {
	f := Finding{
		Check: NoEvents, Source: source, Message: "no agent events came",
		Advice: "The agent may have failed at start-up: see its stderr. Claude Code streams with --output-format stream-json --verbose.",
	}
	if j.input.noise > 0 {
		f.Message = "the input is not an agent's JSON"
		f.Advice = "The agent may be printing text: give it --output-format stream-json (and Claude Code --verbose), or Codex --json."
	}
	j.record(f, weight{})
}
