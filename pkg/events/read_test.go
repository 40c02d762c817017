package events

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/ndjson"
)

// describe gives each event as its kind, with what a test is likely to be about.
func describe(t *testing.T, input string, want Want) string {
	t.Helper()
	var all []string
	for e, err := range Read(t.Context(), ndjson.From("test", strings.NewReader(input)), Options{Want: want}) {
		if err != nil {
			t.Fatal(err)
		}
		words := []string{e.Kind.String(), e.ParentCall, e.Text}
		switch {
		case e.Kind == End:
			continue
		case e.Call != nil:
			words = append(words, e.Call.Tool, e.Call.Subject)
		case e.Outcome != nil:
			words = append(words, string(e.Outcome.Status))
		case e.Notice != nil:
			words = append(words, e.Notice.Name, map[bool]string{true: "trouble"}[e.Notice.Trouble])
		case e.Report != nil:
			words = append(words, e.Report.Answer, e.Report.Error, map[bool]string{true: "transient"}[e.Report.Transient])
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(all, "; ")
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
		{"unknown type", `{"type":"novel","subtype":"kind","message":7}`, "other novel/kind"},
		{"odd fields", `{"type":"assistant","message":{"id":[],"usage":"x","content":[7,{"type":"tool_use","name":"Read","input":3},{"type":"text","text":"hi"}]}}`, "tool_call Read; text hi"},
		{"is_error as a string", `{"type":"result","subtype":"success","is_error":"true","result":"no"}`, "result no"},
		{"result that claims nothing", `{"type":"result"}`, "result no reason is given"},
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
		if got := describe(t, test.input, WantAll&^WantUsage); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestOnlyWhatIsWantedIsDecoded(t *testing.T) {
	const input = `{"type":"stream_event","event":{"type":"content_block_delta","delta":{"text":"Hi"}}}
		{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"Hi"}],"usage":{"input_tokens":1}}}`
	for want, events := range map[Want]string{0: "text …", WantAll: "text_delta Hi; thinking Hm; text Hi; usage"} {
		if got := describe(t, input, want); got != events {
			t.Errorf("want %b: got %q, want %q", want, got, events)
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
		var dumps [2][]byte
		for overwrite := range dumps {
			for e, err := range Read(t.Context(), ndjson.From("test", bytes.NewReader(text)), Options{Want: WantAll}) {
				if err != nil {
					t.Fatal(err)
				}
				if overwrite == 1 {
					clear(e.Raw)
				}
				e.Raw = nil
				dump, _ := json.Marshal(e)
				dumps[overwrite] = append(dumps[overwrite], dump...)
			}
		}
		if !bytes.Equal(dumps[0], dumps[1]) || len(dumps[0]) == 0 {
			t.Errorf("%s: the events change when the buffer is overwritten", path)
		}
	}
}

func TestRespeltNumbersAndTimes(t *testing.T) {
	const input = `{"type":"result","timestamp":"2026-03-01 10:00:00.5+0100","total_cost_usd":"0.5","usage":{"input_tokens":"7"}}`
	for e, err := range Read(t.Context(), ndjson.From("test", strings.NewReader(input)), Options{}) {
		if err != nil || e.Kind == Result && (e.Report.Cost.USD != 0.5 || e.Report.Own.Input != 7 || e.Time.UTC().Hour() != 9) {
			t.Errorf("got %+v at %v, %v", e.Report, e.Time, err)
		}
	}
}

func TestLinesAreCountedAlikeQuotedOrNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		text := make([]byte, random.IntN(40))
		for i := range text {
			text[i] = "\n\\n\"\taaaaaa"[random.IntN(11)]
		}
		quoted, _ := json.Marshal(string(text))
		if got, want := countQuotedLines(quoted[1:len(quoted)-1]), countLines(string(text)); got != want {
			t.Fatalf("%s: got %d lines, want %d", quoted, got, want)
		}
	}
}
