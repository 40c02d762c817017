package shell

import (
	"slices"
	"strings"
)

// maxOptions bounds the guesses at where a subcommand starts.
const maxOptions = 8

// newCommand describes the command that words spell, and follows it into what it runs.
func newCommand(words []word, at place) Command {
	name := programName(words[0])
	c := Command{Program: name.Text, Reach: at.reach}
	arguments := words[1:]
	names := slices.Compact([]word{words[0], name, withoutVersion(name)})
	name = names[len(names)-1]
	c.Forms = spell(names, arguments)

	if valued, ok := optionsBeforeSubcommand(name.Text); ok {
		if rest := skipOptions(arguments, valued); len(rest) < len(arguments) {
			arguments = rest
			c.Forms = append(c.Forms, spell(names, arguments)...)
		}
	} else if _, _, wraps := findRunner(name.Text, arguments); !wraps {
		for i := 1; i < min(len(arguments), maxOptions) && mayBeOptions(arguments[:i]); i++ {
			c.Guesses = append(c.Guesses, spell(names, arguments[i:])...)
		}
	}

	if r, rest, ok := findRunner(name.Text, arguments); ok {
		if at.depth++; at.depth > maxDepth {
			c.Hides = "commands that are nested too deeply"
			return c
		}
		if r.conditional {
			at = at.atMost(Maybe)
		}
		c.Wraps = !r.conditional
		r.follow(&c, rest, at)
	}
	return c
}

func spell(names, arguments []word) []Form {
	forms := make([]Form, len(names))
	for i, name := range names {
		forms[i] = join(append([]word{name}, arguments...))
	}
	return forms
}

// programName drops a program's folder, and its suffix on Windows.
func programName(w word) word {
	name := w.Shape[strings.LastIndexAny(w.Shape, `/\`)+1:]
	if strings.Contains(name, Unknown) {
		return word{w.Text, Unknown}
	}
	if name == "" {
		return w
	}
	for _, suffix := range [...]string{".exe", ".cmd", ".bat"} {
		if stem, ok := strings.CutSuffix(strings.ToLower(name), suffix); ok {
			return literal(stem)
		}
	}
	return literal(name)
}

// withoutVersion turns python3.12 into python, and jest@29 into jest.
func withoutVersion(name word) word {
	if stem := strings.TrimRight(name.Text, "0123456789."); stem == "python" || stem == "pip" {
		return literal(stem)
	}
	if at := strings.IndexByte(name.Text, '@'); at > 0 && name.known() {
		return literal(name.Text[:at])
	}
	return name
}

func isOption(w word) bool { return len(w.Text) > 1 && (w.Text[0] == '-' || w.Text[0] == '+') }

// skipOptions returns the words after the leading options, of which valued take a value.
func skipOptions(words []word, valued string) []word {
	for len(words) > 0 && isOption(words[0]) {
		if listed(valued, words[0].Text) && len(words) > 1 {
			words = words[1:]
		}
		words = words[1:]
	}
	return words
}

// mayBeOptions reports whether each word is an option, or could be the value of one.
func mayBeOptions(words []word) bool {
	open := false
	for _, w := range words {
		if !isOption(w) && !open {
			return false
		}
		open = isOption(w) && !strings.Contains(w.Text, "=")
	}
	return true
}

// follow adds to c what a runner runs, given the words after its name.
func (r runner) follow(c *Command, words []word, at place) {
	if r.starts != "" {
		r.followMarked(c, words, at)
		return
	}
	operands := r.operands
	fromString := false
	ready := r.needs == ""
	for ; len(words) > 0; words = words[1:] {
		w := words[0]
		if !isOption(w) {
			if r.assignments && (w.Text == "-" || strings.Contains(w.Shape, "=")) {
				continue
			}
			if operands--; operands < 0 {
				break
			}
			continue
		}
		option, value, attached := r.readOption(w)
		switch {
		case listed(r.inert, option):
			return
		case option == r.needs:
			ready = true
			if attached {
				r.run(c, append([]word{value}, words[1:]...), false, at)
				return
			}
		case listed(r.hiding, option):
			c.Hides = "an encoded script"
			return
		case listed(r.script, option) && attached:
			c.Runs = append(c.Runs, r.parse(join(append([]word{value}, words[1:]...)).Text, at))
			return
		case listed(r.script, option):
			fromString = true
			operands = 0
		case listed(r.valued, option):
			if !attached && len(words) > 1 {
				words = words[1:]
			}
		case len(option) > 2 && !attached && !listed(r.switches, option) && len(words) > 2+operands:
			if !isOption(words[1]) && r.takes == aCommand {
				rest := words[2+operands : min(len(words), maxOptions+2+operands)]
				c.Guesses = append(c.Guesses, spell([]word{programName(rest[0])}, rest[1:])...)
			}
		}
	}
	if ready {
		r.run(c, words, fromString, at)
	}
}

// readOption returns the option that matters in a word, such as -c in -lc, and any
// value that the word holds as well.
func (r runner) readOption(w word) (option string, value word, attached bool) {
	if r.powerShell {
		return strings.ToLower(w.Text), word{}, false
	}
	if strings.HasPrefix(w.Text, "--") {
		option, text, attached := strings.Cut(w.Text, "=")
		return option, literal(text), attached
	}
	for i := 1; i < len(w.Text); i++ {
		option = "-" + w.Text[i:i+1]
		if listed(r.valued, option) || listed(r.inert, option) || option == r.needs {
			return option, literal(w.Text[i+1:]), i+1 < len(w.Text)
		}
		if listed(r.script, option) {
			return option, literal(w.Text[i+1:]), i+1 < len(w.Text) && r.takes != aFile
		}
	}
	return option, word{}, false
}

// run adds what the words after a runner's own options and operands stand for.
func (r runner) run(c *Command, words []word, fromString bool, at place) {
	readsStdin := r.stdin && (len(words) == 0 || listed("- /dev/stdin", words[0].Text) || hasDashS(c))
	switch {
	case readsStdin && !fromString:
		if at.stdin.hidden {
			c.Hides = "a script that another program prints"
		} else if at.stdin.text != "" {
			c.Runs = append(c.Runs, r.parse(at.stdin.text, at))
		}
	case len(words) == 0:
	case r.takes == aScript || fromString && r.takes == aFile && !r.powerShell:
		c.Runs = append(c.Runs, r.parse(words[0].Text, at))
	case r.takes == aLine || fromString:
		c.Runs = append(c.Runs, r.parse(join(words).Text, at))
	case r.takes == aFile && isProcess(words[0].Text):
		c.Hides = "a script that another program prints"
	case r.takes == aFile && !words[0].known():
		// What a file holds is never seen, so its name matters little.
	default:
		c.Runs = append(c.Runs, Script{Commands: []Command{newCommand(r.complete(c, words), at)}})
	}
}

// hasDashS reports whether a shell was told to read stdin, although it has arguments.
func hasDashS(c *Command) bool { return strings.Contains(c.Forms[0].Text, "sh -s ") }

// complete marks the arguments that a runner such as xargs fills in.
func (r runner) complete(c *Command, words []word) []word {
	if !r.fills {
		return words
	}
	words = slices.Clone(words)
	for i, w := range words {
		words[i].Shape = strings.ReplaceAll(w.Shape, "{}", Unknown)
	}
	if !strings.Contains(c.Forms[0].Text, "{}") {
		words[len(words)-1].Shape += " " + Unknown
	}
	return words
}

// followMarked reads the commands that start after a certain word, as in find -exec.
func (r runner) followMarked(c *Command, words []word, at place) {
	for len(words) > 0 {
		mark, value, attached := strings.Cut(words[0].Text, "=")
		words = words[1:]
		if !listed(r.starts, mark) {
			continue
		}
		if attached {
			r.run(c, []word{literal(value)}, false, at)
			continue
		}
		end := slices.IndexFunc(words, func(w word) bool { return w.Text == ";" || w.Text == "+" })
		if end < 0 {
			end = len(words)
		}
		r.run(c, words[:end], false, at)
		words = words[end:]
	}
}

func (r runner) parse(text string, at place) Script {
	at.stdin = input{hidden: at.stdin.hidden}
	if r.powerShell {
		return parsePowerShell(text, at)
	}
	return parseBash(text, at)
}
