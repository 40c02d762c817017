package shell

import (
	"slices"
	"strings"
)

// follow adds to c what a runner runs, given the words after its name.
func (r runner) follow(c *Command, words []word, at place) {
	if r.starts != "" {
		r.followMarked(c, words, at)
		return
	}
	fromString := false
	fromStdin := false
	ready := r.needs == ""
	for ; len(words) > 0 && !r.startsCommand(words[0]); words = words[1:] {
		w := words[0]
		if !isOption(w) {
			if !r.isAssignment(w) {
				r.operands--
			}
			continue
		}
		fromStdin = fromStdin || r.takes == aFile && hasShortOption(w, "s")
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
			r.operands = 0
		case listed(r.valued, option):
			if !attached && len(words) > 1 {
				words = words[1:]
				value = words[0]
			}
			if option == r.program && value.Text != "" {
				r.prefix = []word{value}
			}
		case len(option) > 2 && !attached && !listed(r.switches, option) && len(words) > 2+r.operands:
			if !isOption(words[1]) && r.takes == aCommand {
				r.guess(c, words[2:], at)
			}
		}
	}
	if fromStdin && !fromString {
		words = nil // They are the arguments of the script.
	}
	if ready {
		r.run(c, slices.Concat(r.prefix, words), fromString, at)
	}
}

// startsCommand reports whether the runner's own options and operands end before w.
func (r runner) startsCommand(w word) bool {
	return r.operands == 0 && (r.prefix != nil || !isOption(w) && !r.isAssignment(w))
}

func (r runner) isAssignment(w word) bool {
	return r.assignments && (w.Text == "-" || strings.Contains(w.Shape, "="))
}

// guess adds to c's guesses all that a runner runs if its arguments go on with words.
func (r runner) guess(c *Command, words []word, at place) {
	if !at.isSpent() && at.mayRead(join(words).Text) {
		other := Command{Forms: c.Forms}
		r.follow(&other, words, at)
		forms := appendInnerForms(nil, other)
		c.Guesses = append(c.Guesses, forms...)
		if slices.ContainsFunc(forms, hasUnknownProgram) {
			c.Hides = "a command that may be known only when it runs"
		}
	}
	if at.isSpent() {
		c.Hides = "a command whose options can be read in too many ways"
	}
}

func hasUnknownProgram(f Form) bool {
	program, _, _ := strings.Cut(f.Shape, " ")
	return program == Unknown
}

// appendInnerForms appends a command's guesses, and the forms of what it runs at any depth.
func appendInnerForms(forms []Form, c Command) []Form {
	forms = append(forms, c.Guesses...)
	for _, script := range c.Runs {
		for _, inner := range script.Commands {
			forms = appendInnerForms(append(forms, inner.Forms...), inner)
		}
	}
	return forms
}

// hasShortOption reports whether a word such as -es has an option's letter.
func hasShortOption(w word, letter string) bool {
	return !strings.HasPrefix(w.Text, "--") && strings.Contains(w.Text, letter)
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
	readsStdin := r.stdin && (len(words) == 0 || listed("- /dev/stdin", words[0].Text))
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
