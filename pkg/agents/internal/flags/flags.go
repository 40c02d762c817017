// Package flags reads and changes an agent's command line.
package flags

import (
	"slices"
	"strings"
)

// A Grammar says which words of a command line are the values of its flags. Its
// lists are separated by spaces. A flag that is in none takes the next word,
// unless that is a flag too.
type Grammar struct {
	// Verbs are the spellings of the subcommand that runs headless, if there is one.
	Verbs string
	// Bare flags take no value, and Lists take every word up to the next flag.
	Bare, Lists string
}

// A Line is a command line, without the program's name.
type Line struct {
	items []item
	// insertAt is where flags are added: after the verb, or else first. At the end,
	// they could follow a "--" or belong to a further subcommand.
	insertAt int
}

// An item is a flag with its values, or else a verb or an operand.
type item struct {
	// words are as they were given.
	words  []string
	flag   string
	values []string
	isVerb bool
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// Parse takes arguments apart. It does not change them.
func (g Grammar) Parse(args []string) *Line {
	l := new(Line)
	for len(args) > 0 {
		next := item{words: args[:1]}
		switch {
		case args[0] == "--":
			next.words = args
		case isFlag(args[0]):
			next = g.readFlag(args, l.HasVerb())
		case !l.HasVerb() && listed(g.Verbs, args[0]):
			next.isVerb = true
			l.insertAt = len(l.items) + 1
		}
		l.items = append(l.items, next)
		args = args[len(next.words):]
	}
	return l
}

func (g Grammar) readFlag(args []string, isPastVerb bool) item {
	name, value, hasValue := strings.Cut(args[0], "=")
	if isShort := args[0][1] != '-'; isShort && len(name) > 2 {
		return item{words: args[:1], flag: name[:2], values: []string{args[0][2:]}}
	}
	if hasValue {
		return item{words: args[:1], flag: name, values: []string{value}}
	}
	end := 1
	for end < len(args) && !listed(g.Bare, name) && (end == 1 || listed(g.Lists, name)) {
		if isFlag(args[end]) || !isPastVerb && listed(g.Verbs, args[end]) {
			break
		}
		end++
	}
	return item{words: args[:end], flag: name, values: args[1:end]}
}

// Args returns the line's words.
func (l *Line) Args() []string {
	args := []string{}
	for _, it := range l.items {
		args = append(args, it.words...)
	}
	return args
}

// HasVerb reports whether the line has one of the grammar's verbs.
func (l *Line) HasVerb() bool {
	return slices.ContainsFunc(l.items, func(it item) bool { return it.isVerb })
}

// Has reports whether the line has any of the flags.
func (l *Line) Has(flags ...string) bool {
	return slices.ContainsFunc(l.items, func(it item) bool { return slices.Contains(flags, it.flag) })
}

// Values returns all the values that the flags are given.
func (l *Line) Values(flags ...string) (values []string) {
	for _, it := range l.items {
		if slices.Contains(flags, it.flag) {
			values = append(values, it.values...)
		}
	}
	return values
}

// Value returns the last value that any of the flags is given, or "".
func (l *Line) Value(flags ...string) string {
	if values := l.Values(flags...); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operands returns the words that belong to no flag and are no verb.
func (l *Line) Operands() (operands []string) {
	for _, it := range l.items {
		if it.isOperand() {
			operands = append(operands, it.words...)
		}
	}
	return operands
}

func (it item) isOperand() bool { return it.flag == "" && !it.isVerb }

// Add adds a flag with its values, unless the line has it.
func (l *Line) Add(flag string, values ...string) *Line {
	if !l.Has(flag) {
		added := item{words: append([]string{flag}, values...), flag: flag, values: values}
		l.items = slices.Insert(l.items, l.insertAt, added)
		l.insertAt++
	}
	return l
}

// Remove removes the flags, with their values.
func (l *Line) Remove(flags ...string) *Line {
	return l.remove(func(it item) bool { return slices.Contains(flags, it.flag) })
}

// RemoveOperands removes the operands, such as a prompt.
func (l *Line) RemoveOperands() *Line { return l.remove(item.isOperand) }

func (l *Line) remove(matches func(item) bool) *Line {
	before := slices.DeleteFunc(slices.Clone(l.items[:l.insertAt]), matches)
	after := slices.DeleteFunc(l.items[l.insertAt:], matches)
	l.insertAt = len(before)
	l.items = slices.Concat(before, after)
	return l
}
