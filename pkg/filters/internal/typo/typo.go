// Package typo finds the name that a misspelt one was meant to be.
package typo

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Of returns the one of names that word is a near miss of, in any letter case. A
// name of four to six letters may be one edit away, and a longer one two.
func Of(word string, names []string) (name string, ok bool) {
	word = strings.ToLower(word)
	least := 3
	for _, candidate := range slices.Sorted(slices.Values(names)) {
		edits := distance(word, strings.ToLower(candidate))
		if edits < least && edits <= allowed(candidate) {
			name = candidate
			least = edits
		}
	}
	return name, name != ""
}

func allowed(name string) int {
	switch {
	case len(name) < 4:
		return 0
	case len(name) < 7:
		return 1
	default:
		return 2
	}
}

// distance counts two swapped letters as one edit.
func distance(a, b string) int {
	for i := 1; i < len(a) && len(a) == len(b); i++ {
		if a[i-1] != b[i-1] && a[i-1] == b[i] && a[i] == b[i-1] && a[:i-1] == b[:i-1] && a[i+1:] == b[i+1:] {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
