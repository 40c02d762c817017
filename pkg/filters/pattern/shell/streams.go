package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on what is remembered of the files that a script writes.
const (
	maxFiles    = 64
	maxAppended = 16 << 10
)

// stdin returns what a statement reads, given what it would read without redirections.
func (r *bashReader) stdin(s *syntax.Stmt, in input) input {
	for _, redirect := range s.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			in = input{text: r.hereDocument(redirect)}
		case syntax.WordHdoc:
			in = input{text: join(r.words([]*syntax.Word{redirect.Word})).Text}
		case syntax.RdrIn:
			in = input{text: r.files[path.Clean(redirect.Word.Lit())], hidden: isProcess(r.text(redirect.Word))}
		}
	}
	return in
}

func isProcess(argument string) bool { return strings.HasPrefix(argument, "<(") }

// stdout returns what a statement prints, where the script shows it.
func (r *bashReader) stdout(s *syntax.Stmt, in input) input {
	words := r.simpleCommand(s)
	switch {
	case len(words) == 1 && words[0].Text == "cat":
		return r.stdin(s, in)
	case len(words) > 1 && (words[0].Text == "echo" || words[0].Text == "printf"):
		words = words[1:]
		if len(words) > 1 && (strings.HasPrefix(words[0].Text, "-") || strings.Contains(words[0].Text, "%s")) {
			words = words[1:]
		}
		return input{text: strings.ReplaceAll(join(words).Text, `\n`, "\n")}
	default:
		return input{hidden: true}
	}
}

func (r *bashReader) noteWrittenFile(s *syntax.Stmt, in input) {
	for _, redirect := range s.Redirs {
		if redirect.N == nil && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) {
			name := path.Clean(join(r.words([]*syntax.Word{redirect.Word})).Text)
			if text := r.stdout(s, in).text; text != "" && len(r.files) < maxFiles && len(r.files[name]) < maxAppended {
				r.files[name] += text + "\n"
			}
		}
	}
}

// runWrittenFile follows a command into a shell script that this script has written.
func (r *bashReader) runWrittenFile(c *Command, at place) {
	if len(r.files) == 0 {
		return
	}
	for _, script := range c.Runs {
		for i := range script.Commands {
			r.runWrittenFile(&script.Commands[i], at)
		}
	}
	name, _, _ := strings.Cut(c.Forms[0].Text, " ")
	name = path.Clean(name)
	text, written := r.files[name]
	first, _, _ := strings.Cut(text, "\n")
	if written && (!strings.HasPrefix(first, "#!") || strings.Contains(first, "sh")) {
		delete(r.files, name) // once is enough, and keeps the work linear
		c.Runs = append(c.Runs, parseBash(text, place{reach: c.Reach, depth: at.depth + 1, budget: at.budget}))
	}
}
