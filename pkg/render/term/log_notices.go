package term

import (
	"cmp"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// observeEvent prints the events that are neither text nor calls.
func (l *Log) observeEvent(u *runs.Update) {
	r := u.Run
	a := u.Agent
	e := u.Event
	if a == nil {
		return
	}
	switch e.Kind {
	case events.Init:
		l.printSetup(r, e.Setup)
	case events.ToolCall:
		if sub := u.Call.Subagent; sub != nil {
			l.notice(sub, "▸", faint, phrase.Join(": ", "started", l.UnlessNamesOnly(sub.Description)))
		}
	case events.Denial:
		// Nothing else tells of it until the turn ends.
		if u.Call.Hidden {
			l.monitor.denials[u.Call.ID] = true
			l.printStep(l.callStep(r, u.Call))
		}
	case events.Prompt:
		// Whoever starts a headless run knows its prompt; a saved session is a dialogue.
		if a == r.Main && (l.Density == Verbose || l.Density == Normal && r.Dialect.Attended) {
			l.notice(a, ">", plain, l.UnlessNamesOnly(e.Block.Text))
		}
	case events.PlanUpdate:
		if progress := phrase.PlanProgress(r.Plan); progress != l.plan {
			l.plan = progress
			l.notice(a, "≡", faint, cmp.Or(l.UnlessNamesOnly(progress), phrase.PlanCount(r.Plan)))
		}
	case events.Retry:
		l.notice(a, "↻", yellow, phrase.Retry(*e.Attempt, phrase.DurationIf(e.Attempt.Delay, e.Attempt.Delay > 0)))
	case events.Failure:
		l.notice(a, "!", red, cmp.Or(l.UnlessNamesOnly(e.Fault.Cause), "a request failed"))
	case events.Fallback:
		l.notice(a, "!", yellow, phrase.Fallback(e.Notice))
	case events.RateLimit:
		if e.Notice.Trouble {
			l.notice(a, "!", yellow, rateLimitText(e.Notice))
		}
	case events.Compaction:
		l.printCompaction(a, e.Notice)
	case events.Hook, events.PluginInstall:
		what := "plugin"
		if e.Kind == events.Hook {
			what = "hook"
		}
		if e.Notice.Trouble {
			failure := phrase.Join(" ", what, e.Notice.Name, "failed")
			l.notice(a, "!", yellow, phrase.Join(": ", failure, l.UnlessNamesOnly(e.Notice.Text)))
		} else if l.Density == Verbose && !e.Notice.Ongoing {
			l.notice(a, "·", faint, phrase.Join(" ", what, e.Notice.Name, e.Notice.Status))
		}
	}
}

// printSetup prints a run's first init. Later turns only repeat it.
func (l *Log) printSetup(r *runs.Run, setup *events.Setup) {
	if l.monitor.introduced {
		return
	}
	l.monitor.introduced = true
	l.printHeading(r)
	var missing []string
	for _, err := range slices.Concat(setup.PluginErrors, setup.ServerErrors) {
		missing = append(missing, err.Name)
	}
	for _, server := range setup.Servers {
		if server.State == events.ServerFailed {
			missing = append(missing, server.Name)
		}
	}
	if len(missing) > 0 {
		l.notice(r.Main, "!", red, "did not load: "+strings.Join(missing, ", "))
	}
}

// printHeading says which agent a run is of, and where it works.
func (l *Log) printHeading(r *runs.Run) {
	l.isHeaded = l.isLabelling && !l.isMuted
	if setup := r.Setup; l.Density > Quiet && setup != nil {
		about := phrase.Join(" · ", phrase.Join(" ", r.Dialect.Title, setup.Version), setup.Model, setup.Dir)
		l.println(l.paint(faint, l.Line("● "+about, l.columns())))
	}
}

func (l *Log) printCompaction(a *runs.Agent, notice *events.Notice) {
	if notice.Trouble {
		l.notice(a, "!", yellow, phrase.Compaction(notice))
	} else if notice.Tokens > 0 || !notice.Ongoing {
		l.notice(a, "·", faint, phrase.Compaction(notice))
	}
}

func rateLimitText(notice *events.Notice) string {
	text := phrase.Join(" ", strings.ReplaceAll(notice.Name, "_", "-"), "rate limit")
	if notice.Status == "rejected" {
		text += " reached"
	} else {
		text += " is near"
	}
	if !notice.Until.IsZero() {
		text += ", resets " + notice.Until.Local().Format("Jan 2 15:04 MST")
	}
	return text
}
