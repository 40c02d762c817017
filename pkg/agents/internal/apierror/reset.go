package apierror

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// resetTime finds when a message says to try again. Few runs get here, so the
// expressions are compiled on the spot.
func resetTime(message string) events.ResetTime {
	const invitation = `(?i)\b(?:try again|retry|resets?)\s+(?:(?:at|on|in|after)\s+)?`
	lead := regexp.MustCompile(invitation).FindStringIndex(message)
	if lead == nil {
		return events.ResetTime{}
	}
	rest := message[lead[1]:]
	return events.ResetTime{At: moment(rest), After: delay(rest)}
}

// delay reads "20s", "1h2m3.5s" or "2 days 3 hours and 5 minutes" at the start of text.
func delay(text string) (total time.Duration) {
	const longest = 366 * 24 * time.Hour
	units := map[string]time.Duration{
		"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond,
	}
	part := regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) ?(ms|[dhms])[a-z]*(?:,? (?:and )?)?`)
	for match := part.FindStringSubmatch(text); match != nil; match = part.FindStringSubmatch(text) {
		amount, _ := strconv.ParseFloat(match[1], 64)
		total = time.Duration(min(float64(total)+amount*float64(units[match[2]]), float64(longest)))
		text = text[len(match[0]):]
	}
	return total
}

// moment reads "Jan 9th, 2027 8:15 AM" or "6:40pm (UTC)" at the start of text.
// Without a zone it is local, as the agent's clock was.
func moment(text string) time.Time {
	const (
		date  = `(?:([a-z]{3} \d\d?)[a-z]*,? (\d{4}),? )?`
		clock = `(\d\d?)(:\d\d)? ?([ap]m)`
		zone  = `(?: \(([\w/+-]+)\))?`
	)
	match := regexp.MustCompile(`(?i)^` + date + clock + zone).FindStringSubmatch(text)
	if match == nil {
		return time.Time{}
	}
	location := time.Local
	if match[6] != "" {
		var err error
		if location, err = time.LoadLocation(match[6]); err != nil {
			return time.Time{}
		}
	}
	layout, value := "3PM", match[3]+match[4]+strings.ToUpper(match[5])
	if match[4] != "" {
		layout = "3:04PM"
	}
	if match[1] != "" {
		layout, value = "Jan 2 2006 "+layout, match[1]+" "+match[2]+" "+value
	}
	t, _ := time.ParseInLocation(layout, value, location) // It is zero then.
	return t
}
