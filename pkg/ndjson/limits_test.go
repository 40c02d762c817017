package ndjson

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLongestRecord(t *testing.T) {
	long := "{}\n{\"a\":\"" + strings.Repeat("x", 100) + "\"}\n[]\n"
	want := []string{"1 {}", "2 damaged: the record is longer than the limit of 50 bytes", "3 []"}
	for _, r := range []io.Reader{strings.NewReader(long), iotest.OneByteReader(strings.NewReader(long))} {
		if got, _ := describe(r, Options{MaxRecord: 50}, true); !slices.Equal(got, want) {
			t.Errorf("%T: got %q, want %q", r, got, want)
		}
	}
	got, _ := describe(iotest.OneByteReader(strings.NewReader(long)), Options{Mode: Stream, MaxRecord: 50}, false)
	if want := []string{"1 [[],{}]", "2 damaged", "3 [[],[]]"}; !slices.Equal(got, want) {
		t.Errorf("events: got %q, want %q", got, want)
	}
}

func TestDamageIsFoundBeforeTheLimit(t *testing.T) {
	element := " {\n  \"a\": 1\n },\n"
	input := "[\n {\n  \"a\": [[" + strings.Repeat("\n   1,", 200) + " oops,\n" + strings.Repeat(element, 200) + " {}\n]"
	got, _ := describe(iotest.OneByteReader(strings.NewReader(input)), Options{Mode: Elements, MaxRecord: 2000}, true)
	if len(got) != 202 || got[0] != "2 damaged: expected a value, found 'o' on line 203" {
		t.Errorf("got %d records, the first %q", len(got), got[0])
	}
}

func TestDepthIsCountedAsInJq(t *testing.T) {
	nest := func(opener, closer string, n int) string {
		return strings.Repeat(opener, n) + "1" + strings.Repeat(closer, n)
	}
	const tooDeep = "1 damaged: the record nests deeper than the limit of 10000"
	for input, fits := range map[string]bool{
		nest("[", "]", 10000):      true,
		nest("[", "]", 10001):      false,
		nest(`{"a":`, "}", 5000):   true,
		nest(`{"a":`, "}", 5001):   false,
		strings.Repeat("[", 1<<20): false,
	} {
		want := []string{tooDeep, "2 {}"}
		if fits {
			want[0] = "1 " + input
		}
		if got, _ := describe(strings.NewReader(input+"\n{}"), values, true); !slices.Equal(got, want) {
			t.Errorf("%.8s, %d bytes: got %.70q", input, len(input), got)
		}
	}
}

// Records longer than a batch's buffer are read in parts.
func TestLongRecordsAmongShortOnes(t *testing.T) {
	text := strings.Repeat(`a \"line\" \\\n`, longSize/12)
	oneLine, indented := `{"a":"`+text+`"}`, "{\n \"a\": \""+text+"\"\n}"
	input := "1\n" + oneLine + "\n2\n" + indented + oneLine + "\n" + oneLine[:len(text)] + "\n{}"
	want := []string{"1 1", "2 " + oneLine, "3 2", "4 " + indented, "6 " + oneLine, "7 damaged", "8 {}"}
	for _, options := range []Options{values, elements} {
		if got, err := describe(strings.NewReader(input), options, false); err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v: got %.20q, %v", options, got, err)
		}
	}
}

func TestMemoryFollowsOneHugeRecord(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 300 MB")
	}
	const size, count = partSize + 10<<20, 4
	var readers []io.Reader
	for range count {
		text := io.LimitReader(endless('x'), size)
		readers = append(readers, strings.NewReader(`{"a":"`), text, strings.NewReader("\"}\n"))
	}
	measure := func(b *Batch, length *int) {
		*length = 0
		for record := range b.Records() {
			*length += len(record.Value.Get("a").Quoted())
		}
	}
	before, total := liveBytes(), 0
	for _, length := range Map(t.Context(), From("test", io.MultiReader(readers...)), Options{Workers: 4}, measure) {
		total += *length
		if grown := liveBytes() - before; grown > size*3/2 {
			t.Errorf("records of %d bytes keep %d", size, grown)
		}
	}
	if total != size*count {
		t.Errorf("read %d bytes of %d", total, size*count)
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// These take minutes, not a moment, if recovery is quadratic.
func TestRepeatedDamageKeepsTheNextRecord(t *testing.T) {
	for _, unit := range []string{
		`{"`, "[\n", "{\"a\":\n", `{"a":1}x`, `\"`, "{\"a\":[\n[1],\n", `{"a":"x{"b":1}`, "[{",
		"{\"a\":[\n{\"b\":1}\n,\n", `"a"x{"b":1}`, "1 ",
	} {
		for _, mode := range []Mode{Values, Elements} {
			input := strings.Repeat(unit, 1<<18/len(unit)) + "\nend\n{\"last\":1}\n"
			got, _ := describe(strings.NewReader(input), Options{Mode: mode}, false)
			if last := got[len(got)-1]; !strings.HasSuffix(last, `{"last":1}`) {
				t.Errorf("%q, mode %d: the last record is %q", unit, mode, last)
			}
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for filled := copy(p, []byte{byte(e)}); filled < len(p); {
		filled += copy(p[filled:], p[:filled])
	}
	return len(p), nil
}

func TestAnEndlessLineIsGivenUp(t *testing.T) {
	got, err := describe(io.MultiReader(strings.NewReader("{}\n"), endless('x')), Options{}, false)
	want := []string{"1 {}", "2 damaged"}
	if !slices.Equal(got, want) || err == nil || err.Error() != "line 2 does not end" {
		t.Errorf("got %q, %v; want %q and an error", got, err, want)
	}
}
