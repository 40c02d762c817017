package agent

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// script rewrites the calls in a shell script, and leaves all its other text as it is.
func (r *rewriter) script(text string, at Call) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return text // The shell will say what is wrong with it.
	}
	commands := printingCommands(file)
	if r.assume {
		// Which of several commands is the agent cannot be assumed.
		isCd := func(c *syntax.CallExpr) bool { return c.Args[0].Lit() == "cd" }
		if others := slices.DeleteFunc(slices.Clone(commands), isCd); len(others) != 1 {
			return text
		}
	}
	var script strings.Builder
	copied := uint(0)
	for _, command := range commands {
		words, written := scriptWordsOf(command, text)
		if words[0] == "cd" || words[0] == "pushd" {
			at.Dir = changeDir(at.Dir, strings.Join(words[1:], " "))
			continue
		}
		inner := r.command(words, at)
		if slices.Equal(inner.words, words) && len(inner.env) == 0 {
			continue
		}
		script.WriteString(text[copied:command.Args[0].Pos().Offset()])
		for _, variable := range inner.env {
			name, value, _ := strings.Cut(variable, "=")
			script.WriteString(name + "=" + quote(value) + " ")
		}
		for i, word := range inner.words {
			inner.words[i] = written.take(word)
		}
		script.WriteString(strings.Join(inner.words, " "))
		copied = command.End().Offset()
	}
	return script.String() + text[copied:]
}

// printingCommands returns the commands whose output can be the script's own.
// An agent whose output the script keeps for itself must keep its format.
func printingCommands(file *syntax.File) []*syntax.CallExpr {
	var commands []*syntax.CallExpr
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			return false
		case *syntax.Stmt:
			return !slices.ContainsFunc(node.Redirs, func(r *syntax.Redirect) bool { return takesOutput(r, node) })
		case *syntax.BinaryCmd:
			if (node.Op == syntax.Pipe || node.Op == syntax.PipeAll) && !isTee(node.Y) {
				syntax.Walk(node.Y, visit)
				return false
			}
		case *syntax.CallExpr:
			if len(node.Args) > 0 && node.Args[0].Lit() != "tee" {
				commands = append(commands, node)
			}
		}
		return true
	}
	syntax.Walk(file, visit)
	return commands
}

// takesOutput is also true of a redirection among a command's words, which
// rewriting them would lose.
func takesOutput(r *syntax.Redirect, statement *syntax.Stmt) bool {
	if statement.Cmd != nil && r.Pos().After(statement.Cmd.Pos()) && statement.Cmd.End().After(r.Pos()) {
		return true
	}
	writes := strings.Contains(r.Op.String(), ">") && r.Op != syntax.RdrInOut
	return writes && (r.N == nil || r.N.Value == "1")
}

func isTee(statement *syntax.Stmt) bool {
	command, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(command.Args) > 0 && command.Args[0].Lit() == "tee"
}

// spellings holds how the words of a command are written, in order. One word can
// have several that mean different things, as "*" and * do.
type spellings map[string][]string

// take returns the next spelling of a word, or quotes a word that is new.
func (s spellings) take(word string) string {
	left := s[word]
	if len(left) == 0 {
		return quote(word)
	}
	s[word] = left[1:]
	return left[0]
}

// scriptWordsOf returns a command's words, and how each is written in the script.
func scriptWordsOf(command *syntax.CallExpr, script string) (words []string, written spellings) {
	written = make(spellings)
	for _, word := range command.Args {
		source := script[word.Pos().Offset():word.End().Offset()]
		value := source
		if isLiteral(word) && !strings.HasPrefix(source, "~") {
			if fields, err := expand.Fields(nil, word); err == nil && len(fields) == 1 {
				value = fields[0]
			}
		}
		words = append(words, value)
		written[value] = append(written[value], source)
	}
	return words, written
}

func isLiteral(word *syntax.Word) bool {
	literal := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			literal = false
		}
		return literal
	})
	return literal
}

// quote returns a word as any POSIX shell reads it back.
func quote(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
