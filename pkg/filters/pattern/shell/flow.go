package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// preparations are the commands that hardly fail, or whose failure the shell reports.
const preparations = ": . cd date echo export ls mkdir popd printf pushd pwd set sleep source true umask unset"

// maxChain bounds the look back along a && b && …, which would take quadratic time.
const maxChain = 32

// after returns the place of what follows a statement in its list.
func (r *bashReader) after(s *syntax.Stmt, at place) place {
	if c, ok := s.Cmd.(*syntax.BinaryCmd); ok && c.Op == syntax.OrStmt && r.prepares(c.X) {
		return at.atMost(IfPrepared) // as in "cd x || exit"
	}
	syntax.Walk(s, func(node syntax.Node) bool {
		inner, ok := node.(*syntax.Stmt)
		if !ok || !r.leaves(inner) {
			return true
		}
		words := r.simpleCommand(inner)
		if inner != s && len(words) == 2 && words[0].Text == "exit" && words[1].known() && words[1].Text != "0" {
			at = at.afterSuccess()
		} else {
			at = at.atMost(Maybe)
		}
		return true
	})
	switch {
	case !r.strict:
		return at
	case r.prepares(s):
		return at.atMost(IfPrepared)
	default:
		return at.afterSuccess()
	}
}

// leaves reports whether a statement ends the script, or a turn of its loop.
func (r *bashReader) leaves(s *syntax.Stmt) bool {
	switch name := programOf(s); name {
	case "exit", "break", "continue":
		return true
	default:
		return name == "exec" && len(r.simpleCommand(s)) > 1
	}
}

// prepares reports whether a statement only sets the scene for the next.
func (r *bashReader) prepares(s *syntax.Stmt) bool {
	for range maxChain {
		c, ok := s.Cmd.(*syntax.BinaryCmd)
		if !ok {
			return isPreparation(s)
		}
		if c.Op != syntax.AndStmt || !isPreparation(c.Y) {
			break
		}
		s = c.X
	}
	return false
}

func isPreparation(s *syntax.Stmt) bool {
	switch c := s.Cmd.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return !s.Negated && (len(c.Args) == 0 || listed(preparations, programOf(s)))
	default:
		return false
	}
}

// programOf returns the first word of a simple command, if it is plain.
func programOf(s *syntax.Stmt) string {
	if c, ok := s.Cmd.(*syntax.CallExpr); ok && len(c.Args) > 0 {
		return c.Args[0].Lit()
	}
	return ""
}

// listed reports whether name is one of the words of list.
func listed(list, name string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == name {
			return true
		}
	}
	return false
}
