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
		`"a"`, `"x"`, `"\u0078"`, `""`, `"é\n\ud83d"`, "\"\xff\"", `"{\"b\":1,\"a\":2}"`,
	},
}

// filters leans towards what the planner understands, and then strays from it.
var filters = grammar{
	"<T>": {
		"<F>", "<F>", "select(<C>) | <F>", "<P> | <F>", "<P> | select(<C>) | <P>", "<P>, <P>", "<P> // <P>",
		"select(<C> and <F>)", "if <C> then <P> elif <C> then empty else <P> end | <F>",
		"def f: <F>; f | <F>", "def f: <C>; select(f)", "def select(f): <P> | f; select(<C>)", "def not: <P>; select(<C> | not)",
		"def f(g): <F> | g, <F>; f(<F>)", "def f($v; g): $v, v | g; f(<F>; <F>)", "def length: <P>; <P> | length",
		"def f(g; $n): g, (select($n > 0) | <P> | f(<F>; $n - 1)); f(<F>; 2)",
	},
	"<P>": {".<k>", ".<k>", ".<k>?", ".<k>.<k>", ".<k>.<k>?", ".<k>?.<k>?", ".<k>[]?", ".<k>[]", ".[]?", ".<k>[0]?", ".<k>[-1]", `."a"`, "."},
	"<k>": {"a", "b", "c"},
	"<L>": {`"x"`, `"a"`, `""`, "null", "true", "false", "1", "1.0", "-0", "2.5", "$text", "$object", "[]", "{}", `"\ufffd"`},
	"<C>": {
		"<P>", "<P> == <L>", "<L> != <P>", "<P> < <L>", "<P> == <P>", "(<C> and <C>)", "(<C> or <C>)", "(<C> | not)", "(<P> | <C>)",
	},
	"<E>": {"<P>", "<P>", "(<E>, <E>)", "(<E> | <E>)", "(<E> | select(<C>))", "(<E> // <E>)", ".[$text]?", ".<k>[1:]", "..", "(<P> | <L>)", "$v"},
	"<F>": {
		"<P>", "<P>", "<P>", "<L>", "$v", "$v.<k>?", "(<P> | <B>)", "(<P> | <B>)?", "<B>",
		"(<F> | <F>)", "(<F> | <F>)", "(<F>, <F>)", "(<F> // <F>)", "(<F>)?", "(<F>).<k>", "(<F>)[]?", "(<F>)[1:]", ".[<F>]?", "(<F>)[<F>]",
		"select(<C>)", "select(<F>)", "(<C>)", "(<F> == <F>)", "(<F> + <F>)", "(<F> * <F>)", "(<F> - <F>)", "(-(<F>))",
		"[<F>]", "{a: (<F>), b: (<F>)}", "{c, a}", "{(<F>): (<F>)}", `{"\(<F>)"}`, "{$v}", `"<\(<F>)>"`, `@json "\(<F>)"`,
		"if <F> then <F> else <F> end", "if <C> then <F> end", "(try (<F>) catch (<F>))", "(try error(<F>) catch (<F>))",
		"(<F> as $v | <F>)", "(<F> as {a: $v, $b} | $b, <F>)", "(<F> as [$v] ?// {$v} ?// $v | <F>)", "(<F> as {(<F>): $v} | <F>)",
		"reduce (<F>) as $v (<F>; <F>)", "foreach (<F>) as $v (<F>; <F>; <F>)", "(label $out | <F>, break $out)",
		"(<E> = <F>)", "(<E> |= <F>)", "(<E> += <F>)", "(<E> //= <F>)", "del(<E>)", "del(<P>, <P>)", "[path(<E>)]", "pick(<E>)",
		"map(<F>)", "map_values(<F>)", "with_entries(<F>)", "with_entries(.value |= <F>)", "with_entries(select(.value | <C>))",
		"first(<F>)", "last(<F>)", "limit(2; <F>)", "isempty(<F>)", "any(<F>)", "all(<F>; <F>)", "has(<F>)", "contains(<F>)",
		"sort_by(<F>)", "group_by(<F>)", "unique_by(<F>)", "min_by(<F>)", "IN(<F>)", "add(<F>)", "walk(<P>?)",
	},
	"<B>": {
		"length", "keys", "keys_unsorted", "type", "not", "tojson", "tostring", "fromjson", "to_entries", "from_entries", "add",
		"values", "objects", "arrays", "scalars", "strings", "first", "last", "reverse", "sort", "unique", "flatten", "any", "debug",
		"error", "empty", "..", "[paths]", "[tostream]", "@csv", "@base64", "@sh", `has("a")`, `join(",")`, `test("x")`, `IN("x", 1)`,
		"texts", "payload", "is_subagent",
	},
}

// accumulations are the bodies of loops that only assign to their state.
var accumulations = grammar{
	"<A>": {
		"<P> = <V>", "<P> += <V>", "<P> |= <V>", "<P> //= <V>", "<P> *= <V>", "(<P>, <P>) += <V>", ". + <V>", `setpath(["a", $k]; <V>)`,
		"(<A> | <A>)", "(<A> | <A>)", "(<V> as $old | <A> | .old += [$old])", "if <V> then <A> else <A> end",
	},
	"<P>": {".a", ".a[$k]", ".[$k]", ".l", ".l[0]", ".l[1:]", ".l[-1]", ".a.l", ".l[]?", ".s"},
	"<V>": {
		"[$k]", "[$k]", "{($k): [1]}", "{a: {}}", "$k", "null", ".a?", ".l?", ".s?", "[.l?]", "{a: .a?}", ".l?[1:]?", "[.]", "([1], [2])",
	},
}
