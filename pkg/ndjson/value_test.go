package ndjson

import (
	"bytes"
	"encoding/json"
	"math/bits"
	"reflect"
	"slices"
	"testing"
)

func TestValue(t *testing.T) {
	v := Parse([]byte(`{"a":1,"t\u0079pe":"\u0078","a":{"b":[1.9,-3,1e30]},"half":"\ud83d!","raw":"` + "\xff" + `","no":null}`))
	var numbers []int64
	for element := range v.Get("a").Get("b").Elements() {
		numbers = append(numbers, element.Int())
	}
	got := []any{numbers, v.Get("type").Is("x"), v.Get("half").Text(), v.Get("raw").Text(), v.Get("no").Kind(), v.Get("no").Get("x").Kind(), v.Get("a").Text()}
	want := []any{[]int64{1, -3, 0}, true, "\ufffd!", "\ufffd", Null, Absent, ""}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func decode(v Value) any {
	switch v.Kind() {
	case Object:
		object := map[string]any{}
		for key, member := range v.Members() {
			object[string([]rune(string(key)))] = decode(member)
		}
		return object
	case Array:
		array := []any{}
		for element := range v.Elements() {
			array = append(array, decode(element))
		}
		return array
	case String:
		return v.Text()
	case Number:
		f, _ := v.Float()
		return f
	case Bool:
		return v.True()
	default:
		return nil
	}
}

func FuzzValue(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\n\"\u00e9"}],"c":-0.5e1, "d" : [ true , null ]}`, `"\ud83d\ude42\ud83d"`, `[01]`, `{"a":1,}`, `[1.]`} {
		f.Add([]byte(seed))
	}
	everything := new(Outline)
	everything.AddAll()
	f.Fuzz(func(t *testing.T, text []byte) {
		lazy, eager := Parse(text), new(Parser).Parse(text, everything)
		var want any
		if json.Unmarshal(text, &want) != nil || len(text) >= MaxDepth {
			decode(lazy)
			decode(eager)
			return
		}
		for _, v := range []Value{lazy, eager} {
			if got := decode(v); v.Kind() == Absent || !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %#v, want %#v", text, got, want)
			}
		}
	})
}

func FuzzRefit(f *testing.F) {
	const record = `{"a":"x","b":{"c":1,"d":[2,"y"]},"e":[{}],"f":null}` + "\n"
	for _, next := range []string{
		record, `{"a":"xxx","b":{"c":{},"d":[-20,""]},"e":7,"f":"z"} `, `{"a":"x","b":{"c":1x`, `{"a":"","b":{"c":12,"D":[]}}`,
		`{"a":1}` + "\n" + `{"a":{}}` + "\n" + `{"a":{"b":2}}`,
	} {
		f.Add([]byte(record+next+"\n"+record), uint8(0))
		f.Add([]byte(record+next+"\n"+record), uint8(255))
	}
	outline := new(Outline)
	outline.Add("b", "d")
	// The bits of lookInto say which lines are decoded, which changes their index.
	f.Fuzz(func(t *testing.T, lines []byte, lookInto uint8) {
		var refitted, fresh index
		for line := range bytes.Lines(lines) {
			got, want := refitted.loadNext(line, outline), fresh.load(line, outline)
			copied := refitted
			if lookInto = bits.RotateLeft8(lookInto, 1); lookInto&1 == 0 {
				copied.nodes, copied.tables = slices.Clone(copied.nodes), slices.Clone(copied.tables)
			}
			if got != want || got >= 0 && !reflect.DeepEqual(decode(Value{x: &copied}), decode(Value{x: &fresh})) {
				t.Fatalf("in %q, %q ends at %d; alone it ends at %d and is %v", lines, line, got, want, decode(Value{x: &fresh}))
			}
			if lookInto&1 == 1 {
				refitted = copied
			}
		}
	})
}
