package shell

import "strings"

const cmdlet = `(Get|Set|New|Remove|Write|Invoke|Start|Stop|Test|Select|ForEach|Where|Out|Copy|Move|Add|Push|Pop)-[A-Z]`

var (
	// powerShellCommand matches a command that bash would parse, but that is not meant for it.
	powerShellCommand = lazily(`^(` + cmdlet + `|\$env:|\$\w+ += |[A-Za-z]:\\|\.\\|[%?] +\{)`)
	// powerShellSign is looked for in a text that bash does not parse.
	powerShellSign = lazily(`\b` + cmdlet + `|\$env:|(^|; *)& |\b(if|foreach|while) *\(.*\) *\{|\btry *\{`)
)

// maxPowerShell is above the longest command line of Windows.
const maxPowerShell = 64 << 10

const powerShellKeywords = "if elseif else foreach for while do until switch try catch finally function param"

// A powerShellReader knows enough of PowerShell to tell commands from their arguments.
type powerShellReader struct {
	rest   string
	script Script
	failed bool
}

func parsePowerShell(text string, at place) Script {
	r := powerShellReader{rest: text, failed: len(text) > maxPowerShell || !at.mayRead(text)}
	r.block(0, at)
	if r.failed {
		return Script{Unread: text}
	}
	r.script.Statements = append(r.script.Statements, text)
	return r.script
}

// block reads statements up to the closing bracket, or to the end if that is 0.
func (r *powerShellReader) block(closing byte, at place) {
	r.failed = r.failed || at.depth > maxDepth
	here := at
	for !r.failed {
		r.statement(here)
		switch {
		case r.rest == "":
			r.failed = r.failed || closing != 0
			return
		case r.rest[0] == ')' || r.rest[0] == '}':
			r.failed = r.failed || r.rest[0] != closing
			r.rest = r.rest[1:]
			return
		case r.skip("&&"):
			here.decides = at.decides && !strings.ContainsAny(r.rest, ";\n") && !strings.Contains(r.rest, "||")
			here = here.afterSuccess()
		case r.skip("||"):
			here = here.atMost(Maybe)
		case r.skip("|"):
			here.stdin = input{hidden: true}
		default:
			r.rest = r.rest[1:]
			here = at
		}
	}
}

func (r *powerShellReader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

// statement reads up to the next separator.
func (r *powerShellReader) statement(at place) {
	var words []word
	called := false  // with & or ., after which a string or a variable names a command
	isValue := false // it starts as an expression does
	for !r.failed {
		r.rest = strings.TrimLeft(r.rest, " \t\r")
		if r.skip("#") {
			comment, _, _ := strings.Cut(r.rest, "\n")
			r.skip(comment)
		}
		if len(words) == 0 && !strings.HasPrefix(r.rest, "&&") && (r.skip("&") || r.skip(". ")) {
			called = true
			continue
		}
		if r.rest == "" || strings.IndexByte(";\n|&)}", r.rest[0]) >= 0 {
			break
		}
		if len(words) == 0 {
			isValue = !called && strings.IndexByte(`$'"([{@-!0123456789`, r.rest[0]) >= 0
		}
		w := r.word(at, isValue)
		switch {
		case isValue && strings.HasSuffix(w.Text, "="), len(words) == 0 && w.Text == "return":
			words = nil // a command may follow
		case w.Text != "":
			words = append(words, w)
		}
	}
	if len(words) == 0 || isValue {
		return
	}
	keyword := words[0].Text[:strings.IndexAny(words[0].Text+"(", "({")]
	if !listed(powerShellKeywords, strings.ToLower(keyword)) {
		r.script.Commands = append(r.script.Commands, newCommand(words, at))
	}
}

// word reads one argument, and the commands in its brackets. In an expression it ends after "=".
func (r *powerShellReader) word(at place, inExpression bool) word {
	var b wordBuilder
	for r.rest != "" && !r.failed && strings.IndexByte(" \t\r;\n|&)}", r.rest[0]) < 0 {
		switch {
		case r.skip(">&"):
			b.add(">&")
		case inExpression && r.skip("="):
			b.add("=")
			return b.word()
		case r.skip("@'"):
			b.add(r.until("\n'@"))
		case r.skip("'"):
			b.add(r.until("'"))
		case r.skip(`"`):
			for !r.skip(`"`) && !r.failed {
				r.part(&b, at)
			}
		case r.rest[0] == '(':
			r.brackets(&b, "(", ')', at)
		case r.rest[0] == '{':
			r.brackets(&b, "{", '}', at.atMost(Maybe))
		default:
			r.part(&b, at)
		}
	}
	return b.word()
}

var powerShellVariable = lazily(`^\$(\{[^}]*\}|[\w:?]+)`)

// part reads what has the same meaning inside and outside double quotes.
func (r *powerShellReader) part(b *wordBuilder, at place) {
	switch {
	case r.rest == "":
		r.failed = true
	case strings.HasPrefix(r.rest, "$("):
		r.brackets(b, "$(", ')', at)
	case r.rest[0] == '$' && powerShellVariable().MatchString(r.rest):
		name := powerShellVariable().FindString(r.rest)
		r.skip(name)
		b.addUnknown(name)
	case r.skip("`\n"), r.skip("`\r\n"):
	default:
		if len(r.rest) > 1 {
			r.skip("`")
		}
		b.add(r.rest[:1])
		r.rest = r.rest[1:]
	}
}

func (r *powerShellReader) brackets(b *wordBuilder, opening string, closing byte, at place) {
	start := r.rest
	r.skip(opening)
	at.depth++
	r.block(closing, at.aside())
	b.addUnknown(start[:len(start)-len(r.rest)])
}

func (r *powerShellReader) until(end string) string {
	text, rest, found := strings.Cut(r.rest, end)
	r.rest = rest
	r.failed = r.failed || !found
	return text
}
