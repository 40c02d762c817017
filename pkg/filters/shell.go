package filters

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a script counts as one that cannot be parsed.
const (
	maxScript  = 256 << 10
	maxNesting = 8 // of scripts given to a shell as a string
	maxWrapped = 8 // words between a wrapper and the command that it runs
)

// wrappers run the command that their arguments spell.
var wrappers = []string{"sudo", "doas", "env", "command", "exec", "nohup", "nice", "time", "timeout", "xargs", "stdbuf", "setsid"}

// shellCommands returns each simple command of a script, at any depth.
func shellCommands(script string, nesting int) (commands []spellings, parsed bool) {
	if len(script) > maxScript || nesting > maxNesting {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	parsed = true
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		words := make([]string, len(call.Args))
		for i, word := range call.Args {
			words[i] = unquoted(word.Parts, script)
		}
		if inner, ok := innerScript(words); ok {
			more, innerParsed := shellCommands(inner, nesting+1)
			commands, parsed = append(commands, more...), parsed && innerParsed
		}
		commands = append(commands, spell(words))
		return true
	})
	return commands, parsed
}

// unquoted returns a word without its quotes. Expansions stay as they are written.
func unquoted(parts []syntax.WordPart, script string) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(unquoted(part.Parts, script))
		default:
			end := min(int(part.End().Offset()), len(script))
			word.WriteString(script[min(int(part.Pos().Offset()), end):end])
		}
	}
	return word.String()
}

// innerScript returns the script in `sh -c SCRIPT` or `eval SCRIPT`.
func innerScript(words []string) (string, bool) {
	if words[0] == "eval" {
		return strings.Join(words[1:], " "), true
	}
	shell := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh"}, path.Base(word))
	})
	if shell < 0 || shell > 0 && !slices.Contains(wrappers, path.Base(words[0])) {
		return "", false
	}
	for i := shell + 1; i < len(words)-1; i++ {
		if flag := words[i]; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c") {
			return words[i+1], true
		}
	}
	return "", false
}

// spell gives a command as written, without its program's folder, and without
// a wrapper, whose own arguments may end at any word.
func spell(words []string) (forms spellings) {
	starts := 1
	if slices.Contains(wrappers, path.Base(words[0])) {
		starts = min(len(words), maxWrapped)
	}
	for i := range starts {
		rest := strings.Join(append([]string{""}, words[i+1:]...), " ")
		forms = append(forms, words[i]+rest, path.Base(words[i])+rest)
	}
	return forms
}
