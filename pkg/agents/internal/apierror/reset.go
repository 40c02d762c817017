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
	for _, lead := range regexp.MustCompile(invitation).FindAllStringIndex(message, -1) {
		rest := message[lead[1]:]
		if reset := (events.ResetTime{At: moment(rest), After: delay(rest)}); reset != (events.ResetTime{}) {
			return reset
		}
	}
	return events.ResetTime{}
}

// delay reads "20s", "1h2m3.5s" or "2 days 3 hours and 5 minutes" at the start of text.
func delay(text string) (total time.Duration) {
	const longest = 366 * 24 * time.Hour
	part := regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) ?([a-z]+)(?:,? (?:and )?)?`)
	text = strings.ToLower(text)
	for {
		match := part.FindStringSubmatch(text)
		if match == nil || unit(match[2]) == 0 {
			return total
		}
		amount, _ := strconv.ParseFloat(match[1], 64)
		total = time.Duration(min(float64(total)+amount*float64(unit(match[2])), float64(longest)))
		text = text[len(match[0]):]
	}
}

// unit returns the time that a word stands for, or 0.
func unit(word string) time.Duration {
	switch word {
	case "d", "day", "days":
		return 24 * time.Hour
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "ms", "msec", "millisecond", "milliseconds":
		return time.Millisecond
	default:
		return 0
	}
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
	t, _ := time.ParseInLocation(layout, value, location) // A time that does not parse is zero, for unknown.
	return t
}
