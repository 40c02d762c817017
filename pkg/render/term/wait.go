package term

import (
	"fmt"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

const retried = "↻ the agent was started again, so that failure no longer counts"

// isRetry reports whether an update is the start of an attempt that takes another's place.
func isRetry(u *runs.Update) bool {
	return u.Kind == runs.Observed && u.Event.Kind == events.ProcessStart && u.Event.Process.Retries != ""
}

// A Wait is the pause before an agent is started again.
type Wait struct {
	// Attempt is the number of the next one, and Attempts that of the last.
	Attempt, Attempts int
	Until             time.Time
	// Resumes is true if the session goes on, and false if it starts afresh.
	Resumes bool
}

// Notice says what is waited for, as of now.
func (w Wait) Notice(now time.Time) string {
	action := "starts afresh"
	if w.Resumes {
		action = "resumes the session"
	}
	left := max(w.Until.Sub(now), 0)
	if left == 0 {
		return fmt.Sprintf("attempt %d of %d %s", w.Attempt, w.Attempts, action)
	}
	layout := "15:04:05"
	if left >= 12*time.Hour {
		layout = "Mon 15:04"
	}
	return fmt.Sprintf("attempt %d of %d %s in %s, at %s",
		w.Attempt, w.Attempts, action, phrase.Clock(left+time.Second-1), w.Until.Local().Format(layout))
}

// noteRetry explains, in a log that is read later, what a wait has explained live.
func (l *Log) noteRetry(u *runs.Update) {
	if isRetry(u) && l.monitor.wait == nil {
		l.printDueReceipt()
		l.println(l.paint(yellow, retried))
	}
}

// Wait sums up the attempt that has failed, and says when the next one comes. The
// status counts down to that.
func (l *Log) Wait(w Wait, now time.Time) {
	l.printDueReceipt()
	l.monitor = monitor{wait: &w}
	l.println(l.paint(yellow, "↻ "+w.Notice(now)))
}
