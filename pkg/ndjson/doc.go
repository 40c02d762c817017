// Package ndjson turns bytes into JSON records, in parallel and in order.
//
// It reads one record per line, indented values and arrays, with any line
// ending or byte-order mark, and carries on past text that is not JSON. How
// the bytes are split over reads never changes the records, and a whole record
// is never kept waiting for the input behind it.
//
// Valid input is read as jq reads it, and recovery starts only where jq would
// have stopped. Each record is checked and indexed in one pass, strings
// included, but not decoded: a [Value] is a view of its text, and the caller
// pays only for the parts it looks at.
//
// On amd64 with AVX2 or AVX-512, strings are searched by vector code. The build tag purego
// selects its portable twin, which other processors use, with the same results.
package ndjson
