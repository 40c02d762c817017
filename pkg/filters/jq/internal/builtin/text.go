package builtin

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func textFunctions() table {
	const (
		startsWithNeeds = "startswith() requires string inputs"
		endsWithNeeds   = "endswith() requires string inputs"
	)
	return table{
		"tostring/0":       {Apply: toString},
		"tojson/0":         {Apply: toJSON},
		"fromjson/0":       {Apply: fromJSON},
		"utf8bytelength/0": {Pure: byteLength},
		"explode/0":        ofText(explode, explodeNeeds),
		"implode/0":        {Pure: implode},
		"ascii_downcase/0": ofText(changeCase('A'), explodeNeeds),
		"ascii_upcase/0":   ofText(changeCase('a'), explodeNeeds),
		"trim/0":           trimming(strings.TrimFunc),
		"ltrim/0":          trimming(strings.TrimLeftFunc),
		"rtrim/0":          trimming(strings.TrimRightFunc),
		"startswith/1":     ofTexts(strings.HasPrefix, value.Bool, startsWithNeeds),
		"endswith/1":       ofTexts(strings.HasSuffix, value.Bool, endsWithNeeds),
		"ltrimstr/1":       ofTexts(strings.TrimPrefix, value.String, startsWithNeeds),
		"rtrimstr/1":       ofTexts(strings.TrimSuffix, value.String, endsWithNeeds),
		"split/1":          withArgument(split),
		"join/1":           {Apply: join},
		"_strindices/1":    withArgument(textIndices),
	}
}

const explodeNeeds = "explode input must be a string"

func ofText(f func(string) value.Value, complaint string) Function {
	return Function{Pure: func(v value.Value) (value.Value, error) {
		if !isString(v) {
			return fail(complaint)
		}
		return f(v.Text()), nil
	}}
}

func ofTexts[Result any](f func(text, other string) Result, wrap func(Result) value.Value, complaint string) Function {
	return withArgument(func(v, other value.Value) (value.Value, error) {
		if !isString(v) || !isString(other) {
			return fail(complaint)
		}
		return wrap(f(v.Text(), other.Text())), nil
	})
}

func toString(c Call) (value.Value, error) {
	if isString(c.Input) {
		return c.Input, nil
	}
	return toJSON(c)
}

func toJSON(c Call) (value.Value, error) {
	return c.Host.String(c.Host.encoder.Append(c.Host.Scratch(), c.Input)), nil
}

func fromJSON(c Call) (value.Value, error) {
	if !isString(c.Input) {
		return fail("%v only strings can be parsed", c.Input)
	}
	text := c.Input.Text()
	if v, ok := c.Host.Decoder.Parse(strings.TrimPrefix(text, byteOrderMark)); ok {
		return v, nil
	}
	return fail("%v (while parsing '%s')", notJSON(text), text)
}

func byteLength(v value.Value) (value.Value, error) {
	if !isString(v) {
		return fail("%v only strings have UTF-8 byte length", v)
	}
	return value.Int(len(v.Text())), nil
}

func explode(text string) value.Value {
	codePoints := value.NewArray(value.CountCharacters(text))
	for _, r := range text {
		codePoints.Add(value.Int(int(r)))
	}
	return codePoints.Value()
}

func implode(v value.Value) (value.Value, error) {
	if !isArray(v) {
		return fail("implode input must be an array")
	}
	text := make([]byte, 0, v.Len())
	for _, codePoint := range v.Items() {
		if !isNumber(codePoint) || math.IsNaN(codePoint.Float()) {
			return fail("%v can't be imploded, unicode codepoint needs to be numeric", codePoint)
		}
		text = utf8.AppendRune(text, rune(boundedInt(codePoint.Float(), math.MaxInt32)))
	}
	return value.Bytes(text), nil
}

// changeCase changes the 26 letters from the given one on.
func changeCase(first byte) func(string) value.Value {
	return func(text string) value.Value {
		var changed []byte
		for i := range len(text) {
			if text[i]-first < 26 {
				if changed == nil {
					changed = []byte(text)
				}
				changed[i] ^= 'a' - 'A'
			}
		}
		if changed == nil {
			return value.String(text)
		}
		return value.Bytes(changed)
	}
}

func trimming(trim func(string, func(rune) bool) string) Function {
	return ofText(func(text string) value.Value {
		return value.String(trim(text, unicode.IsSpace))
	}, "trim input must be a string")
}

func split(v, separator value.Value) (value.Value, error) {
	if !isString(v) || !isString(separator) {
		return fail("split input and separator must be strings")
	}
	return value.Split(v.Text(), separator.Text()), nil
}

// join fails where jq does, which adds the pieces up.
func join(c Call) (value.Value, error) {
	if !c.Input.IsContainer() {
		return value.Null, value.CannotIterate(c.Input)
	}
	text, separator := c.Host.Scratch(), c.Args[0]
	for i, item := range c.Input.Items() {
		switch {
		case i == 0 || separator.IsNull():
		case isString(separator):
			text = append(text, separator.Text()...)
		default:
			return value.Add(c.Host.String(text), separator)
		}
		if item.IsContainer() {
			return value.Add(c.Host.String(text), item)
		}
		if !item.IsNull() {
			text = item.AppendText(text)
		}
	}
	return c.Host.String(text), nil
}

// textIndices counts in characters, and finds matches that overlap.
func textIndices(v, part value.Value) (value.Value, error) {
	switch {
	case !isString(v):
		return fail("%v cannot be searched, as it is not a string", v)
	case !isString(part):
		return fail("%v is not a string", part)
	}
	found, rest, passed := value.NewArray(0), v.Text(), 0
	for part.Text() != "" {
		i := strings.Index(rest, part.Text())
		if i < 0 {
			break
		}
		passed += value.CountCharacters(rest[:i+1])
		found.Add(value.Int(passed - 1))
		rest = rest[i+1:]
	}
	return found.Value(), nil
}
