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
		at.depth++
		if at.depth > maxDepth {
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
