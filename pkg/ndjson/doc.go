// Package ndjson turns bytes into JSON records, in parallel and in order.
//
// It reads one record per line, indented values and arrays, with any line
// ending or byte-order mark, and carries on past text that is not JSON. How
// the bytes are split over reads never changes the records, and a whole record
// is never kept waiting for the input behind it.
//
// A record is checked for structure once and not decoded: a [Value] is a view
// of its text, and the caller pays only for the parts it looks at.
package ndjson
