//go:build !amd64 || purego

package value

// skipOrdinary has no vector instructions here, and leaves all to its caller.
func skipOrdinary(_ string, i int) int { return i }
