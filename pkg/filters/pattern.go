package filters

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Pattern picks out tool calls.
type Pattern struct {
	text     string
	name     *regexp.Regexp
	kind     events.ToolKind
	argument *regexp.Regexp // nil for any
	anywhere *regexp.Regexp // argument, at any place in a text
}

// ParsePattern parses "Tool" or "Tool(argument)", where * stands for any text.
// A well-known tool's name covers the same kind of tool in every agent, and
// "mcp__server" all of a server's tools. The argument is matched against the
// call's subject, and against each command of a compound one.
func ParsePattern(text string) (Pattern, error) {
	name, argument, hasArgument := strings.Cut(strings.TrimSpace(text), "(")
	argument, closed := strings.CutSuffix(argument, ")")
	if name == "" || hasArgument && (!closed || argument == "") || strings.ContainsAny(name, " ,)") || !utf8.ValidString(text) {
		return Pattern{}, fmt.Errorf("%q is not a tool pattern such as Bash or Bash(git push*)", text)
	}
	p := Pattern{text: text, kind: events.KindOf(name)}
	if p.kind == events.OtherTool {
		p.kind = events.KindOf(strings.ToUpper(name[:1]) + name[1:])
	}
	// Gemini joins the parts of an MCP tool's name with one underscore.
	expression := wildcards(name)
	if p.kind == events.MCPTool {
		expression = strings.ReplaceAll(expression, "__", "__?")
		if strings.Count(name, "__") == 1 {
			expression += "(_.*)?"
		}
	}
	p.name = regexp.MustCompile("(?i)^" + expression + "$")
	if hasArgument {
		expression = wildcards(argument)
		// As in Claude Code's own rules, "push *" and "push:*" cover a bare "push".
		if strings.HasSuffix(argument, " *") || strings.HasSuffix(argument, ":*") {
			expression = wildcards(argument[:len(argument)-2]) + "([ :].*)?"
		}
		p.argument, p.anywhere = regexp.MustCompile("(?s)^"+expression+"$"), regexp.MustCompile("(?s)"+expression)
	}
	return p, nil
}

// ParsePatterns parses each of texts.
func ParsePatterns(texts []string) (patterns []Pattern, err error) {
	for _, text := range texts {
		pattern, err := ParsePattern(text)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func wildcards(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") }

func (p Pattern) String() string { return p.text }

// Matches reports whether the call, or any command in it, matches.
func (p Pattern) Matches(c *runs.Call) bool {
	if isTool := p.matchesTool(c); !isTool || p.argument == nil {
		return isTool
	}
	parts, _ := subjectParts(c)
	return slices.ContainsFunc(parts, p.matchesPart) || p.argument.MatchString(c.Subject) && len(parts) <= 1
}

// mayMatch is Matches with any doubt resolved towards yes.
func (p Pattern) mayMatch(c *runs.Call) bool {
	if isTool := p.matchesTool(c); !isTool || p.argument == nil {
		return isTool
	}
	parts, parsed := subjectParts(c)
	return slices.ContainsFunc(parts, p.matchesPart) || p.argument.MatchString(c.Subject) ||
		!parsed && p.anywhere.MatchString(c.Subject) || c.Hidden && c.Subject == ""
}

// covers reports whether all that the call does matches.
func (p Pattern) covers(c *runs.Call) bool {
	if isTool := p.matchesTool(c); !isTool || p.argument == nil {
		return isTool
	}
	parts, parsed := subjectParts(c)
	return parsed && len(parts) > 0 && !slices.ContainsFunc(parts, func(part spellings) bool { return !p.matchesPart(part) })
}

func (p Pattern) matchesTool(c *runs.Call) bool {
	wellKnown := p.kind != events.OtherTool && p.kind != events.MCPTool
	return wellKnown && (p.kind == c.Kind || p.kind == events.WriteTool && c.Creates) || p.name.MatchString(c.Tool)
}

func (p Pattern) matchesPart(part spellings) bool {
	return slices.ContainsFunc(part, p.argument.MatchString)
}

// spellings are the ways to write one command or path.
type spellings []string

// subjectParts splits a subject into its commands or paths.
func subjectParts(c *runs.Call) (parts []spellings, parsed bool) {
	switch {
	case c.Kind == events.ShellTool:
		return shellCommands(c.Subject, 0)
	case c.Kind.TakesPath():
		relative := strings.Split(c.Target, "\n")
		for i, absolute := range strings.Split(c.Subject, "\n") {
			parts = append(parts, spellings{absolute, relative[i], path.Clean(relative[i]), "./" + path.Clean(relative[i])})
		}
		return parts, true
	default:
		return []spellings{{c.Subject}}, true
	}
}
