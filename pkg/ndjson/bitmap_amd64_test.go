//go:build !purego

package ndjson

// A processor with AVX-512 would otherwise leave the AVX2 code untested.
func init() {
	if hasAVX2 {
		stringMarkers["AVX2"] = markStringsAVX2
	}
}
