package builtin

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/regex"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func regexFunctions() table {
	return table{
		"test/1":        withPair(test),
		"test/2":        {Apply: test},
		"_match/1":      withPair(searching(matchObjects)),
		"_match_impl/3": {Apply: matchOrTest},
		"_captures/1":   withPair(searching(captureObjects)),
		"_captures/2":   {Apply: searching(captureObjects)},
		"_scan/2":       {Apply: searching(scan)},
		"_split/2":      {Apply: searching(gaps)},
		"_substitute/3": {Generate: substitute, TakesFilter: true, FollowsFilter: true},
	}
}

// withPair lets one argument be a pattern, or an array of a pattern and its flags.
func withPair(f func(Call) (value.Value, error)) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		switch given := c.Args[0]; {
		case isArray(given) && given.Len() > 0:
			c.Args = given.Items()
		case !isString(given):
			return fail("%v not a string or array", given.Kind())
		}
		return f(c)
	}}
}

type patternKey struct{ source, flags string }

// maxPatterns bounds the cache of a filter that takes patterns from its input.
const maxPatterns = 256

// pattern checks the input, and compiles the first argument with any flags in the second.
func (c Call) pattern() (*regex.Pattern, error) {
	const notString = "%v is not a string"
	switch {
	case !isString(c.Input):
		return nil, value.Errorf("%v cannot be matched, as it is not a string", c.Input)
	case !isString(c.Args[0]):
		return nil, value.Errorf(notString, c.Args[0])
	}
	key := patternKey{source: c.Args[0].Text()}
	if len(c.Args) > 1 && !c.Args[1].IsNull() {
		if !isString(c.Args[1]) {
			return nil, value.Errorf(notString, c.Args[1])
		}
		key.flags = c.Args[1].Text()
	}
	if p := c.Host.patterns[key]; p != nil {
		return p, nil
	}
	// The strings may be borrowed from a record.
	key = patternKey{strings.Clone(key.source), strings.Clone(key.flags)}
	p, err := regex.Compile(key.source, key.flags)
	if err != nil {
		return nil, value.Errorf("%v", err)
	}
	if c.Host.patterns == nil || len(c.Host.patterns) == maxPatterns {
		c.Host.patterns = map[patternKey]*regex.Pattern{}
	}
	c.Host.patterns[key] = p
	return p, nil
}

func test(c Call) (value.Value, error) {
	p, err := c.pattern()
	if err != nil {
		return value.Null, err
	}
	found, err := p.Test(c.Input.Text())
	if err != nil {
		return fail("%v", err)
	}
	return value.Bool(found), nil
}

// A search is a text with what a pattern has found in it.
type search struct {
	text    string
	names   []string // of the groups from 1 on
	matches []regex.Match
}

func (c Call) search() (search, error) {
	p, err := c.pattern()
	if err != nil {
		return search{}, err
	}
	matches, err := p.Find(c.Input.Text())
	if err != nil {
		return search{}, value.Errorf("%v", err)
	}
	return search{c.Input.Text(), p.Names, matches}, nil
}

// searching makes a function that returns an array of what it makes of the matches.
func searching(collect func(search, value.Builder)) func(Call) (value.Value, error) {
	return func(c Call) (value.Value, error) {
		s, err := c.search()
		if err != nil {
			return value.Null, err
		}
		results := value.NewArray(len(s.matches))
		collect(s, results)
		return results.Value(), nil
	}
}

func matchOrTest(c Call) (value.Value, error) {
	if c.Args[2] == value.True {
		return test(c)
	}
	return searching(matchObjects)(c)
}

// textOf returns null for a group that took no part in the match.
func (s search) textOf(span regex.Span) value.Value {
	if span.Offset < 0 {
		return value.Null
	}
	return value.String(s.text[span.Start:span.End])
}

// The order of the keys is jq's, which differs for a group without text.
var (
	matchLayout      = value.NewLayout("offset", "length", "string", "captures")
	groupLayout      = value.NewLayout("offset", "length", "string", "name")
	emptyGroupLayout = value.NewLayout("offset", "string", "length", "name")
)

func matchObjects(s search, results value.Builder) {
	for _, m := range s.matches {
		groups := value.NewArray(len(m.Groups))
		for i, group := range m.Groups {
			offset, name := value.Int(group.Offset), value.Null
			if s.names[i] != "" {
				name = value.String(s.names[i])
			}
			if group.Length == 0 {
				groups.Add(emptyGroupLayout.Object(offset, s.textOf(group), value.Int(0), name))
			} else {
				groups.Add(groupLayout.Object(offset, value.Int(group.Length), s.textOf(group), name))
			}
		}
		results.Add(matchLayout.Object(value.Int(m.Offset), value.Int(m.Length), s.textOf(m.Span), groups.Value()))
	}
}

func captureObjects(s search, results value.Builder) {
	for _, m := range s.matches {
		results.Add(s.namedGroups(m))
	}
}

func (s search) namedGroups(m regex.Match) value.Value {
	if len(m.Groups) == 0 {
		return value.EmptyObject
	}
	object := value.NewDraft(len(m.Groups))
	for i, group := range m.Groups {
		if s.names[i] != "" {
			object.Set(s.names[i], s.textOf(group))
		}
	}
	return object.Value()
}

func scan(s search, results value.Builder) {
	for _, m := range s.matches {
		if len(m.Groups) == 0 {
			results.Add(s.textOf(m.Span))
			continue
		}
		groups := value.NewArray(len(m.Groups))
		for _, group := range m.Groups {
			groups.Add(s.textOf(group))
		}
		results.Add(groups.Value())
	}
}

func gaps(s search, results value.Builder) {
	for i := range len(s.matches) + 1 {
		results.Add(value.String(s.gap(i)))
	}
}

// gap returns the text before a match, or after the last.
func (s search) gap(i int) string {
	start, end := 0, len(s.text)
	if i > 0 {
		start = s.matches[i-1].End
	}
	if i < len(s.matches) {
		end = max(start, s.matches[i].Start)
	}
	return s.text[start:end]
}

// substitute makes its n-th output of the n-th replacement for each match. With
// no replacement at all, the input is the output.
func substitute(c Call, yield func(value.Value) error) error {
	s, err := c.search()
	if err != nil {
		return err
	}
	var outputs [][]byte
	var gap string
	var n int
	add := func(replacement value.Value) error {
		if !isString(replacement) && !replacement.IsNull() {
			_, err := value.Add(value.String(gap), replacement)
			return err
		}
		if n == len(outputs) {
			outputs = append(outputs, slices.Grow([]byte(nil), len(s.text)))
		}
		outputs[n] = append(outputs[n], gap...)
		if isString(replacement) {
			outputs[n] = replacement.AppendText(outputs[n])
		}
		n++
		return nil
	}
	for i, m := range s.matches {
		gap, n = s.gap(i), 0
		if err := c.Filter.Each(s.namedGroups(m), add); err != nil {
			return err
		}
	}
	if outputs == nil {
		return yield(c.Input)
	}
	for _, output := range outputs {
		if err := yield(value.Bytes(append(output, s.gap(len(s.matches))...))); err != nil {
			return err
		}
	}
	return nil
}
