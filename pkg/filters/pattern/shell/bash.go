package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A bashReader collects the commands of one script.
type bashReader struct {
	source    string
	script    Script
	variables map[string]string // those with one plain value in all of the script
	files     map[string]string // the text that the script has written, by path
	waits     bool              // for its background commands
	strict    bool              // after "set -e"
	foreign   bool              // a command is written as in PowerShell
}

func parseBash(text string, at place) Script {
	if !at.mayRead(text) {
		return Script{Unread: text}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		if powerShellSign().MatchString(text) {
			return parsePowerShell(text, at)
		}
		return Script{Unread: text}
	}
	if nesting(file) > maxNesting {
		return Script{Unread: text}
	}
	r := bashReader{source: text, files: map[string]string{}}
	r.survey(file)
	r.list(file.Stmts, at)
	if r.foreign {
		// Neither reading may lose a command that the other sees.
		script := parsePowerShell(text, at)
		if script.Unread == "" && !strings.Contains(text, "\n") {
			return script
		}
		r.script.Commands = append(r.script.Commands, script.Commands...)
	}
	return r.script
}

// nesting returns the depth of a syntax tree, in which a chain of && or | is flat.
func nesting(file *syntax.File) (deepest int) {
	depths := []int{0}
	syntax.Walk(file, func(node syntax.Node) bool {
		depth := depths[len(depths)-1]
		switch node.(type) {
		case nil:
			depths = depths[:len(depths)-1]
		case *syntax.BinaryCmd, *syntax.Stmt:
			depths = append(depths, depth)
		default:
			depths = append(depths, depth+1)
		}
		deepest = max(deepest, depth)
		return true
	})
	return deepest
}

func (r *bashReader) text(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(r.source))
	return r.source[min(int(node.Pos().Offset()), end):end]
}

func (r *bashReader) list(statements []*syntax.Stmt, at place) {
	for i, statement := range statements {
		here := at
		here.decides = at.decides && (r.strict || i == len(statements)-1)
		r.statement(statement, here)
		if i < len(statements)-1 {
			at = r.after(statement, at)
		}
	}
}

func (r *bashReader) statement(s *syntax.Stmt, at place) {
	r.script.Statements = append(r.script.Statements, strings.TrimRight(r.text(s), "; "))
	if s.Background || s.Negated {
		at = at.aside()
	}
	if s.Background && !r.waits {
		at = at.atMost(Maybe)
	}
	for _, redirect := range s.Redirs {
		r.substitutions(redirect, at)
	}
	at.stdin = r.stdin(s, at.stdin)
	r.noteWrittenFile(s, at.stdin)

	switch c := s.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		r.substitutions(c, at)
		r.call(c, at)
	case *syntax.BinaryCmd:
		r.binary(c, at)
	case *syntax.Block:
		r.list(c.Stmts, at)
	case *syntax.Subshell:
		r.list(c.Stmts, at)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			r.statement(c.Stmt, at)
		}
	case *syntax.IfClause:
		r.list(c.Cond, at.aside())
		r.list(c.Then, at.atMost(Maybe))
		if c.Else != nil {
			r.substitutions(c.Else, at.atMost(Maybe))
		}
	case *syntax.WhileClause:
		r.list(c.Cond, at.aside())
		r.list(c.Do, at.atMost(Maybe))
	case *syntax.ForClause:
		r.substitutions(c.Loop, at)
		if loop, ok := c.Loop.(*syntax.WordIter); !ok || !slices.ContainsFunc(r.words(loop.Items), word.known) {
			at = at.atMost(Maybe)
		}
		r.list(c.Do, at.aside())
	case *syntax.DeclClause:
		r.substitutions(c, at)
		r.add(r.declaration(c), r.text(c), at)
	default:
		r.substitutions(c, at.atMost(Maybe))
	}
}

// substitutions reads the statements inside a node, such as those of $(…).
func (r *bashReader) substitutions(node syntax.Node, at place) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			r.list(node.Stmts, at.aside())
		case *syntax.ParamExp:
			if node.Exp != nil && node.Exp.Word != nil {
				at = at.atMost(Maybe) // as in ${name:-$(command)}
			}
			return true
		case *syntax.Stmt:
			r.statement(node, at.aside())
		default:
			return true
		}
		return false
	})
}

func (r *bashReader) binary(c *syntax.BinaryCmd, at place) {
	switch c.Op {
	case syntax.AndStmt:
		r.statement(c.X, at)
		switch {
		case r.leaves(c.X):
			r.statement(c.Y, at.atMost(Maybe))
		case r.prepares(c.X):
			r.statement(c.Y, at.atMost(IfPrepared))
		default:
			r.statement(c.Y, at.afterSuccess())
		}
	case syntax.OrStmt:
		r.statement(c.X, at.aside())
		r.statement(c.Y, at.atMost(Maybe))
	default:
		r.statement(c.X, at.aside())
		at.stdin = r.stdout(c.X, at.stdin)
		r.statement(c.Y, at)
	}
}

func (r *bashReader) call(c *syntax.CallExpr, at place) {
	words := r.words(c.Args)
	if len(words) == 0 {
		return
	}
	written := r.text(c)
	r.foreign = r.foreign || powerShellCommand().MatchString(written)
	if words[0].Text == "set" && len(words) > 1 && setsErrexit().MatchString(join(words[1:]).Text) {
		r.strict = true
	}
	if words[0].known() && words[0].Text != "[" && strings.ContainsAny(words[0].Text, "*?[") {
		words[0].Shape = Unknown // a pattern of file names
	}
	r.add(words, written, at)
}

var setsErrexit = lazily(`(^| )-[a-zA-Z]*e|-[a-z]*o errexit`)

func (r *bashReader) add(words []word, written string, at place) {
	c := newCommand(words, at)
	if written != c.Forms[0].Text {
		c.Forms = append(c.Forms, Form(literal(written)))
	}
	r.runWrittenFile(&c, at)
	r.script.Commands = append(r.script.Commands, c)
}
