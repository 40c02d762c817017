package pattern

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/streamq/streamq/pkg/filters/pattern/shell"
)

const toBeSure = "; forbid the whole tool, or deny the command in the agent's own permissions"

// A scriptMatcher holds one pattern against the commands of one call.
type scriptMatcher struct {
	argument string
	globs    globs
	call     Call
}

func matchScript(argument string, c Call) match {
	parse := shell.Parse
	if strings.EqualFold(c.Tool, "powershell") {
		parse = shell.ParsePowerShell
	}
	m := scriptMatcher{argument, prefixGlobs(argument), c}.script(parse(c.Subject))
	m.ran = m.ran && endedByItself(c.ExitCode)
	return m
}

func (s scriptMatcher) script(script shell.Script) match {
	if script.Unread != "" {
		return s.unread(script.Unread)
	}
	m := match{all: len(script.Commands) > 0}
	for _, command := range script.Commands {
		part := s.command(command)
		m.some = m.some || part.some
		m.all = m.all && part.all
		m.ran = m.ran || part.ran
		m.doubt = cmp.Or(m.doubt, part.doubt)
	}
	// A pattern such as "curl * | sh" or "*.env*" is about more than a command's words.
	hasOperator := strings.ContainsAny(s.argument, "|&;<>")
	if (hasOperator || s.argument[0] == '*') && slices.ContainsFunc(script.Statements, s.globs.match) {
		m.some = true
		if hasOperator {
			m.ran = m.ran || !slices.ContainsFunc(script.Commands, func(c shell.Command) bool { return !s.ran(c) })
			// A star must not stand for further commands.
			sameCount := len(shell.Parse(s.argument).Commands) == len(script.Commands)
			m.all = m.all || sameCount && s.globs.match(s.call.Subject)
		}
	}
	return m
}

func (s scriptMatcher) command(c shell.Command) match {
	matches := func(form shell.Form) bool { return s.globs.match(form.Text) }
	if slices.ContainsFunc(c.Forms, matches) {
		return match{some: true, all: true, ran: s.ran(c)}
	}
	m := match{some: slices.ContainsFunc(c.Guesses, matches), all: c.Wraps && len(c.Runs) > 0}
	switch {
	case c.Hides != "":
		m.doubt = c.Program + " runs " + c.Hides + toBeSure
	case slices.ContainsFunc(c.Forms, s.mayMatch):
		m.doubt = "a part of the command is known only when it runs" + toBeSure
	}
	for _, script := range c.Runs {
		part := s.script(script)
		m.some = m.some || part.some
		m.all = m.all && part.all
		m.ran = m.ran || part.ran && !wasNotFound(c.Program, s.call.Output)
		m.doubt = cmp.Or(m.doubt, part.doubt)
	}
	return m
}

// mayMatch reports whether a form's expansions could make it match.
func (s scriptMatcher) mayMatch(form shell.Form) bool {
	program, _, _ := strings.Cut(form.Shape, " ")
	if strings.Contains(program, shell.Unknown) {
		// With an unknown folder, the form without the folder decides.
		return program == shell.Unknown && s.globs.mayMatch(form.Shape)
	}
	// Any argument could be what "*text*" looks for, and no script would pass.
	return s.argument[0] != '*' && s.globs.mayMatch(form.Shape)
}

// unread judges a script by its text alone. It is cleared only if it has neither the
// name of the pattern's program nor a way to compute it.
func (s scriptMatcher) unread(text string) match {
	plain := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(text)
	program, _, _ := strings.Cut(strings.TrimSuffix(s.argument, ":*"), " ")
	if !matchGlob("*"+program+"*", plain) && !strings.ContainsAny(text, "$`") {
		return match{}
	}
	return match{doubt: "the script does not parse, or is too long to read" + toBeSure}
}

func (s scriptMatcher) ran(c shell.Command) bool {
	if wasNotFound(c.Program, s.call.Output) {
		return false
	}
	switch c.Reach {
	case shell.Always:
		return true
	case shell.IfPrepared:
		return !failedPreparation().MatchString(s.call.Output)
	case shell.IfSucceeded:
		return !s.call.Failed && s.call.ExitCode == 0
	default:
		return false
	}
}

// endedByItself is false for the statuses of timeout, of a command that could not be
// started, and of one that was interrupted, killed or terminated.
func endedByItself(status int) bool {
	return status >= 0 && !slices.Contains([]int{124, 126, 127, 130, 137, 143}, status)
}

// failedPreparation matches a report that a step such as cd or source failed.
var failedPreparation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(^|[ /])((ba|z|da)?sh|\(eval\)|cd|pushd|source|ls|mkdir):.*` +
		`(no such file|not a directory|permission denied|can't cd|cannot |not found)`)
})

// wasNotFound reports whether a shell or a runner said that it could not start a program.
func wasNotFound(program, output string) bool {
	if !strings.Contains(output, program) {
		return false
	}
	for _, report := range [...]string{
		"%: command not found", "%: not found", "command not found: %", "%: No such file or directory",
		"%': No such file or directory", "%’: No such file or directory", "%: Permission denied", "No module named %",
		"Failed to spawn: `%`", "Command not found: %", `Command "%" not found`, "'%' is not recognized",
	} {
		if containsWords(output, strings.Replace(report, "%", program, 1)) {
			return true
		}
	}
	return false
}

// containsWords is strings.Contains, but not within a longer name.
func containsWords(text, words string) bool {
	const inName = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	for {
		before, after, found := strings.Cut(text, words)
		if !found {
			return false
		}
		if strings.TrimRight(before, inName) == before && strings.TrimLeft(after, inName) == after {
			return true
		}
		text = after
	}
}
