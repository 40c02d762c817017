// Package calendar reads and writes dates as the GNU C library does in the C locale.
package calendar

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// GMT is UTC under the name that the C library gives it.
var GMT = time.FixedZone("GMT", 0)

// Fields are a date and time, broken down. They need not be valid.
type Fields struct {
	Year                 int
	Month                int // from 0
	Day                  int // from 1
	Hour, Minute, Second int
	Weekday              int // from 0 for Sunday
	YearDay              int // from 0
}

// FieldsOf breaks a time down.
func FieldsOf(t time.Time) Fields {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	return Fields{year, int(month) - 1, day, hour, minute, second, int(t.Weekday()), t.YearDay() - 1}
}

// shorthands are the conversions that stand for several others.
var shorthands = [256]string{
	'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
	'r': "%I:%M:%S %p", 'R': "%H:%M", 'T': "%H:%M:%S", 'X': "%H:%M:%S",
}

// Zone returns the zone for a value of TZ: a name such as Asia/Tokyo, or a rule
// such as JST-9 or CET-1CEST,M3.5.0,M10.5.0/3. Anything else means UTC.
func Zone(tz string) *time.Location {
	tz = strings.TrimPrefix(tz, ":")
	if zone, err := time.LoadLocation(tz); err == nil {
		return zone
	}
	if zone, err := time.LoadLocationFromTZData(tz, zoneFile(tz)); err == nil {
		return zone
	}
	return time.UTC
}

// zoneFile returns the file at a path, or else a file in the format of RFC 8536
// that has nothing but the rule.
func zoneFile(tz string) []byte {
	if filepath.IsAbs(tz) {
		file, _ := os.ReadFile(tz) // What cannot be read is no zone.
		return file
	}
	const (
		magic  = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
		none   = "\x00\x00\x00\x00"
		one    = "\x00\x00\x00\x01"
		four   = "\x00\x00\x00\x04"
		utc    = none + "\x00\x00" + "UTC\x00"
		counts = none + none + none + one + one + four
		// Go applies the rule only after a transition, so there is one at the dawn of time.
		dawn = "\x80\x00\x00\x00"
	)
	return []byte(magic + counts + dawn + "\x00" + utc + magic + counts + dawn + none + "\x00" + utc + "\n" + tz + "\n")
}
