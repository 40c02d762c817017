package jq_test

import (
	"math/rand/v2"
	"strings"
)

// A grammar maps a symbol such as <F> to the texts that it can stand for. The
// first text of each leads to an end soonest.
type grammar map[string][]string

// expand replaces the symbols in text at random, down to the given depth.
func (g grammar) expand(r *rand.Rand, text string, depth int) string {
	var b strings.Builder
	for len(text) > 0 {
		choices := g[text[:min(3, len(text))]]
		if choices == nil {
			b.WriteByte(text[0])
			text = text[1:]
			continue
		}
		choice := choices[r.IntN(len(choices))]
		for depth <= 0 && strings.Contains(choice, text[:3]) {
			choice = choices[r.IntN(len(choices))]
		}
		b.WriteString(g.expand(r, choice, depth-1))
		text = text[3:]
	}
	return b.String()
}

// records has few keys, so that filters find them, in several spellings and repeated.
var records = grammar{
	"<R>": {"<O>", "<O>", "<O>", "<O>", "<O>", "<O>", "<V>"},
	"<O>": {`{"a":<V>,"b":<V>,"c":<V>}`, `{"c":<V>,"a":<V>}`, `{<K>:<V>, <K> : <V>,<K>:<V>}`},
	"<K>": {`"a"`, `"b"`, `"c"`, `"\u0061"`, `""`, `"key"`, `"value"`, `"é\/"`},
	"<V>": {
		"<S>", "<S>", "<S>", "<S>", "{<K>:<V>}", `{"b":<V>,"a":<V>}`, `{"a":<V>,"c":<V>,<K>:<V>}`,
		`[{"a":<V>,"b":<V>},{"b":<V>,"a":<V>}]`, "[<V>]", "[ <V>, <V>,<V> ]",
	},
	"<S>": {
		"null", "true", "false", "0", "1", "1.0", "1e0", "-0", "2.50", "12345678901234567890", "{}", "[]", "[ ]",
		`"a"`, `"x"`, `"\u0078"`, `""`, `"é\n\ud83d\ude42"`, "\"\xff\"", `"{\"b\":1,\"a\":2}"`,
	},
}

// filters has <F> for any expression, <E> for one with paths, and <C> for a condition.
var filters = grammar{
	"<T>": {
		"<F>", "<F>", "<F>", "select(<C>) | <F>", "<P> | <F>", "<P> | select(<C>) | <P>", "<P>, <P>", "<P> // <P>",
		".<k>[<P>]", ".<k>[<L>]", ".<k>[1:] | <F>", "(<F>).<k>", "<P> as $v | <F>",
		"select(<C> and <F>)", "if <C> then <P> elif <C> then empty else <P> end | <F>",
		"def f: <F>; f | <F>", "def f: <C>; select(f)", "def select(f): <P> | f; select(<C>)",
		"def f(g): <F> | g, <F>; f(<F>)", "def f($v; g): $v, v | g; f(<F>; <F>)", "def length: <P>; <P> | length",
		"def f(g; $n): g, (select($n > 0) | <P> | f(<F>; $n - 1)); f(<F>; 2)",
		"def f(g; $n): if $n > 0 then <F> as $v | f(g | <F>; $n - 1) else g end; f(<F>; 2)",
		"def f(g; $n): if $n > 0 then g | f(g; $n - 1) end; f(<E>; 2) |= <F>",
	},
	"<P>": {
		".<k>", ".<k>", ".<k>?", ".<k>.<k>", ".<k>.<k>?", ".<k>?.<k>?", ".<k>[]?", ".<k>[]", ".[]?", ".<k>[0]?",
		".<k>[-1]", `."a"`, ".",
	},
	"<k>": {"a", "b", "c"},
	"<L>": {
		`"x"`, `"a"`, `""`, "null", "true", "false", "1", "1.0", "0", "-1", "2.5", "$text", "$object", "[]", "{}",
		`["a", 0]`, `[[1], ["b"]]`, `"é,x"`,
	},
	"<C>": {
		"<P>", "<P> == <L>", "<L> != <P>", "<P> < <L>", "<P> == <P>", "(<C> and <C>)", "(<C> or <C>)", "(<C> | not)",
		"(<P> | <C>)",
	},
	"<E>": {
		"<P>", "<P>", "(<E>, <E>)", "(<E> | <E>)", "(<E> | select(<C>))", "(<E> // <E>)", ".[$text]?", ".<k>[1:]", "..",
		"first(<E>)", "limit(2; <E>)", "(<E>)?", "if <C> then <E> else <E> end", "getpath(<L>)", "(<F> as $v | <E>)",
		"(<E> | tojson)", "(label $out | <E>, break $out)", ".[<L>]",
	},
	"<F>": {
		"<P>", "<P>", "<P>", "<L>", "$v", "$v.<k>?", "(<P> | <B>)", "(<P> | <B>)?", "<B>", "(<F> | <B>)", "(<F> | <B>)",
		"(<F> | <F>)", "(<F> | <F>)", "(<F>, <F>)", "(<F> // <F>)", "(<F>)?", "(<F>).<k>", "(<F>)[]?", "(<F>)[1:]",
		".[<F>]?", "(<F>)[<F>]", "(<F>)[<F>:<F>]", "select(<C>)", "select(<F>)", "(<C>)", "(-(<F>))",
		"(<F> == <F>)", "(<F> <= <F>)", "(<F> + <F>)", "(<F> - <F>)", "(<F> / <F>)", "(<F> % <F>)",
		"(<F> * <L> | select(length < 99))", "[<F>]", "[<F>, <F>]", "{a: (<F>), b: (<F>)}",
		"{c, a}", "{(<P>, <F>): (<F>)}", `{"\(<F>)"}`, "{$v}", `"<\(<F>)>\(<F>)"`, `@json "\(<F>)"`,
		"if <F> then <F> else <F> end", "if <C> then <F> end",
		"(try (<F>) catch (<F>))", "(try error(<F>) catch (<F>))",
		"(<F> as $v | <F>)", "(<F> as {a: $v, $b} | $b, <F>)",
		"(<F> as [$v, $w] | $w, <F>)", "(<F> as {(<P>): $v} | <F>)",
		"[<F> as [$v] ?// {$v} ?// $v | <F>]", "(label $out | <F>, break $out)",
		"reduce (<F>) as $v (<L>; <F>)", "reduce (<F>) as {a: $v} (.; <F>)", "foreach (<F>) as $v (.; <F>; <F>)",
		"(<E> = <L>)", "(<P> = <F>)", "(<E> |= <F>)", "(<E> += <F>)", "(<E> //= <F>)", "del(<E>)", "del(<P>, <P>)",
		"[path(<E>)]", "pick(<E>)", "[paths(<F>)]", "setpath(<L>; <F>)", "getpath(<F>)", "delpaths(<F>)",
		"map(<F>)", "map_values(<F>)", "with_entries(<F>)", "with_entries(.value |= <F>)", "walk(<P>?)", "walk(<B>?)",
		"first(<F>)", "last(<F>)", "limit(2; <F>)", "skip(1; <F>)", "isempty(<F>)", "any(<F>)", "all(<F>; <F>)",
		"has(<F>)", "contains(<F>)", "inside(<F>)", "index(<F>)", "join(<F>)", "split(<F>)", "ltrimstr(<F>)",
		"sort_by(<F>)", "group_by(<F>)", "unique_by(<F>)", "min_by(<F>)", "max_by(<F>)", "IN(<F>)", "add(<F>)",
		"limit(3; range(<F>))", "limit(4; recurse(<P>))", "fromstream(<F> | tostream)", `gsub("(?<a>[ax])"; <F>)`,
	},
	"<B>": {
		"length", "keys", "keys_unsorted", "type", "not", "tojson", "tostring", "to_entries", "from_entries", "add",
		"values", "objects", "arrays", "scalars", "strings", "first", "last", "reverse", "sort", "unique", "flatten",
		"any", "error", "empty", "..", "[paths]", "[tostream]", "@csv", "@tsv", "@base64", "@sh", "@uri", "@html",
		`has("a")`, `join(",")`, `test("x")`, `IN("x", 1)`, "fromjson", "tonumber", "abs", "floor", "min", "max",
		"explode", "ascii_upcase", "trim", "(arrays | map(arrays) | transpose)", "iterables", `[splits(",")]`,
	},
}
