package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// describe gives each event as its kind, with what a test is likely to be about.
func describe(t *testing.T, input string, want events.Want) string {
	t.Helper()
	var all []string
	for e, err := range Read(t.Context(), ndjson.From("test", strings.NewReader(input)), Options{Want: want}) {
		if err != nil {
			t.Fatal(err)
		}
		if e.Kind != events.SourceEnd && e.Kind != events.SessionEnd && e.Kind != events.ReplyUsage {
			words := append([]string{e.Kind.String(), e.ParentCall}, details(e)...)
			all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
	}
	return strings.Join(all, "; ")
}

func details(e *events.Event) []string {
	wordIf := func(condition bool, word string) string { return map[bool]string{true: word}[condition] }
	switch {
	case e.Block != nil:
		return []string{e.Block.Text}
	case e.Fault != nil:
		return []string{e.Fault.Cause}
	case e.Unknown != nil:
		return []string{e.Unknown.Type, wordIf(e.Unknown.MayBeCall, "call?")}
	case e.Call != nil:
		return []string{e.Call.Tool, e.Call.Subject}
	case e.Outcome != nil:
		return []string{string(e.Outcome.Status)}
	case e.Notice != nil:
		return []string{e.Notice.Text, e.Notice.Name, wordIf(e.Notice.Trouble, "trouble")}
	case e.Report != nil:
		return []string{e.Report.Answer, e.Report.Error, wordIf(e.Report.Remedy == events.Wait, "transient")}
	default:
		return nil
	}
}

const qwenInit = `{"type":"system","subtype":"init","qwen_code_version":"1"}`

func toolResult(isError, content string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","is_error":` + isError + `,"content":"` + content + `"}]}}`
}

// These are the cases that no recording has.
func TestDecoding(t *testing.T) {
	for _, test := range []struct{ name, input, want string }{
		{"rate limit", `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","rateLimitType":"five_hour"}}`, "rate_limit five_hour trouble"},
		{"plugin install", `{"type":"system","subtype":"plugin_install","status":"failed","name":"p","error":"gone"}`, "plugin_install gone p trouble"},
		{"unknown type", qwenInit + `{"type":"novel","subtype":"kind","message":7}`, "init; other novel/kind"},
		{"unknown type outside a run", `{"type":"novel"}`, "noise JSON that is not an event"},
		{"unknown call", qwenInit + `{"type":"novel","run":{"command":"ls"}}`, "init; other novel call?"},
		{"odd fields", `{"type":"assistant","message":{"id":[],"usage":"x","content":[7,{"type":"tool_use","name":"Read","input":3},{"type":"text","text":"hi"}]}}`, "other; tool_call Read; text hi"},
		{"is_error as a string", `{"type":"result","subtype":"success","is_error":"true","result":"no"}`, "result no"},
		{"result that claims nothing", `{"type":"result"}`, "result"},
		{"overload in words", `{"type":"result","is_error":true,"result":"API Error: Overloaded"}`, "result API Error: Overloaded transient"},
		{"status before words", `{"type":"result","is_error":true,"result":"API Error: 400 rate limit is no number"}`, "result API Error: 400 rate limit is no number"},
		{"denial in words", toolResult("true", "This command requires approval"), "tool_result denied"},
		{"denial quoted by a command", toolResult("true", `Exit code 1\nThis command requires approval`), "tool_result error"},
		{"output that starts like a skip", toolResult("false", "Skipped: 3 tests"), "tool_result ok"},
		{
			"quoted API error",
			qwenInit + `{"type":"assistant","message":{"content":[{"type":"text","text":"[API Error: 500]"}],"usage":{"input_tokens":9}}}` +
				`{"type":"result","subtype":"success","result":"[API Error: 500]"}`,
			"init; text [API Error: 500]; result [API Error: 500]",
		},
		{
			"API error glued to a success",
			qwenInit + `{"type":"assistant","message":{"content":[{"type":"text","text":"Half[API Error: 503]"}]}}` +
				`{"type":"result","subtype":"success","result":"Half[API Error: 503]"}`,
			"init; text Half; failure [API Error: 503]; result [API Error: 503] transient",
		},
		{"event glued where a value could stand", `{"type":"user","message":{"type":"conversation_reset","session_id":"s"}`, "damage the record is cut short; reset"},
		{"block where a record was cut", `{"type":"user","message":{"type":"result"}`, "damage the record is cut short"},
		{
			"inline sidechains",
			`{"type":"assistant","sessionId":"s","message":{"content":[{"type":"tool_use","id":"a","name":"Task","input":{"prompt":"A"}},{"type":"tool_use","id":"b","name":"Task","input":{"prompt":"B"}}]}}
			{"type":"user","sessionId":"s","isSidechain":true,"uuid":"1","message":{"content":"B"}}
			{"type":"user","sessionId":"s","isSidechain":true,"uuid":"2","message":{"content":"A"}}
			{"type":"assistant","sessionId":"s","isSidechain":true,"uuid":"3","parentUuid":"1","message":{"content":"done"}}`,
			"init; tool_call Task A; tool_call Task B; prompt b B; prompt a A; text b done",
		},
	} {
		if got := describe(t, test.input, events.WantAll); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestOnlyWhatIsWantedIsDecoded(t *testing.T) {
	const input = `{"type":"stream_event","event":{"type":"content_block_delta","delta":{"text":"Hi"}}}
		{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"Hi"}],"usage":{"input_tokens":1}}}`
	for want, expected := range map[events.Want]string{0: "text Hi", events.WantAll: "text_delta Hi; thinking Hm; text Hi"} {
		if got := describe(t, input, want); got != expected {
			t.Errorf("want %b: got %q, want %q", want, got, expected)
		}
	}
}

func TestEventsKeepNothingOfTheReadBuffer(t *testing.T) {
	paths, _ := filepath.Glob("../../fixtures/*/*.json*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source := func() []ndjson.Source { return ndjson.From("test", bytes.NewReader(text)) }
		dump := func(e events.Event) string {
			details, _ := json.Marshal(struct {
				Block   *events.Block
				Call    *events.Call
				Outcome *events.Outcome
				Usage   *events.Usage
				Report  *events.Report
			}{e.Block, e.Call, e.Outcome, e.Usage, e.Report})
			return fmt.Sprint(e.Kind, e.Session, e.ParentCall, e.TaskID, e.Setup, e.Task, e.Notice, string(details))
		}
		// Owned events are looked at after the read, and lent ones with their record overwritten.
		var owned []*events.Event
		for e, err := range Read(t.Context(), source(), Options{Want: events.WantAll}) {
			if err != nil {
				t.Fatal(err)
			}
			owned = append(owned, e)
		}
		i := 0
		for e, err := range Scan(t.Context(), source(), Options{Want: events.WantAll}) {
			if err != nil {
				t.Fatal(err)
			}
			kept := bytes.Clone(e.Raw)
			clear(e.Raw)
			if got, want := dump(*e), dump(*owned[i]); got != want || !bytes.Equal(kept, owned[i].Raw) {
				t.Fatalf("%s: a lent event is %s, and the owned one %s", path, got, want)
			}
			copy(e.Raw, kept)
			i++
		}
	}
}

func TestRespeltNumbersAndTimes(t *testing.T) {
	const input = `{"type":"result","timestamp":"2026-03-01 10:00:00.5+0100","total_cost_usd":"0.5","usage":{"input_tokens":"7"}}`
	for e, err := range Read(t.Context(), ndjson.From("test", strings.NewReader(input)), Options{}) {
		if err != nil || e.Kind == events.Result && (e.Report.Cost.USD != 0.5 || e.Report.Own.Input != 7 || e.Time.UTC().Hour() != 9) {
			t.Errorf("got %+v at %v, %v", e.Report, e.Time, err)
		}
	}
}
