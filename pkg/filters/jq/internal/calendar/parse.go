package calendar

import (
	"strconv"
	"strings"
	"time"
)

// isSpace reports whether the C library counts a character as white space.
func isSpace(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' }

// The days that jq reports if the text tells nothing of the date.
const (
	unknownWeekday = 8
	unknownYearDay = 367
)

// Parse reads the start of text as strptime does, and returns what is left, which must
// start with white space. Like jq, it checks the offset of a zone but does not apply it.
// The local zone is for %s.
func Parse(text, format string, local func() *time.Location) (fields Fields, rest string, ok bool) {
	p := parser{text: text, local: local, Fields: Fields{Year: 1900, Weekday: unknownWeekday, YearDay: unknownYearDay}}
	if !p.match(format) || p.text != "" && !isSpace(rune(p.text[0])) {
		return Fields{}, "", false
	}
	p.complete()
	return p.Fields, p.text, true
}

type parser struct {
	text  string
	local func() *time.Location
	Fields
	// seen has the letters of the conversions so far.
	seen          [128]bool
	century, week int
	halfDay       int // 1 for PM
	twelveHours   bool
}

func (p *parser) saw(letters string) bool {
	for i := range len(letters) {
		if p.seen[letters[i]] {
			return true
		}
	}
	return false
}

func (p *parser) skipSpace() { p.text = strings.TrimLeftFunc(p.text, isSpace) }

func (p *parser) literal(text string) (found bool) {
	p.text, found = strings.CutPrefix(p.text, text)
	return found
}

func (p *parser) match(format string) bool {
	for format != "" {
		next, ok := format[:1], true
		format = format[1:]
		switch {
		case next == "%":
			var c conversion
			c, format = cutConversion(format)
			p.seen[c.letter] = true
			ok = p.convert(c.letter)
		case isSpace(rune(next[0])):
			p.skipSpace()
		default:
			ok = p.literal(next)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (p *parser) convert(letter byte) (ok bool) {
	var ignored int
	switch letter {
	case '%':
		return p.literal("%")
	case 'n', 't':
		p.skipSpace()
		return true
	case 'a', 'A':
		return p.name(&p.Weekday, 7, func(i int) string { return time.Weekday(i).String() })
	case 'b', 'B', 'h':
		return p.name(&p.Month, 12, func(i int) string { return time.Month(i + 1).String() })
	case 'p':
		return p.name(&p.halfDay, 2, func(i int) string { return [...]string{"AM", "PM"}[i] })
	case 'C':
		return p.number(&p.century, 0, 99)
	case 'Y':
		return p.number(&p.Year, 0, 9999)
	case 'y':
		ok = p.number(&p.Year, 0, 99)
		p.Year = 1969 + (p.Year+31)%100
	case 'm':
		ok = p.number(&p.Month, 1, 12)
		p.Month--
	case 'd', 'e':
		return p.number(&p.Day, 1, 31)
	case 'j':
		ok = p.number(&p.YearDay, 1, 366)
		p.YearDay--
	case 'H', 'k':
		p.twelveHours = false
		return p.number(&p.Hour, 0, 23)
	case 'I', 'l':
		ok = p.number(&p.Hour, 1, 12)
		p.Hour, p.twelveHours = p.Hour%12, true
	case 'M':
		return p.number(&p.Minute, 0, 59)
	case 'S':
		return p.number(&p.Second, 0, 61)
	case 'u':
		ok = p.number(&p.Weekday, 1, 7)
		p.Weekday %= 7
	case 'w':
		return p.number(&p.Weekday, 0, 6)
	case 'U', 'W':
		return p.number(&p.week, 0, 53)
	case 'V':
		return p.number(&ignored, 0, 53)
	case 'g':
		return p.number(&ignored, 0, 99)
	case 'G':
		return p.digits() != ""
	case 's':
		seconds, err := strconv.ParseInt(p.digits(), 10, 56)
		p.Fields, ok = FieldsOf(time.Unix(seconds, 0).In(p.local())), err == nil
	case 'Z':
		p.skipSpace()
		p.text = strings.TrimLeftFunc(p.text, func(r rune) bool { return !isSpace(r) })
		return true
	case 'z':
		return p.offset()
	default:
		return shorthands[letter] != "" && p.match(shorthands[letter])
	}
	return ok
}

// name reads one of count names, whole or by its first three letters, in any case.
func (p *parser) name(field *int, count int, name func(int) string) bool {
	for i := range count {
		whole := name(i)
		for _, spelling := range [...]string{whole, whole[:min(3, len(whole))]} {
			if n := len(spelling); len(p.text) >= n && strings.EqualFold(p.text[:n], spelling) {
				*field, p.text = i, p.text[n:]
				return true
			}
		}
	}
	return false
}

// number reads digits for as long as another one could keep the number in range.
func (p *parser) number(field *int, lowest, highest int) bool {
	p.skipSpace()
	n, length := 0, 0
	for room := highest; room > 0 && 10*n <= highest && length < len(p.text) && isDigit(p.text[length]); room /= 10 {
		n = 10*n + int(p.text[length]-'0')
		length++
	}
	*field, p.text = n, p.text[length:]
	return length > 0 && lowest <= n && n <= highest
}

func (p *parser) digits() string {
	all := p.text
	p.text = strings.TrimLeft(all, "0123456789")
	return all[:len(all)-len(p.text)]
}

// offset reads Z, +hh, +hhmm or +hh:mm.
func (p *parser) offset() bool {
	p.skipSpace()
	if p.literal("Z") {
		return true
	}
	if !p.literal("+") && !p.literal("-") || !p.twoDigits('9') {
		return false
	}
	if len(p.text) > 1 && p.text[0] == ':' && isDigit(p.text[1]) {
		p.text = p.text[1:]
	}
	return p.text == "" || !isDigit(p.text[0]) || p.twoDigits('5')
}

func (p *parser) twoDigits(highestFirst byte) bool {
	if len(p.text) < 2 || !isDigit(p.text[0]) || p.text[0] > highestFirst || !isDigit(p.text[1]) {
		return false
	}
	p.text = p.text[2:]
	return true
}

// complete works out the fields that follow from those that were read.
func (p *parser) complete() {
	if p.twelveHours {
		p.Hour += 12 * p.halfDay
	}
	if p.saw("C") {
		inside := 0
		if p.saw("y") {
			inside = inCentury(p.Year)
		}
		p.Year = 100*p.century + inside
	}
	hasWeekday, hasYearDay := p.saw("aAuw"), p.saw("j")
	if p.saw("UW") && hasWeekday && !hasYearDay {
		p.YearDay, hasYearDay = p.yearDayOfWeek(), true
	} else if !p.saw("CYymbBhde") {
		return
	}
	if hasYearDay {
		date := FieldsOf(time.Date(p.Year, time.January, p.YearDay+1, 0, 0, 0, 0, time.UTC))
		if !p.saw("mbBh") {
			p.Month = date.Month
		}
		if !p.saw("de") {
			p.Day = date.Day
		}
	}
	first := time.Date(p.Year, time.Month(p.Month+1), 1, 0, 0, 0, 0, time.UTC)
	if !hasWeekday {
		p.Weekday = (int(first.Weekday()) + p.Day + 6) % 7
	}
	if !hasYearDay {
		p.YearDay = first.YearDay() + p.Day - 2
	}
}

func (p *parser) yearDayOfWeek() int {
	weekStart := int(time.Monday)
	if p.saw("U") {
		weekStart = int(time.Sunday)
	}
	newYear := int(time.Date(p.Year, time.January, 1, 0, 0, 0, 0, time.UTC).Weekday())
	return (7+weekStart-newYear)%7 + 7*(p.week-1) + (7+p.Weekday-weekStart)%7
}
