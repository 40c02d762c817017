package session

import (
	"context"
	"iter"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// The pauses for events that have no time: deltas never do, and from some
// agents nothing does.
const (
	deltaPause = 20 * time.Millisecond
	stepPause  = 300 * time.Millisecond
)

// replay delays events to the pace of their times, and calls flush before each delay.
func replay(
	ctx context.Context, stream iter.Seq2[*events.Event, error], speed float64, flush func(),
) iter.Seq2[*events.Event, error] {
	return func(yield func(*events.Event, error) bool) {
		var clock time.Time // of the recording
		var session string
		for e, err := range stream {
			var pause time.Duration
			if err == nil && e.Session != "" && e.Session != session {
				clock, session = time.Time{}, e.Session
			}
			switch {
			case err != nil:
			case !e.Time.IsZero():
				if clock.IsZero() {
					clock = e.Time
				}
				pause = max(e.Time.Sub(clock), 0)
			case e.Kind == events.TextDelta || e.Kind == events.ThinkingDelta:
				pause = deltaPause
			case clock.IsZero() && (e.Kind == events.Text || e.Kind == events.ToolCall || e.Kind == events.ToolResult):
				pause = stepPause
			}
			if !clock.IsZero() {
				clock = clock.Add(pause)
			}
			if pause > 0 {
				flush()
				select {
				case <-time.After(time.Duration(min(float64(pause)/speed, float64(24*time.Hour)))):
				case <-ctx.Done():
					return
				}
			}
			if !yield(e, err) {
				return
			}
		}
	}
}
