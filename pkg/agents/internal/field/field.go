// Package field reads the members of records, whatever type they turn out to have.
package field

import (
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Either returns the first of two values that exists.
func Either(a, b ndjson.Value) ndjson.Value {
	if a.Exists() {
		return a
	}
	return b
}

// First returns the first of an object's members with these keys that exists.
func First(object ndjson.Value, keys ...string) (v ndjson.Value) {
	for _, key := range keys {
		v = object.Get(key)
		if v.Exists() {
			break
		}
	}
	return v
}

// HasPrefix reports whether a string starts with prefix, which must need no escapes.
func HasPrefix(v ndjson.Value, prefix string) bool {
	quoted := v.Quoted()
	return len(quoted) >= len(prefix) && string(quoted[:len(prefix)]) == prefix
}

// Message reads an error that is a string, or an object with a message.
func Message(v ndjson.Value) string { return Either(v.Get("message"), v).Text() }

// maxAmount is beyond any real count or cost, and keeps sums from overflowing.
const maxAmount = 1 << 42

// number reads one that has been quoted too, as by a tool that rewrote the log.
func number(v ndjson.Value) ndjson.Value {
	if v.Kind() == ndjson.String {
		return ndjson.Parse(v.Quoted())
	}
	return v
}

// Count reads a count of tokens, which is 0 if there is none.
func Count(v ndjson.Value) int64 { return min(max(number(v).Int(), 0), maxAmount) }

// Int is [Count] for small numbers.
func Int(v ndjson.Value) int { return int(min(Count(v), 1<<30)) }

// Cost reads an amount of dollars.
func Cost(v ndjson.Value) events.Cost {
	if usd, ok := number(v).Float(); ok && usd >= 0 && usd < maxAmount {
		return events.Cost{USD: usd, Known: true}
	}
	return events.Cost{}
}

// Charge is [Cost] for an agent that gives 0 when it has no price.
func Charge(v ndjson.Value) events.Cost {
	cost := Cost(v)
	cost.Known = cost.USD > 0
	return cost
}

// Millis reads a duration in milliseconds.
func Millis(v ndjson.Value) time.Duration {
	const aCentury = 100 * 365 * 24 * 3600e3
	ms, _ := number(v).Float()
	return time.Duration(min(max(ms, 0), aCentury) * float64(time.Millisecond))
}

// Time reads a time in the form of RFC 3339, or nearly so. It is zero if there is none.
func Time(v ndjson.Value) (t time.Time) {
	text := v.Quoted()
	if len(text) == 0 || t.UnmarshalText(text) == nil {
		return t
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, strings.Replace(v.Text(), " ", "T", 1)); err == nil {
			return t
		}
	}
	return time.Time{}
}

// UnixMillis reads a time in milliseconds since 1970. It is zero if there is none.
func UnixMillis(v ndjson.Value) time.Time {
	const year10000 = 253402300800e3
	if ms := number(v).Int(); ms > 0 && ms < year10000 {
		return time.UnixMilli(ms).UTC()
	}
	return time.Time{}
}

// TaskStatus reads the status of a subagent or a command. Any unknown word means running.
func TaskStatus(word string) events.TaskStatus {
	switch word {
	case "completed":
		return events.TaskCompleted
	case "failed", "errored":
		return events.TaskFailed
	case "stopped", "killed", "cancelled", "interrupted":
		return events.TaskStopped
	default:
		return events.TaskRunning
	}
}

// ServerState reads the status of an MCP server.
func ServerState(status string) events.ServerState {
	switch status {
	case "connected":
		return events.ServerReady
	case "pending", "connecting", "needs-auth":
		return events.ServerWaiting
	case "failed", "disconnected":
		return events.ServerFailed
	default:
		return events.ServerOff
	}
}

// LeadingNumber returns the number that text starts with, or 0.
func LeadingNumber(text string) int {
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	n, _ := strconv.Atoi(text[:digits])
	return n
}

// ContainsAny reports whether text holds any of the phrases.
func ContainsAny(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
