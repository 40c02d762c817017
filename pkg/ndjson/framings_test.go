package ndjson

// framings are inputs with their records, as describe words them.
var framings = []struct {
	name    string
	options Options
	input   string
	want    string
}{
	// Valid input.
	{"lines", values, "{\"a\":1}\n\n{\"b\":2}", `1 {"a":1} | 3 {"b":2}`},
	{"mark and CRLF", values, "\ufeff{\"a\":1}\r\n[2]\r\n", `1 {"a":1} | 2 [2]`},
	{"UTF-16", values, "\xff\xfe[\x00\"\x00\xe9\x00\"\x00]\x00", `1 ["é"]`},
	{"scalars", values, "1 \"a\"5 null{}\n-2.5e3", `1 1 | 1 "a" | 1 5 | 1 null | 1 {} | 2 -2.5e3`},
	{"jq's numbers", values, "[.5,08,+1.,nan] -Infinity", `1 [.5,08,+1.,nan] | 1 -Infinity`},
	{"indented", values, "{\n \"a\": [\n  1\n ]\n}\n{\"b\":2}\n", "1 {\n \"a\": [\n  1\n ]\n} | 6 {\"b\":2}"},
	{"elements at the margin", values, "{}\n{\"a\":[\n{\"b\":1},\n{}\n]}", "1 {} | 2 {\"a\":[\n{\"b\":1},\n{}\n]}"},
	{"value at the margin", elements, "{}\n{\"a\":\n{\"b\":2}\n}", "1 {} | 2 {\"a\":\n{\"b\":2}\n}"},
	{"array", elements, `[{"a":1},2,{"b":2}][{"c":3}]`, `1 {"a":1} | 1 2 | 1 {"b":2} | 1 {"c":3}`},
	{"indented array", elements, "[\n {\n  \"a\": 1\n },\n {}\n]\n", "2 {\n  \"a\": 1\n } | 5 {}"},
	{"text", lines, "a\n\n {b", "1 a\n | 2 \n | 3  {b"},

	// Noise.
	{"log lines", elements, "3 files changed\n[1/3] go {\n{ a: b }\n{}", "1 noise | 2 noise | 3 noise | 4 {}"},
	{"value before noise", values, "3 files\n1,2\ntruefalse", "1 3 | 1 noise | 2 noise | 3 noise"},
	{"colours", values, "\x1b[1m{\"a\":1}\x1b[0m", `1 noise | 1 {"a":1} | 1 noise`},
	{"prefixes", values, "12:00 {\"b\":2}\napp=\"x\" {\"c\":3}", `1 noise | 1 {"b":2} | 2 noise | 2 {"c":3}`},
	{"log of escaped JSON", values, `DEBUG Call { args: "{\"cmd\":\"ls\"}", id: "c" }`, "1 noise"},
	{"log of a map", values, `DEBUG args=Object {"cmd": String("ls")}`, "1 noise"},
	{"log around JSON", values, `DEBUG m="x" body={"a":1} Span { id: 2 }`, "1 noise"},
	{"padding", values, "\x00\x00\n\x00{\"a\":1}\nok\x00\x00\x00\x00ok", `1 noise | 2 noise | 2 {"a":1} | 3 noise`},
	{"old encoding", values, "d\xe9j\xe0 termin\xe9\x03", "1 noise"},

	// Damage.
	{"appended UTF-16", values, "{}\n{\x00}\x00\n\x00", "1 {} | 2 damaged | 3 noise"},
	{"binary", values, "\x8b\xff\xfea\n\x01\x02 {\"a\":1}", `1 damaged | 2 damaged | 2 {"a":1}`},
	{"bad escapes", values, `{"a":["\d"]}` + "\n" + `{"\u12":1}`, "1 damaged | 2 damaged"},
	{"raw tab", values, "{\"a\":\"\t\"}", "1 damaged"},
	{"cut in a string", values, "{\"a\":\"x\n{\"b\":2}\n", `1 damaged | 2 {"b":2}`},
	{"line break in a string", values, "{\"a\":\"x\ny\",\"b\":1}\n", "1 damaged | 2 damaged"},
	{"cut before a value", values, "{\"a\":\n\n{\"b\":2}\r\n{\"c\":3}\n", `1 damaged | 3 {"b":2} | 4 {"c":3}`},
	{"cut before the last record", values, "{\"a\":[\n{\"b\":2}\n", `1 damaged | 2 {"b":2}`},
	{"cut twice", values, "{\"a\":\n{\"b\":\n{\"c\":3}\nbye\n{}", `1 damaged | 2 damaged | 3 {"c":3} | 4 noise | 5 {}`},
	{"cut after an inner object", values, "{\"a\":{\"b\":2}\n{}", "1 damaged | 2 {}"},
	{"cut list at the margin", values, "{\"a\":[\n{\"b\":1},\n{\"c\":2},\n", "1 damaged"},
	{"end of a record", values, "done\"}]}}\nne\"}}{\"a\":1}", `1 damaged | 2 damaged | 2 {"a":1}`},
	{"end of an element", elements, `[{"a":1},07"},{"b":2}]`, `1 {"a":1} | 1 damaged | 1 {"b":2}`},
	{"garbled behind a prefix", values, `12:00 {"a":?}`, "1 damaged"},
	{"glued", values, `{"a":"x{"b":"}"}{"c":3}`, `1 damaged | 1 {"b":"}"} | 1 {"c":3}`},
	{"garbled indented", values, "{\n \"a\": oops,\n \"b\": [\n  {\"c\": 1}\n ]\n}\n{}", "1 damaged | 7 {}"},
	{"unclosed array", elements, "[{\"a\":1}\n{\"b\":2}", `1 {"a":1} | 1 damaged | 2 {"b":2}`},
	{"cut array", elements, `[{"a":1},{"b":[{"c":1}]`, `1 {"a":1} | 1 damaged`},
	{"garbled element", elements, `[{"a":1},{"b":?},{"c":3},{"d":4}]`, `1 {"a":1} | 1 damaged | 1 {"c":3} | 1 {"d":4}`},
	{"garbled indented element", elements, "[\n {\n  \"a\": ?\n },\n {}\n]\n", "2 damaged | 5 {}"},

	// Events. Up to the first fault, these are what jq 1.8 gives.
	{"events", stream, "{\"a\":[1,\n{}]}", `1 [["a",0],1] | 2 [["a",1],{}] | 2 [["a",1]] | 2 [["a"]]`},
	{"duplicate keys", stream, `{"a":1,"a":"x"}`, `1 [["a"],1] | 1 [["a"],"x"] | 1 [["a"]]`},
	{"top-level events", stream, "[] 1\n\"a\"nan", `1 [[],[]] | 1 [[],1] | 2 [[],"a"] | 2 [[],nan]`},
	{"cut after a leaf", stream, "[1,\n[2,3 ", "1 [[0],1] | 2 [[1,0],2] | 1 damaged"},
	{"cut after a container", stream, "[[]", "1 [[0],[]] | 1 damaged"},
	{"wrong bracket", stream, "[1,2}\n [3]\n[4]", "1 [[0],1] | 1 damaged | 3 [[0],4] | 3 [[0]]"},
	{"trailing comma", stream, `{"a":1,}`, `1 [["a"],1] | 1 damaged`},
	{"events after a cut line", stream, "[1\n[2]", "1 damaged | 2 [[0],2] | 2 [[0]]"},
	{"events after a banner", stream, "hello [1]\n2", "1 noise | 2 [[],2]"},

	// Sequences, whose records are those of jq 1.8.
	{"sequence", seq, "skipped\n\x1e\x1e{\n}[1] 2\n\x1enull", "2 {\n} | 3 [1] | 3 2 | 4 null"},
	{"cut texts", seq, "\x1e{\"a\":\x1e\"b\x1e{}\n", "1 damaged | 1 damaged | 1 {}"},
	{"numbers that may be cut", seq, "\x1e1\x1e2\n\x1e3", "1 damaged | 1 2 | 2 damaged"},
	{"bad text", seq, "\x1e[1,x] 5\n\x1e[3]\n", "1 damaged | 1 5 | 2 [3]"},
	{"no separator", seq, "{}\n", "1 noise"},
	{"events of a sequence", seqStream, "\x1e[1,[2\x1e[3]\n", "1 [[0],1] | 1 damaged | 1 [[0],3] | 1 [[0]]"},
}
