package changes

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pattern/shell"
	"github.com/streamq/streamq/pkg/runs"
)

// Paths yields the files that a call has changed. It needs nothing to be decoded.
func Paths(c *runs.Call) iter.Seq[string] {
	changes := c.Kind == events.EditTool || c.Kind == events.WriteTool
	if !changes || c.Outcome.Status != events.CallOK || c.Target == "" {
		return slices.Values([]string(nil))
	}
	return strings.SplitSeq(c.Target, "\n")
}

// onlyReading are the commands that change no file, unless their output is redirected.
var onlyReading = []string{
	"[", "basename", "cat", "cd", "cut", "date", "diff", "dirname", "du", "echo", "export", "false", "file", "find", "grep",
	"head", "jq", "ls", "nl", "printf", "pwd", "rg", "seq", "sleep", "stat", "tail", "test", "tr", "tree", "true",
	"wc", "which", "sed -n", "git blame", "git diff", "git grep", "git log", "git ls-files", "git rev-parse",
	"git show", "git status",
}

// writingOptions are how the options start with which such a command does write.
var writingOptions = map[string][]string{
	"find": {"-delete", "-fprint", "-fls"}, "sed": {"-i", "--in-place"}, "git": {"--output"}, "tree": {"-o"},
}

// MayWrite reports whether a call is a command that ran, and may have changed files.
func MayWrite(c *runs.Call) bool {
	status := c.Outcome.Status
	if c.Kind != events.ShellTool || status == events.CallDenied || status == events.CallSkipped {
		return false
	}
	script := c.Subject
	for _, harmless := range []string{">&1", ">&2", ">/dev/null", "> /dev/null"} {
		script = strings.ReplaceAll(script, harmless, "")
	}
	return strings.Contains(script, ">") || !onlyReads(shell.Parse(c.Subject))
}

func onlyReads(script shell.Script) bool {
	writes := func(s shell.Script) bool { return !onlyReads(s) }
	for _, c := range script.Commands {
		reads := c.Wraps && len(c.Runs) > 0 || slices.ContainsFunc(c.Forms, isReading)
		if !reads || slices.ContainsFunc(c.Runs, writes) {
			return false
		}
	}
	return script.Unread == ""
}

func isReading(form shell.Form) bool {
	program, arguments, _ := strings.Cut(form.Text, " ")
	for _, option := range writingOptions[program] {
		if strings.Contains(" "+arguments, " "+option) {
			return false
		}
	}
	return slices.ContainsFunc(onlyReading, func(command string) bool {
		rest, ok := strings.CutPrefix(form.Text, command)
		return ok && (rest == "" || rest[0] == ' ')
	})
}

// An excerpt is what a call showed of a file: all of it, or some whole lines.
type excerpt struct {
	output string
	isCat  bool
}

// readBy returns the file that a call has shown, if it has shown one.
func readBy(c *runs.Call) (name string, text excerpt, ok bool) {
	switch c.Kind {
	case events.ReadTool:
		return c.Subject, excerpt{output: c.Outcome.Output}, !strings.Contains(c.Subject, "\n")
	case events.ShellTool:
		name, ok = strings.CutPrefix(c.Subject, "cat ")
		return name, excerpt{c.Outcome.Output, true}, ok && !strings.ContainsAny(name, " \n;|&<>*$")
	default:
		return "", excerpt{}, false
	}
}

// lines returns the text without any line numbers, and how many lines come before it.
// Where an agent trims the output, the file is taken to end in a newline.
func (e excerpt) lines() (text string, skipped int) {
	text = e.output
	if first, _, numbered := cutNumber(text); numbered && !e.isCat {
		var lines []string
		for line := range strings.SplitSeq(text, "\n") {
			n, rest, ok := cutNumber(line)
			if !ok || n != first+len(lines) {
				break
			}
			lines = append(lines, rest)
		}
		text = strings.Join(lines, "\n")
		skipped = max(first-1, 0)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, skipped
}

// shows reports whether the excerpt is this very text.
func (e excerpt) shows(text string) bool {
	lines, _ := e.lines()
	return lines == text
}

func cutNumber(line string) (n int, rest string, ok bool) {
	line = strings.TrimLeft(line, " ")
	rest = strings.TrimLeft(line, "0123456789")
	n, err := strconv.Atoi(line[:len(line)-len(rest)])
	for _, separator := range []string{"\t", "→", ": "} {
		if after, ok := strings.CutPrefix(rest, separator); ok && err == nil {
			return n, after, true
		}
	}
	return 0, "", false
}
