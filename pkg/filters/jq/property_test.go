package jq_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq"
	"github.com/streamq/streamq/pkg/ndjson"
)

// checkWaysToRead wants one result whether a filter sees a record in place, as a
// copy of what it can touch, or built anew.
func checkWaysToRead(t *testing.T, filter string, format jq.Format, input string) {
	t.Helper()
	filter = "try (" + filter + ") catch ."
	want := transcript(t, compile(t, "walk(.) | "+filter), jq.Job{Format: format}, input)
	for wrapped, job := range map[string]jq.Job{
		filter:                          {Format: format},
		"inputs | " + filter:            {Format: format, NullInput: true},
		"inputs as $r | $r | " + filter: {Format: format, NullInput: true},
		".[] | " + filter:               {Format: format, Slurp: true},
	} {
		if got := transcript(t, compile(t, wrapped), job, input); got != want {
			t.Fatalf("%s\nas %+v on\n%s\ngot:\n%s\nwant:\n%s", wrapped, job, input, got, want)
		}
	}
}

func checkGeneratedReads(t *testing.T, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	format := jq.Format{Pretty: r.IntN(4) == 0, Indent: " ", Raw: r.IntN(2) == 0, SortKeys: r.IntN(8) == 0}
	input := records.expand(r, strings.Repeat("<R>\n", 12), 4)
	checkWaysToRead(t, filters.expand(r, "<T>", 1+r.IntN(4)), format, input)
}

func TestHowRecordsAreReadChangesNoResult(t *testing.T) {
	for seed := range uint64(1000) {
		checkGeneratedReads(t, seed)
	}
}

func FuzzWaysToRead(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(checkGeneratedReads)
}

// FuzzRecords sets arbitrary input against filters that copy and take it apart.
func FuzzRecords(f *testing.F) {
	f.Add(`{"a":{"b":[1.0,1e2,nan,.5,{"c":"\u00e9\/"}],"b":{ }},"\u0062" : -0.00000001}`)
	f.Fuzz(func(t *testing.T, input string) {
		if ndjson.Check([]byte(input)) != nil {
			t.Skip()
		}
		for _, filter := range []string{".", `select(.a.b? != "x").a[]?`, "del(.b)", "{a}, tojson", "[.. | length?]"} {
			checkWaysToRead(t, filter, jq.Format{Pretty: len(input)%2 == 0, Indent: "\t"}, input)
		}
	})
}

// updates are steps that change a state, and mix it with its earlier versions in
// $old. Wherever @ stands, a value may be replaced by a copy.
var updates = grammar{
	"<U>": {
		".l[<i>] = <V>", ".l += [<V>]", ".l += [<V>, <V>]", ".l |= (.[1:] @)", ".l |= (.[:-1] @) + [$i]", ".l = <L>",
		".l = <L> + <L>", ".l[2:5] = <L>[:3]", ".l[-2:] = [$i]", "del(.l[<i>])", ".l[<i>, <i>] |= [.]",
		".o[<K>] = <V>", ".o[<K>] = <V>", "del(.o[<K>])", "del(.o[<K>, <K>, <K>])", ".o += {(<K>): <V>}", ".o = <O>",
		".o = <O> + <O>", ".o *= {(<K>): {n: $i}}", ".o[] |= select(. != $i)", ".l[<i>] = (<L> | length)",
		`.s += "x"`, `.s = ($old[<n>].s @) + "y"`, "(<U> @ | <U>)", "(. as $before | <U> @ | .kept = $before.l[-3:])",
		".l = [.l as $l | limit(20; $l[]) as $x | $l | .[<i>] = 0 | $x]", ".kept = [<O> | keys_unsorted, length]",
	},
	"<V>": {"$i", "[$i]", "$i", "<L>[<i>]", "<O>[<K>]", "(<L>[:14] | map(numbers))"},
	"<L>": {"(.l @)", "($old[<n>].l @)", "(.l[3:] @)", "($old[<n>].l[:-2] @)"},
	"<O>": {"(.o @)", "($old[<n>].o @)"},
	"<K>": {`"k\($i)"`, `"k\($i * 7 % 31)"`, `"k1"`, `"k\($i - 1)"`},
	"<i>": {"0", "5", "$i % 20", "13"},
	"<n>": {"0", "-1", "-1", "$i / 2"},
}

func checkVersions(t *testing.T, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	filter := fmt.Sprintf(`
		reduce range(30) as $i ([{l: [range(20)], o: INDEX(range(20); "k\(.)"), s: ("s" * 130)}];
			. as $old | . + [last | %s | .l |= if length > 60 then .[:30] end @]) | .[]`,
		updates.expand(r, "<U> @ | <U> @ | <U>", 2))
	got := evaluate(t, compile(t, strings.ReplaceAll(filter, "@", "")), "null")
	want := evaluate(t, compile(t, strings.ReplaceAll(filter, "@", "| tojson | fromjson")), "null")
	if got != want || strings.Contains(got, "error") {
		t.Fatalf("%s\nsharing: %s\ncopying: %s", filter, got, want)
	}
}

func TestUpdatesNeverShowThroughOlderValues(t *testing.T) {
	for seed := range uint64(500) {
		checkVersions(t, seed)
	}
}

func FuzzVersions(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(checkVersions)
}

// Memory shows whether a loop copies its state at each turn, whatever the machine's speed.
func TestUpdatesDoNotCopy(t *testing.T) {
	const turns, bytesPerTurn = 20_000, 2_000
	for _, loop := range []string{
		`def put($k): .[$k] = 1; reduce range($n) as $i ({}; put("k\($i)"))`,
		`{i: 0} | until(.i == $n; .seen["k\(.i)"] = true | .i += 1)`,
		`reduce range($n) as $i ({}; . * {a: {"k\($i)": $i}})`,
		`reduce range($n) as $i ({}; . + {"k\($i)": $i})`,
		`reduce range($n) as $i ([]; . + [$i])`,
		`reduce range($n) as $i (""; . + "text")`,
		`reduce range($n) as $i ([range($n)]; .[1:] + [$i])`,
		`reduce range($n) as $i ([range($n)]; .[:-1] + [$i])`,
		`reduce range($n) as $i (null; setpath(["a", $i]; 1))`,
		`reduce range($n) as $i (INDEX(range($n); .); del(.["\($i)"]) | .x = 1 | del(.x))`,
		`last(foreach range($n) as $i ({}; .a[$i % 2] += [$i]))`,
		`[range($n)] | .[] |= . + 1`,
		`[range($n) | [.]] | add`,
	} {
		program := compile(t, fmt.Sprintf("%d as $n | %s | type", turns, loop))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := evaluate(t, program, "null")
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) / turns; used > bytesPerTurn || got[0] != '"' {
			t.Errorf("%s: got %s with %d bytes for each turn", loop, got, used)
		}
	}
}
