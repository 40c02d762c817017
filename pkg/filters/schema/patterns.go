package schema

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	// matchTime bounds a pattern, which can backtrack for ever.
	matchTime = 2 * time.Second
	// maxDepth is how far a recursive schema follows a payload.
	maxDepth = 100
)

func compilePattern(value any) (*regexp2.Regexp, error) {
	text, ok := value.(string)
	if !ok {
		return nil, errWrongType
	}
	pattern, err := regexp2.Compile(text, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, errors.New("is not a regular expression of JavaScript")
	}
	pattern.MatchTimeout = matchTime
	return pattern, nil
}

// matches has, for each pattern, the texts of one payload that match it. The library
// knows only Go's expressions, so it gets a list of those texts in place of a pattern.
type matches map[*regexp2.Regexp]map[string]bool

func (m matches) expression(pattern *regexp2.Regexp) string {
	if len(m[pattern]) == 0 {
		return `[^\s\S]`
	}
	texts := slices.Sorted(maps.Keys(m[pattern]))
	for i, text := range texts {
		texts[i] = regexp.QuoteMeta(text)
	}
	return "^(?:" + strings.Join(texts, "|") + ")$"
}

// collect tries each pattern on the texts that it may be held against. applied has
// the subschemas that have led to n on this same value.
func (m matches) collect(n *node, value any, depth int, applied []*node) error {
	if slices.Contains(applied, n) {
		return fmt.Errorf("the schema at #%s refers to itself without end", n.pointer)
	}
	if depth > maxDepth {
		return fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	if text, ok := value.(string); ok && n.pattern != nil {
		if err := m.try(n.pattern, text); err != nil {
			return err
		}
	}
	object, _ := value.(map[string]any)
	for _, l := range n.links {
		if l.inPlace() {
			if err := m.collect(l.to, value, depth, append(applied, n)); err != nil {
				return err
			}
		}
		if l.pattern == nil {
			continue
		}
		for key := range object {
			if err := m.try(l.pattern, key); err != nil {
				return err
			}
		}
	}
	for _, p := range m.parts(n, value) {
		if err := m.collect(p.to, p.value, depth+1, nil); err != nil {
			return err
		}
	}
	return nil
}

func (m matches) try(pattern *regexp2.Regexp, text string) error {
	ok, err := pattern.MatchString(text)
	if err != nil {
		return fmt.Errorf("the pattern %s takes more than %s", pattern, matchTime)
	}
	if ok {
		if m[pattern] == nil {
			m[pattern] = map[string]bool{}
		}
		m[pattern][text] = true
	}
	return nil
}

// inPlace reports whether the subschema is for the value itself, not for its parts.
func (l link) inPlace() bool {
	switch l.keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas":
		return true
	default:
		return false
	}
}

// A part is an element, a member or a key, with a subschema that may be held against it.
type part struct {
	link
	step  string // of a jq path
	value any
}

func (m matches) parts(n *node, value any) (parts []part) {
	list, _ := value.([]any)
	for i, element := range list {
		listed := slices.ContainsFunc(n.links, func(l link) bool { return l.keyword == "prefixItems" && l.index == i })
		for _, l := range n.links {
			rest := !listed && (l.keyword == "items" || l.keyword == "unevaluatedItems")
			if rest || l.keyword == "contains" || l.keyword == "prefixItems" && l.index == i {
				parts = append(parts, part{l, fmt.Sprintf("[%d]", i), element})
			}
		}
	}
	object, _ := value.(map[string]any)
	for _, key := range sortedKeys(object) {
		names := func(l link) bool { return l.keyword == "properties" && l.name == key || m[l.pattern][key] }
		listed := slices.ContainsFunc(n.links, names)
		for _, l := range n.links {
			rest := !listed && (l.keyword == "additionalProperties" || l.keyword == "unevaluatedProperties")
			if rest || names(l) {
				parts = append(parts, part{l, keyStep(key), object[key]})
			} else if l.keyword == "propertyNames" {
				parts = append(parts, part{l, keyStep(key), key})
			}
		}
	}
	return parts
}
