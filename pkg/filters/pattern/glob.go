package pattern

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters/pattern/shell"
)

// globs are alternatives, in which * stands for any text.
type globs []string

// prefixGlobs lets "push *" and "push:*" cover a bare "push" too, but not "pushy".
func prefixGlobs(argument string) globs {
	if prefix, ok := strings.CutSuffix(argument, ":*"); ok {
		return globs{prefix, prefix + " *", argument}
	}
	if prefix, ok := strings.CutSuffix(argument, " *"); ok {
		return globs{prefix, argument}
	}
	return globs{argument}
}

func (g globs) match(text string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return matchGlob(glob, text) })
}

// mayMatch reports whether a text with [shell.Unknown] parts could match.
func (g globs) mayMatch(shape string) bool {
	head, _, hasUnknown := strings.Cut(shape, shell.Unknown)
	if !hasUnknown {
		return false
	}
	tail := shape[strings.LastIndex(shape, shell.Unknown)+1:]
	return slices.ContainsFunc(g, func(glob string) bool {
		start, _, hasStar := strings.Cut(glob, "*")
		if !hasStar {
			return matchGlob(strings.ReplaceAll(shape, shell.Unknown, "*"), glob)
		}
		// Each side's middle can take up the other's, so only the ends have to agree.
		end := glob[strings.LastIndexByte(glob, '*')+1:]
		return (strings.HasPrefix(head, start) || strings.HasPrefix(start, head)) &&
			(strings.HasSuffix(tail, end) || strings.HasSuffix(end, tail))
	})
}

func matchGlob(glob, text string) bool {
	part, glob, hasStar := strings.Cut(glob, "*")
	text, ok := strings.CutPrefix(text, part)
	if !ok || !hasStar {
		return ok && text == ""
	}
	for {
		part, glob, hasStar = strings.Cut(glob, "*")
		if !hasStar {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
}
