package builtin

import (
	"math"
	"time"

	"github.com/streamq/streamq/pkg/filters/jq/internal/calendar"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func dateFunctions() table {
	utc := func(*Host) *time.Location { return calendar.GMT }
	local := func(h *Host) *time.Location { return h.Zone() }
	return table{
		"now/0":           {Pure: now, SeesOnlyType: true},
		"mktime/0":        {Pure: makeTime},
		"gmtime/0":        breakingDown("gmtime", utc),
		"localtime/0":     breakingDown("localtime", local),
		"strftime/1":      formatting("strftime", utc),
		"strflocaltime/1": formatting("strflocaltime", local),
		"strptime/1":      {Apply: parseTime},
	}
}

func now(value.Value) (value.Value, error) {
	return value.Number(float64(time.Now().UnixMicro()) / 1e6), nil
}

// fromSeconds drops the fraction.
func fromSeconds(seconds float64, zone *time.Location) (time.Time, error) {
	// The C library counts years in 32 bits.
	const bound = 6.7768036e16
	if !(math.Abs(seconds) < bound) {
		return time.Time{}, value.Errorf("error converting number of seconds since epoch to datetime")
	}
	return time.Unix(int64(seconds), 0).In(zone), nil
}

func breakingDown(name string, zone func(*Host) *time.Location) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		if !isNumber(c.Input) {
			return fail("%s() requires numeric inputs", name)
		}
		seconds := c.Input.Float()
		t, err := fromSeconds(seconds, zone(c.Host))
		return brokenDown(calendar.FieldsOf(t), seconds-math.Floor(seconds)).Value(), err
	}}
}

func brokenDown(f calendar.Fields, fraction float64) value.Builder {
	array := value.NewArray(8)
	for _, n := range [...]int{f.Year, f.Month, f.Day, f.Hour, f.Minute} {
		array.Add(value.Int(n))
	}
	array.Add(value.Number(float64(f.Second) + fraction))
	array.Add(value.Int(f.Weekday))
	array.Add(value.Int(f.YearDay))
	return array
}

// fromBrokenDown takes fields that are missing for zero, and lets them overflow.
func fromBrokenDown(v value.Value, zone *time.Location) (time.Time, bool) {
	if !isArray(v) {
		return time.Time{}, false
	}
	n := [8]int{0: 1900}
	for i, field := range v.Items()[:min(v.Len(), len(n))] {
		if !isNumber(field) || math.IsNaN(field.Float()) {
			return time.Time{}, false
		}
		n[i] = boundedInt(field.Float(), math.MaxInt32)
	}
	return time.Date(n[0], time.Month(n[1]+1), n[2], n[3], n[4], n[5], 0, zone), true
}

func makeTime(v value.Value) (value.Value, error) {
	t, ok := fromBrokenDown(v, time.UTC)
	switch {
	case !isArray(v):
		return fail("mktime requires array inputs")
	case !ok:
		return fail("mktime requires parsed datetime inputs")
	case t.Unix() == -1: // The C library's sign of failure.
		return fail("invalid gmtime representation")
	}
	return value.Number(float64(t.Unix())), nil
}

func formatting(name string, zone func(*Host) *time.Location) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		t, ok := fromBrokenDown(c.Input, zone(c.Host))
		var err error
		if isNumber(c.Input) {
			t, err = fromSeconds(c.Input.Float(), zone(c.Host))
			ok = true
		}
		switch {
		case err != nil:
			return value.Null, err
		case (ok || isArray(c.Input)) && !isString(c.Args[0]):
			return fail("%s/1 requires a string format", name)
		case !ok:
			return fail("%s/1 requires parsed datetime inputs", name)
		}
		return c.Host.String(calendar.Format(c.Host.Scratch(), t, c.Args[0].Text())), nil
	}}
}

func parseTime(c Call) (value.Value, error) {
	text, format := c.Input, c.Args[0]
	if !isString(text) || !isString(format) {
		return fail("strptime/1 requires string inputs and arguments")
	}
	fields, rest, ok := calendar.Parse(text.Text(), format.Text(), c.Host.Zone)
	if !ok {
		return fail(`date "%s" does not match format "%s"`, text.Text(), format.Text())
	}
	array := brokenDown(fields, 0)
	if rest != "" {
		array.Add(value.String(rest))
	}
	return array.Value(), nil
}
