package events

import (
	"slices"
	"strings"
	"unicode"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Ignore notes a record that is known to tell nothing of the run.
func (s *Sink) Ignore(v ndjson.Value) {
	if s.Want.Has(WantOther) {
		s.Add(Other).Unknown = &Unknown{Type: typeOf(v)}
	}
}

// Unknown notes a record, or an object in one, of a type that the dialect does
// not know. One that looks like a call gives an event even if none was wanted.
func (s *Sink) Unknown(v ndjson.Value) {
	if unknown := Describe(v); unknown.MayBeCall || s.Want.Has(WantOther) {
		s.Add(Other).Unknown = &unknown
	}
}

// Describe says what can be told of an object that no dialect decodes.
func Describe(v ndjson.Value) Unknown {
	const levels = 3
	name := typeOf(v)
	return Unknown{Type: name, MayBeCall: namesCall(name) || holdsCall(v, levels)}
}

func typeOf(v ndjson.Value) string {
	return strings.TrimSuffix(v.Get("type").Text()+"/"+v.Get("subtype").Text(), "/")
}

// callWords are what agents name their calls with.
var callWords = []string{"action", "call", "calls", "command", "exec", "execution", "function", "shell", "tool"}

func namesCall(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(callWords, word) || strings.HasPrefix(word, "tool")
	})
}

// holdsCall looks for the keys under which agents give a tool's name or arguments.
func holdsCall(v ndjson.Value, levels int) bool {
	if levels == 0 {
		return false
	}
	for key, member := range v.Members() {
		switch string(key) {
		case "command", "cmd", "arguments", "args", "tool", "tool_name", "toolName", "tool_input", "call_id":
			return true
		}
		if holdsCall(member, levels-1) {
			return true
		}
	}
	for element := range v.Elements() {
		if holdsCall(element, levels-1) {
			return true
		}
	}
	return false
}
