package builtin

import (
	"errors"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// The order of the keys is jq's, which differs for a group without text.
var (
	matchLayout      = value.NewLayout("offset", "length", "string", "captures")
	groupLayout      = value.NewLayout("offset", "length", "string", "name")
	emptyGroupLayout = value.NewLayout("offset", "string", "length", "name")
)

var errBacktracking = errors.New("the regular expression backtracks too much")

// eachMatch calls found for the matches that the flags ask for, with the
// subject's characters, and returns those unless there is no match.
func eachMatch(v any, args []any, found func(*pattern, []rune, regexp2.MatchView)) ([]rune, error) {
	subject, p, err := search(v, args)
	if err != nil {
		return nil, err
	}
	// Most subjects do not match, which shows without decoding them.
	matches, err := p.MatchString(subject)
	h := hostOf(args)
	text := h.runes[:0]
	if matches {
		for _, r := range subject {
			text = append(text, r)
		}
		err = p.FindRunesMatches(text, 0, func(m regexp2.MatchView) bool {
			if _, length, _ := m.GroupRange(0); length == 0 && p.skipEmpty {
				return true
			}
			found(p, text, m)
			return p.global
		})
	}
	if cap(text) <= maxText {
		h.runes = text
	}
	if err != nil {
		return nil, errBacktracking
	}
	return text, nil
}

func test(v any, args []any) any {
	subject, p, err := search(v, args)
	if err != nil {
		return err
	}
	if p.skipEmpty {
		matches := match(v, args)
		if found, ok := matches.([]any); ok {
			return len(found) > 0
		}
		return matches
	}
	matches, err := p.MatchString(subject)
	if err != nil {
		return errBacktracking
	}
	return matches
}

func match(v any, args []any) any {
	matches := []any{}
	_, err := eachMatch(v, args, func(p *pattern, text []rune, m regexp2.MatchView) {
		groups := make([]any, len(p.names))
		for i, name := range p.names {
			switch start, length, ok := m.GroupRange(i + 1); {
			case !ok:
				groups[i] = emptyGroupLayout.Object(-1, nil, 0, name)
			case length == 0:
				groups[i] = emptyGroupLayout.Object(start, "", 0, name)
			default:
				groups[i] = groupLayout.Object(start, length, string(text[start:start+length]), name)
			}
		}
		start, length, _ := m.GroupRange(0)
		matches = append(matches, matchLayout.Object(start, length, string(text[start:start+length]), groups))
	})
	if err != nil {
		return err
	}
	return matches
}

// cut returns the stretches around the matches, and each match's named groups.
func cut(v any, args []any) any {
	gaps, captures, from := []any{}, []any{}, 0
	text, err := eachMatch(v, args, func(p *pattern, text []rune, m regexp2.MatchView) {
		start, length, _ := m.GroupRange(0)
		gaps, from = append(gaps, string(text[from:start])), start+length
		captures = append(captures, p.namedGroups(text, m))
	})
	switch {
	case err != nil:
		return err
	case len(gaps) == 0:
		return []any{[]any{v}, captures}
	}
	return []any{append(gaps, string(text[from:])), captures}
}

var noGroups = value.NewLayout().Object()

func (p *pattern) namedGroups(text []rune, m regexp2.MatchView) value.Object {
	if len(p.names) == 0 {
		return noGroups
	}
	var b value.Builder
	for i, name := range p.names {
		if name == nil {
			continue
		}
		if start, length, ok := m.GroupRange(i + 1); ok {
			b.Set(name.(string), string(text[start:start+length]))
		} else {
			b.Set(name.(string), nil)
		}
	}
	return b.Object()
}

// weave takes the gaps of a cut and the replacements for each match. Its n-th
// result uses the n-th replacements; with none at all, the input is the result.
func weave(v any, args []any) any {
	gaps, replacements := args[0].([]any), args[1].([]any)
	var results []*strings.Builder
	for i, choices := range replacements {
		for n, choice := range choices.([]any) {
			text, ok := choice.(string)
			if !ok && choice != nil {
				return typeError{"a replacement must be a string, not %s", choice}
			}
			if n == len(results) {
				results = append(results, new(strings.Builder))
			}
			results[n].WriteString(gaps[i].(string))
			results[n].WriteString(text)
		}
	}
	if len(results) == 0 {
		return []any{v}
	}
	woven := make([]any, len(results))
	for n, result := range results {
		result.WriteString(gaps[len(gaps)-1].(string))
		woven[n] = result.String()
	}
	return woven
}
