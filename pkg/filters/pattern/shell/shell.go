// Package shell lists the commands that a bash or PowerShell script would run,
// without running it.
package shell

import (
	"regexp"
	"strings"
	"sync"
)

// Unknown stands in a [Form.Shape] for text that only running the script would give.
const Unknown = "\x00"

// Past these limits a script is not read.
const (
	maxScript  = 1 << 20 // bytes, with those of the scripts in its arguments
	maxDepth   = 16      // of commands that run commands
	maxNesting = 100     // of a script's syntax
)

// A Script is what a text would run.
type Script struct {
	Commands []Command
	// Statements is the text of each command, pipeline and list, with its redirections.
	Statements []string
	// Unread is the text itself, if it does not parse or is too long.
	Unread string
}

// A Command is one program with its arguments.
type Command struct {
	// Forms are the ways to write it: as it stands, without its program's folder,
	// and without the options before a subcommand.
	Forms []Form
	// Guesses are forms that rest on which options take a value, where that is not known.
	Guesses []Form
	// Program is the name of the program, without its folder.
	Program string
	Reach   Reach
	// Runs is what the command runs in turn, as a wrapper or a shell does.
	Runs []Script
	// Wraps is true if it does nothing but that.
	Wraps bool
	// Hides says what the command runs that the script does not show, if anything.
	Hides string
}

// A Form is a command's words without their quotes, joined by spaces.
type Form struct {
	Text  string // with expansions as they are written
	Shape string // with [Unknown] for each expansion
}

// Reach is how sure it is that a script gets to a command.
type Reach int

// The degrees of reach, from the least sure.
const (
	Maybe       Reach = iota // in a branch, a function or the background
	IfSucceeded              // sure if the script succeeded
	IfPrepared               // sure unless a step such as cd failed, which the shell reports
	Always
)

// Parse reads a script of bash, or one that shows itself to be PowerShell.
func Parse(text string) Script { return parseBash(text, start()) }

// ParsePowerShell reads a script that is known to be PowerShell.
func ParsePowerShell(text string) Script { return parsePowerShell(text, start()) }

// A place is where a command stands in its script.
type place struct {
	reach Reach
	// decides is true if the script cannot succeed unless this command does.
	decides bool
	depth   int
	stdin   input
	budget  *int // the bytes that may still be parsed
}

func start() place { return place{reach: Always, decides: true, budget: new(maxScript)} }

// mayRead takes a script from the budget, and reports whether it is within the limits.
func (p place) mayRead(text string) bool {
	*p.budget -= len(text) + 256 // a short script is not free either
	return !p.isSpent() && p.depth <= maxDepth
}

// isSpent reports whether the budget has run out.
func (p place) isSpent() bool { return *p.budget < 0 }

// atMost returns a place that is no surer than reach.
func (p place) atMost(reach Reach) place {
	p.reach = min(p.reach, reach)
	return p
}

// aside returns a place whose exit status is not the script's.
func (p place) aside() place {
	p.decides = false
	return p
}

// afterSuccess returns the place of a command that runs only if the one before it succeeds.
func (p place) afterSuccess() place {
	if p.decides {
		return p.atMost(IfSucceeded)
	}
	return p.atMost(Maybe)
}

// An input is what a command gets on stdin.
type input struct {
	text   string
	hidden bool // another program's output
}

// A word is one argument.
type word Form

func literal(text string) word { return word{text, text} }

func (w word) known() bool { return !strings.Contains(w.Shape, Unknown) }

func join(words []word) Form {
	var text, shape strings.Builder
	for i, w := range words {
		if i > 0 {
			text.WriteByte(' ')
			shape.WriteByte(' ')
		}
		text.WriteString(w.Text)
		shape.WriteString(w.Shape)
	}
	return Form{text.String(), shape.String()}
}

// A wordBuilder puts a word together from its parts.
type wordBuilder struct{ text, shape strings.Builder }

func (b *wordBuilder) add(text string) {
	b.text.WriteString(text)
	b.shape.WriteString(text)
}

func (b *wordBuilder) addUnknown(written string) {
	b.text.WriteString(written)
	b.shape.WriteString(Unknown)
}

func (b *wordBuilder) word() word { return word{b.text.String(), b.shape.String()} }

// lazily compiles an expression on first use, so that start-up does not pay for it.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
