package phrase

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/filters/explain"
)

// A TimePart is one thing that a run's time went on.
type TimePart struct {
	Name string
	Time time.Duration
}

// TimeParts returns the known parts of a run's time that are not 0, the largest first.
func TimeParts(t explain.Time) []TimePart {
	parts := slices.DeleteFunc([]TimePart{
		{"the model", t.Model}, {"tools", t.Tools}, {"subagents", t.Subagents},
		{"retries", t.Retries}, {"the user", t.User},
	}, func(p TimePart) bool { return p.Time < time.Millisecond })
	slices.SortStableFunc(parts, func(a, b TimePart) int { return cmp.Compare(b.Time, a.Time) })
	return parts
}

func (d diagnosis) time() string {
	t := d.Time
	var retries string
	if n := d.Totals.Retries; n > 0 {
		retries = "It retried a request " + times(n)
		if t.Retries > 0 && !t.Split {
			retries += ", waiting " + Duration(t.Retries) + " in all"
		}
		retries += "."
	}
	parts := TimeParts(t)
	switch {
	case t.Total == 0:
		return Join(" ", "Its time is unknown: the input has no times.", retries)
	case !t.Split || len(parts) == 0:
		return Join(" ", "It took "+Duration(t.Total)+"; the input does not say on what.", retries)
	case len(parts) == 1:
		return Join(" ", "It took "+Duration(t.Total)+", all of it waiting for "+parts[0].Name+".", retries)
	}
	most := parts[0]
	waits := []string{fmt.Sprintf("%s (%s) for %s", Duration(most.Time), share(most.Time, t.Total), most.Name)}
	for _, part := range parts[1:] {
		waits = append(waits, Duration(part.Time)+" for "+part.Name)
	}
	return Join(" ", fmt.Sprintf("Of its %s, it waited %s.", Duration(t.Total), list(waits)), retries)
}

func (d diagnosis) slowCall() string {
	notable := max(time.Second, (d.Time.Total-d.Time.User)/5)
	var sum time.Duration
	for i, c := range d.Slowest[:min(len(d.Slowest), 3)] {
		sum += c.Duration
		switch name := callName(d.Guard, d.Slowest[0]); {
		case sum < notable || c.Duration < time.Second:
		case i == 0:
			return fmt.Sprintf("One call took %s: %s.", Duration(sum), name)
		default:
			return fmt.Sprintf("Its %d slowest calls took %s, led by %s.", i+1, Duration(sum), name)
		}
	}
	return ""
}
