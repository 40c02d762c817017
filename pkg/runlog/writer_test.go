package runlog

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// encoding/json takes "Event" for "event", and the last of the two.
func TestARecordHasTheDetailOfItsEvent(t *testing.T) {
	r, err := Decode(ndjson.Parse([]byte(`{"type":"streamq","version":1,"event":"start","Event":"end"}`)))
	if err != nil || r.Event != Start || r.Process == nil {
		t.Errorf("got %+v, %v", r, err)
	}
}

// linesByProcess reads a log back. It fails if a record of the log's own is within a document.
func linesByProcess(t *testing.T, path string) map[string]string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := map[string]string{}
	var id string
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, `{"type":"streamq"`) {
			lines[id] += line
			continue
		}
		record, err := Decode(ndjson.Parse([]byte(line)))
		if err != nil || strings.Count(lines[id], "{") != strings.Count(lines[id], "}") {
			t.Fatalf("%v at %s", err, line)
		}
		id = record.ID
	}
	return lines
}

func TestWritersTakeTurnsAtWholeRecords(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte("a line that was cut"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"": "a line that was cut\n"}
	var writers sync.WaitGroup
	for seed := range uint64(4) {
		id := fmt.Sprint(seed)
		var text string
		for i := range 100 {
			text += fmt.Sprintf("{\"n\":%d}\r\nnoise of %s\n{\n  \"a\": [\n    1\n  ]\n}\n", i, id)
		}
		text += "no newline"
		want[id] = text + "\n"
		writers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			w := NewWriter(path)
			err := w.Record(Record{Event: Start, ID: id, Process: new(events.Process)})
			for rest := text; rest != "" && err == nil; {
				n := min(1+random.IntN(40), len(rest))
				_, err = w.Write([]byte(rest[:n]))
				rest = rest[n:]
			}
			if err != nil || w.Record(Record{Event: End, ID: id, Exit: new(events.Exit)}) != nil {
				t.Error("a write failed: ", err)
			}
		})
	}
	writers.Wait()
	got := linesByProcess(t, path)
	for id := range want {
		if got[id] != want[id] {
			t.Errorf("process %q: got %q", id, got[id])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"version":1,"event":"start","id":"a","time":"2027-01-04T13:37:07.448Z","schema":{},"allow":["denied"]}`)
	f.Add(`{"version":1,"event":"stop","id":"a","check":"max-cost"}`)
	f.Add(`{"version":1,"event":"end","id":"a","exit_status":3,"failures":[{"check":"agent-exit"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Decode(ndjson.Parse([]byte(text)))
		lacksDetail := r.Event == Start && r.Process == nil || r.Event == Stop && r.Failed == nil || r.Event == End && r.Exit == nil
		if err == nil && lacksDetail {
			t.Errorf("%s gave %+v", text, r)
		}
	})
}
