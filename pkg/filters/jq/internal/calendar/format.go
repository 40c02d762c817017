package calendar

import (
	"strconv"
	"strings"
	"time"
)

// A conversion is what follows a percent sign.
type conversion struct {
	pad             byte // '0', '_' or '-', or 0 for the letter's own
	upper, swapCase bool
	width           int
	letter          byte // 0 if the format ends first
}

// cutConversion takes a conversion off the front of a format.
func cutConversion(format string) (c conversion, rest string) {
	const maxWidth = 1 << 10
	for ; format != "" && strings.IndexByte("_-0^#", format[0]) >= 0; format = format[1:] {
		switch format[0] {
		case '^':
			c.upper = true
		case '#':
			c.swapCase = true
		default:
			c.pad = format[0]
		}
	}
	for ; format != "" && isDigit(format[0]); format = format[1:] {
		c.width = min(10*c.width+int(format[0]-'0'), maxWidth)
	}
	if format != "" && (format[0] == 'E' || format[0] == 'O') {
		format = format[1:]
	}
	if format == "" || format[0] >= 0x80 {
		return c, format
	}
	c.letter = format[0]
	return c, format[1:]
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// Format appends a time as strftime writes it.
func Format(dst []byte, t time.Time, format string) []byte {
	fields := FieldsOf(t)
	for {
		percent := strings.IndexByte(format, '%')
		if percent < 0 {
			return append(dst, format...)
		}
		dst = append(dst, format[:percent]...)
		c, rest := cutConversion(format[percent+1:])
		if n, digits, pad := number(t, &fields, c.letter); digits > 0 {
			dst = c.appendNumber(dst, n, digits, pad)
		} else if c.letter == 'z' {
			dst = t.AppendFormat(dst, "-0700")
		} else if text, ok := word(t, c.letter); ok {
			dst = c.appendText(dst, text)
		} else {
			dst = c.appendText(dst, format[percent:len(format)-len(rest)])
		}
		format = rest
	}
}

// number returns the value of a numeric conversion, with how it is padded. For
// any other, digits is 0.
func number(t time.Time, f *Fields, letter byte) (n int64, digits int, pad byte) {
	digits, pad = 2, '0'
	if letter == 'e' || letter == 'k' || letter == 'l' {
		pad = '_'
	}
	var field int
	switch letter {
	case 's':
		return t.Unix(), 1, '_'
	case 'Y':
		field, digits = f.Year, 1
	case 'C':
		field, digits = (f.Year-inCentury(f.Year))/100, 1
	case 'y':
		field = inCentury(f.Year)
	case 'G':
		field, _ = t.ISOWeek()
		digits = 1
	case 'g':
		year, _ := t.ISOWeek()
		field = inCentury(year)
	case 'm':
		field = f.Month + 1
	case 'd', 'e':
		field = f.Day
	case 'j':
		field, digits = f.YearDay+1, 3
	case 'H', 'k':
		field = f.Hour
	case 'I', 'l':
		field = (f.Hour+11)%12 + 1
	case 'M':
		field = f.Minute
	case 'S':
		field = f.Second
	case 'u':
		field, digits = (f.Weekday+6)%7+1, 1
	case 'w':
		field, digits = f.Weekday, 1
	case 'U':
		field = (f.YearDay + 7 - f.Weekday) / 7
	case 'W':
		field = (f.YearDay + 7 - (f.Weekday+6)%7) / 7
	case 'V':
		_, field = t.ISOWeek()
	default:
		digits = 0
	}
	return int64(field), digits, pad
}

func inCentury(year int) int { return (year%100 + 100) % 100 }

func word(t time.Time, letter byte) (string, bool) {
	switch letter {
	case 'a':
		return t.Weekday().String()[:3], true
	case 'A':
		return t.Weekday().String(), true
	case 'b', 'h':
		return t.Month().String()[:3], true
	case 'B':
		return t.Month().String(), true
	case 'p':
		return t.Format("PM"), true
	case 'P':
		return t.Format("pm"), true
	case 'Z':
		name, _ := t.Zone()
		return name, true
	case 'n':
		return "\n", true
	case 't':
		return "\t", true
	case '%':
		return "%", true
	}
	if shorthands[letter] == "" {
		return "", false
	}
	return string(Format(nil, t, shorthands[letter])), true
}

func (c conversion) appendNumber(dst []byte, n int64, digits int, pad byte) []byte {
	if c.pad == 0 {
		c.pad = pad
	}
	if c.pad != '-' {
		c.width = max(c.width, digits)
	}
	if n < 0 && c.pad == '0' {
		dst, n = append(dst, '-'), -n
		c.width--
	}
	var room [20]byte
	text := strconv.AppendInt(room[:0], n, 10)
	return append(c.appendPadding(dst, len(text)), text...)
}

func (c conversion) appendText(dst []byte, text string) []byte {
	switch {
	case c.swapCase && (c.letter == 'p' || c.letter == 'Z'):
		text = strings.ToLower(text)
	case c.upper && c.letter != 'P', c.swapCase && strings.IndexByte("aAbBh", c.letter) >= 0:
		text = strings.ToUpper(text)
	}
	return append(c.appendPadding(dst, len(text)), text...)
}

func (c conversion) appendPadding(dst []byte, length int) []byte {
	fill := byte(' ')
	if c.pad == '0' {
		fill = '0'
	}
	for ; length < c.width; length++ {
		dst = append(dst, fill)
	}
	return dst
}
