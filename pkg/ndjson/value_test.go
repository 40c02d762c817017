package ndjson

import (
	"encoding/json"
	"reflect"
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
	const record = `{"a":"x","b":{"c":1,"d":[2,"y"]},"e":[{}],"f":null}`
	for _, next := range []string{record, `{"a":"xxx","b":{"c":{},"d":[-20,""]},"e":7,"f":"z"} `, `{"a":"x","b":{"c":1x`, `{"a":"","b":{"c":12,"D":[]}}`} {
		f.Add([]byte(record), []byte(next))
	}
	outline := new(Outline)
	outline.Add("b", "d")
	f.Fuzz(func(t *testing.T, first, second []byte) {
		if len(first) == 0 || len(second) == 0 {
			return
		}
		var refitted, fresh index
		refitted.loadNext(first, outline)
		got, want := refitted.loadNext(second, outline), fresh.load(second, outline)
		if got != want || got >= 0 && !reflect.DeepEqual(decode(Value{x: &refitted}), decode(Value{x: &fresh})) {
			t.Errorf("after %q, %q ends at %d and is %v; alone it ends at %d", first, second, got, decode(Value{x: &refitted}), want)
		}
	})
}
