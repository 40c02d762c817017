// Package flags reads and extends an agent's command line.
package flags

import (
	"slices"
	"strings"
)

// Has reports whether any of the flags is among args, before a "--".
func Has(args []string, flags ...string) bool {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if name, _, _ := strings.Cut(arg, "="); slices.Contains(flags, name) {
			return true
		}
	}
	return false
}

// Prepend returns args behind those of the flags that they lack. A flag's value
// follows an equals sign. At the end, a flag that takes a list would swallow them.
func Prepend(args []string, flags ...string) []string {
	var added []string
	for _, flag := range flags {
		if words := strings.Split(flag, "="); !Has(args, words[0]) {
			added = append(added, words...)
		}
	}
	return slices.Concat(added, args)
}
