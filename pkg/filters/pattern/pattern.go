// Package pattern picks out tool calls, with the syntax of Claude Code's permission
// rules, for the calls of any agent.
package pattern

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/internal/typo"
)

// A Call is what a pattern looks at.
type Call struct {
	Tool string
	Kind events.ToolKind
	// Subject is the whole script, URL or query, or the paths, one to a line.
	Subject string
	// AgentType is the kind of subagent that the call asks for, if any.
	AgentType string
	// Dir is the working directory, or empty if it is not known.
	Dir string
	// Creates is true for an edit that adds a file too.
	Creates bool
	// Unseen is true if the arguments are not known.
	Unseen bool

	// Failed is true if the call ended in any way but success. ExitCode is 0 if it
	// gave none. Output is searched for a shell's word that a command was not found.
	Failed   bool
	ExitCode int
	Output   string
}

// A Pattern picks out tool calls. It is safe for concurrent use.
type Pattern struct {
	text     string
	name     string          // in lower case
	kind     events.ToolKind // whose tools it covers too, or empty
	argument string          // empty for any
}

// Parse reads "Tool" or "Tool(argument)", where * stands for any text. tools has the
// names of all known tools. Such a name covers that kind of tool in every agent, and a
// near miss of one is an error.
func Parse(text string, tools map[string]events.ToolKind) (Pattern, error) {
	name, argument, hasArgument := strings.Cut(strings.TrimSpace(text), "(")
	argument, closed := strings.CutSuffix(argument, ")")
	argument = strings.TrimSpace(argument)
	badArgument := hasArgument && (!closed || argument == "")
	if name == "" || badArgument || strings.ContainsAny(name, " \t\n,|)") || !utf8.ValidString(text) {
		return Pattern{}, fmt.Errorf("%q is not a tool pattern such as Bash or Bash(git push*)", text)
	}
	if strings.Trim(argument, "*") == "" {
		argument = ""
	}
	p := Pattern{text: text, name: strings.ToLower(name), argument: argument}
	if strings.Contains(name, "*") || strings.HasPrefix(p.name, "mcp_") {
		return p, nil
	}
	if _, ok := tools[name]; !ok {
		meant, ok := typo.Of(name, slices.Collect(maps.Keys(tools)))
		if ok && !strings.EqualFold(meant, name) {
			const format = "no agent has a tool %s; did you mean %s? (%[1]s* takes the name as it is)"
			return Pattern{}, fmt.Errorf(format, name, meant)
		}
		name = meant
	}
	if kind := tools[name]; kind != events.OtherTool && kind != events.MCPTool && !isSpecial(p.name) {
		p.kind = kind
	}
	return p, nil
}

// isSpecial reports whether a tool does only a part of what its kind does. Its name
// then stands for itself: to forbid Monitor is not to forbid every command.
func isSpecial(name string) bool {
	parts := []string{"monitor", "notebook", "workflow", "delete"}
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.text }

// Matches reports whether the call, or any command or path in it, matches.
func (p Pattern) Matches(c Call) bool {
	m := p.match(c)
	return m.some || m.likely
}

// Ran reports whether a matching call, or command, is sure to have run: it
// succeeded, or it is a command that was found, was reached and gave an exit code.
func (p Pattern) Ran(c Call) bool { return (!c.Failed || c.ExitCode != 0) && p.match(c).ran }

// Covers reports whether all that the call does matches.
func (p Pattern) Covers(c Call) bool { return p.match(c).all }

// Forbids reports whether the call may not be made. If that cannot be told, matched is
// false, and doubt says why and what would let it be checked.
func (p Pattern) Forbids(c Call) (matched bool, doubt string) {
	m := p.match(c)
	if m.some {
		return true, ""
	}
	return false, m.doubt
}

const withoutArgument = "; a pattern without an argument can be checked"

// A match is how far a call fits a pattern.
type match struct {
	some   bool // a part of it matches
	all    bool // every part does
	ran    bool // a matching part was carried out, if the call was
	likely bool // a path matches if the working directory is what it seems to be
	doubt  string
}

func sure(matches bool) match { return match{some: matches, all: matches, ran: matches} }

func (p Pattern) match(c Call) match {
	switch {
	case !p.matchesTool(c):
		return match{}
	case p.argument == "":
		return sure(true)
	case c.Unseen:
		return match{doubt: "the input does not show the call's arguments" + withoutArgument}
	}
	switch c.Kind {
	case events.ShellTool:
		return matchScript(p.argument, c)
	case events.ReadTool, events.WriteTool, events.EditTool, events.ListTool:
		return matchPaths(p.argument, c)
	}
	if domain, ok := strings.CutPrefix(p.argument, "domain:"); ok && c.Kind == events.FetchTool {
		return matchDomain(domain, c.Subject)
	}
	globs := prefixGlobs(p.argument)
	return sure(globs.match(c.Subject) || c.AgentType != "" && globs.match(c.AgentType))
}

func (p Pattern) matchesTool(c Call) bool {
	switch {
	case p.kind == "":
	case p.kind == c.Kind,
		p.kind == events.EditTool && c.Kind == events.WriteTool,
		p.kind == events.WriteTool && c.Creates:
		return true
	}
	tool := strings.ToLower(c.Tool)
	if rest, ok := strings.CutPrefix(p.name, "mcp__"); ok {
		return matchesServerTool(rest, tool, c.Kind)
	}
	if isSpecial(p.name) {
		// One agent's NotebookEdit is another's notebook_edit.
		return matchGlob(strings.ReplaceAll(p.name, "_", ""), strings.ReplaceAll(tool, "_", ""))
	}
	return matchGlob(p.name, tool)
}

// matchesServerTool matches "server" or "server__tool" against the ways in which
// agents join the two names.
func matchesServerTool(pattern, tool string, kind events.ToolKind) bool {
	server, name, hasName := strings.Cut(pattern, "__")
	if !hasName {
		name = "*"
	}
	if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
		return matchGlob(server+"__"+name, rest) || matchGlob(pattern, rest)
	}
	rest, marked := strings.CutPrefix(tool, "mcp_")
	// Some agents do not mark such a tool, so that only its server's name tells.
	if !marked && kind != events.MCPTool && (kind != events.OtherTool || strings.HasPrefix(server, "*")) {
		return false
	}
	return globs{server + "_" + name, server + "-" + name, pattern}.match(rest)
}
