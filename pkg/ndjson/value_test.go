package ndjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestValue(t *testing.T) {
	v := Parse([]byte(`{"a":1,"t\u0079pe":"\u0078","a":{"b":[1.9,-3,1e30]},"half":"\ud83d!","no":null,` +
		"\"raw\":\"\xffa\xffb\"}"))
	var numbers []int64
	for element := range v.Get("a").Get("b").Elements() {
		numbers = append(numbers, element.Int())
	}
	for i, check := range [][2]any{
		{numbers, []int64{1, -3, 0}},
		{v.Get("type").Is("x"), true},
		{v.Get("type").Is(`\u0078`), false},
		{string(v.Get("type").QuotedKey()), `t\u0079pe`},
		{v.Get("half").Text(), "\ufffd!"},
		{v.Get("raw").Text(), "\ufffda\ufffdb"},
		{v.Get("no").Kind(), Null},
		{v.Get("no").Get("x").Kind(), Absent},
		{v.Get("a").Text(), ""},
		{v.Get("a").Is(""), false},
	} {
		if !reflect.DeepEqual(check[0], check[1]) {
			t.Errorf("check %d: got %v, want %v", i, check[0], check[1])
		}
	}
}

// Which of these are numbers was taken from jq 1.8.
func TestNumbersOfJq(t *testing.T) {
	const largest = "1.7976931348623157e+308"
	for text, want := range map[string]string{
		"-0.10e+2": "-0.10e+2", ".50": "0.50", "-08": "-8", "00": "0", "1.": "1", "1.e3": "1e3", "+.5": "0.5",
		"nan": "null", "-NaN": "null", "sNaN": "null", "NaN0": "null", "Infinity": largest, "-iNf": "-" + largest,
	} {
		v := Parse([]byte("[" + text + "]")).first(Array)
		if got := string(StandardNumber(v.Raw())); v.Kind() != Number || got != want || v.Standard() != (text == want) {
			t.Errorf("%s: kind %d, standard %v, rewritten as %s; want %s", text, v.Kind(), v.Standard(), got, want)
		}
		f, finite := v.Float()
		if math.IsNaN(f) != (want == "null") || finite != (want != "null" && !strings.HasSuffix(want, largest)) {
			t.Errorf("%s: Float gives %v, %v", text, f, finite)
		}
	}
	for text := range strings.FieldsSeq(". -. - + 1e 1e+ e1 nan1 infi 0x10 1_0 1.2.3 --1 1true nulll ſnan") {
		if Parse([]byte(text)).Kind() != Absent {
			t.Errorf("%s is read as a value", text)
		}
	}
}

func TestCheck(t *testing.T) {
	for text, want := range map[string]string{
		" [1] ": "<nil>",
		" ":     "there is no value",
		"[1":    "the record is cut short",
		"1 2":   "expected one value, found '2' after it",
	} {
		if got := fmt.Sprint(Check([]byte(text))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// appendStandard writes v again from its parts, with standard numbers.
func appendStandard(text []byte, v Value) []byte {
	switch v.Kind() {
	case Object:
		text = append(text, '{')
		for _, member := range v.Members() {
			text = fmt.Appendf(text, `"%s":`, member.QuotedKey())
			text = append(appendStandard(text, member), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), '}')
	case Array:
		text = append(text, '[')
		for element := range v.Elements() {
			text = append(appendStandard(text, element), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), ']')
	case Number:
		return append(text, StandardNumber(v.Raw())...)
	default:
		return append(text, v.Raw()...)
	}
}

// decode builds what encoding/json would, and finds each member by its key.
func decode(v Value) any {
	switch v.Kind() {
	case Object:
		object := map[string]any{}
		for key := range v.Members() {
			object[string([]rune(string(key)))] = decode(v.Get(string(key)))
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
	for _, seed := range []string{
		`{"a":[1,{"b":"\n\"\u00e9"}],"c":-0.5e1, "d" : [ true , null ]}`, `"\ud83d\ude42\ud83d"`,
		`[01,.5,nan]`, `{"a":1,}`, `["\x"]`, "{\"\t\":1}", `{"a":1,"\u0061":2}`,
		`{"a":0,"b":12345678,"c":123456789,"d": null,"e":"x", "":"\\","f":1.5}`, `{"a":00}`, `{"a":nullx}`, `{"a":1x}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if len(text) < MaxDepth {
			checkValue(t, text)
			// Members take the short way only after a string, and well before the end.
			checkValue(t, fmt.Appendf(nil, `["",%s,"%100s"]`, text, ""))
		}
	})
}

func checkValue(t *testing.T, text []byte) {
	t.Helper()
	v := Parse(text)
	accepted := v.Kind() != Absent
	if json.Valid(text) != (accepted && v.Standard()) || accepted != (Check(text) == nil) {
		t.Fatalf("%q: accepted %v, standard %v, Check %v", text, accepted, v.Standard(), Check(text))
	}
	if rewritten := appendStandard(nil, v); accepted && !json.Valid(rewritten) {
		t.Fatalf("%q is accepted, but its parts make %q", text, rewritten)
	}
	var want any
	if json.Unmarshal(text, &want) == nil && utf8.Valid(text) && !reflect.DeepEqual(decode(v), want) {
		t.Fatalf("%q: got %#v, want %#v", text, decode(v), want)
	}
}

// The sizes lie around the one at which a record outgrows its key table.
func TestGetKeepsObjectsApart(t *testing.T) {
	for count := 120; count < 135; count++ {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, `"k%d":{"id":%d},`, i, i)
		}
		v := Parse([]byte(`{"id":"first",` + text.String() + `"id":"last"}`))
		for i := range count {
			member := v.Get(fmt.Sprint("k", i))
			if member.Get("id").Int() != int64(i) || member.Get("k0").Exists() || member.Get("id").Get("id").Exists() {
				t.Fatalf("of %d members, number %d is %s", count, i, member.Raw())
			}
		}
		if !v.Get("id").Is("last") {
			t.Fatalf("of %d members, id is %s", count, v.Get("id").Raw())
		}
	}
}

func FuzzUnescape(f *testing.F) {
	for _, seed := range []string{
		`a\n\"\u00e9`, `\ud83d\ude42\ud83d\u0041\udc00`, `\ud83d\n`, `\x`, `\u12`, `\'`, `a\`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, quoted []byte) {
		got, ok := unescape(make([]byte, 0, len(quoted)), quoted)
		want, wantOK := unescapePortable(nil, quoted)
		if ok != wantOK || ok && !bytes.Equal(got, want) {
			t.Fatalf("%q: got %q, %v; the portable twin gives %q, %v", quoted, got, ok, want, wantOK)
		}
	})
}

func denseRecord(element string, count int) []byte {
	array := "[" + strings.Repeat(element+",", count-1) + element + "]"
	spaces := strings.Repeat(" ", largeSize)
	return fmt.Appendf(nil, `{"id":1,"in":{"a":%s,"\u0062":[[%s]],"c":[%s]}}`, array, array, spaces)
}

func TestDenseRecordIsReadLikeAnyOther(t *testing.T) {
	for _, element := range []string{"0", `{"a":[]}`} {
		text := denseRecord(element, minNodes)
		v := Parse(text)
		if !v.x.overflowed {
			t.Fatalf("%s: the index did not overflow", element)
		}
		first := v.Get("in").Get("a").first(Array)
		if !bytes.Equal(appendStandard(nil, v), bytes.ReplaceAll(text, []byte(" "), nil)) {
			t.Errorf("%s: the parts do not make the record", element)
		}
		if string(first.Raw()) != element || v.Get("id").Int() != 1 || v.Get("in").Get("b").Kind() != Array {
			t.Errorf("%s: a part is wrong", element)
		}
	}
}

func TestDenseRecordTakesLittleMemory(t *testing.T) {
	text := denseRecord("0", 1<<20)
	before := liveBytes()
	v, count := Parse(text), 0
	for range v.Get("in").Get("a").Elements() {
		count++
	}
	if grown := liveBytes() - before; count != 1<<20 || grown > len(text) {
		t.Errorf("%d elements in %d bytes keep %d bytes", count, len(text), grown)
	}
	runtime.KeepAlive(v)
}
