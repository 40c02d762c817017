//go:build !purego

package value

// skipOrdinary passes over some of the inside of a string, from a position that is
// not within an escape to another. All that it passes, jq would write just so.
func skipOrdinary(text string, i int) int {
	if i < 2 {
		return i
	}
	stop := skipOrdinaryBlocks(text, i)
	run := stop
	for run > i && text[run-1] == '\\' {
		run--
	}
	return stop - (stop-run)%2
}

// skipOrdinaryBlocks looks at 16 bytes at a time, and at the two before them. It
// stops at a byte that may need a closer look, or near the end of the text.
//
//go:noescape
func skipOrdinaryBlocks(text string, i int) int
