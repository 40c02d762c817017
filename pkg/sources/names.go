package sources

import (
	"cmp"
	"path/filepath"
	"strings"
)

const digits = "0123456789"

// A name is a file's name taken apart, in lower case. That of Run.log.2.gz has
// the stem "run", the suffix ".log" and the rotation "2".
type name struct {
	stem, suffix string
	// rotation is the number or date that a rotated log was given.
	rotation   string
	compressed bool
}

func parseName(file string) name {
	var n name
	file = strings.ToLower(file)
	if last := filepath.Ext(file); last == ".gz" || last == ".zst" {
		n.compressed = true
		file = strings.TrimSuffix(file, last)
	}
	current := strings.TrimRight(strings.TrimSuffix(file, ".old"), digits+".-_")
	if mark := file[len(current):]; len(mark) > 1 && !isDigit(mark[0]) && filepath.Ext(current) != "" {
		n.rotation = mark[1:]
		file = current
	}
	n.suffix = filepath.Ext(file)
	if strings.Trim(n.suffix, digits) == "." {
		// A number is no suffix: "output.1" is a rotation of "output".
		n.rotation = n.suffix[1:]
		n.stem = strings.TrimSuffix(file, n.suffix)
		n.suffix = ""
		return n
	}
	n.stem = strings.TrimSuffix(file, n.suffix)
	return n
}

// current returns the name that a log had before it was rotated or compressed.
func (n name) current() name { return name{stem: n.stem, suffix: n.suffix} }

// comparePaths compares the names in two paths, from the first folder on.
func comparePaths(a, b string) int {
	for a != "" && b != "" {
		var partA, partB string
		partA, a, _ = strings.Cut(a, "/")
		partB, b, _ = strings.Cut(b, "/")
		if partA == partB {
			continue
		}
		if order := compareNames(parseName(partA), parseName(partB)); order != 0 {
			return order
		}
	}
	return cmp.Compare(a, b)
}

// compareNames gives natural order, and the rotations of a log oldest first.
func compareNames(a, b name) int {
	return cmp.Or(compareNatural(a.stem, b.stem), cmp.Compare(a.suffix, b.suffix), compareAges(a.rotation, b.rotation))
}

func compareAges(a, b string) int {
	// A number counts back from the current log, while a date counts forward.
	isNumber := func(rotation string) bool { return len(rotation) < len("20060102") }
	switch {
	case a == "" || b == "":
		return cmp.Compare(len(b), len(a))
	case isNumber(a) && isNumber(b):
		return compareNatural(b, a)
	case isNumber(a) || isNumber(b):
		return cmp.Compare(len(b), len(a))
	}
	return compareNatural(a, b)
}

// compareNatural compares runs of digits by their value, so that run-2 is before run-10.
func compareNatural(a, b string) int {
	for a != "" && b != "" {
		if !isDigit(a[0]) || !isDigit(b[0]) {
			if a[0] != b[0] {
				break
			}
			a, b = a[1:], b[1:]
			continue
		}
		numberA, restA := cutNumber(a)
		numberB, restB := cutNumber(b)
		if order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB)); order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(a, b)
}

// cutNumber returns the digits that text starts with, without leading zeros.
func cutNumber(text string) (number, rest string) {
	rest = strings.TrimLeft(text, digits)
	return strings.TrimLeft(text[:len(text)-len(rest)], "0"), rest
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
