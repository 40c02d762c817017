package plan

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// That plans are sound is tested in package jq. These tests are about how much they save.

const record = `{"type":"assistant","message":{"content":[{"type":"text","text":"hi"},{"type":"tool_use","name":"Bash"}],"id":7}}`

func makePlan(t *testing.T, filter string, input Input) Plan {
	t.Helper()
	query, err := gojq.Parse(filter)
	if err != nil {
		t.Fatal(err)
	}
	return Make(query, map[string]any{"$type": "assistant"}, input)
}

func TestRoutesDecideOnTheText(t *testing.T) {
	for filter, want := range map[string]string{
		`select(.type == $type) | .message.id`:                  `7`,
		`select(.type != "assistant" or (.message | not))`:      ``,
		`.message.content[-1].name, .missing // .type`:          `"Bash" "assistant"`,
		`def id: .message.id; select(is_subagent | not) | id`:   `7`,
		`texts, deltas, payload, tool_results, tool_calls.name`: `"hi" "Bash"`,
		`.message | select(.id == 7.0 and length > 1) | .id`:    `{"content":[{"type":"text","text":"hi"},{"type":"tool_use","name":"Bash"}],"id":7} and gojq`,
		`.type.name`: `gojq`,
	} {
		p := makePlan(t, filter, EachRecord)
		ends, certain := p.Route(ndjson.Parse([]byte(record)), nil)
		var got []string
		for _, end := range ends {
			got = append(got, string(end.Raw()))
		}
		if !certain {
			got = []string{"gojq"}
		} else if p.Rest != nil {
			got = append(got, "and gojq")
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %s, want %s", filter, got, want)
		}
	}
}

func TestProjectionsLeaveOutWhatIsNotRead(t *testing.T) {
	const all = `{"message":{"content":[{"text":"hi","type":"text"},{"name":"Bash","type":"tool_use"}],"id":7},"type":"assistant"}`
	for _, c := range []struct {
		filter string
		input  Input
		want   string
	}{
		{`[.]`, EachRecord, `{}`},
		{`{type, message}`, EachRecord, `{"message":{},"type":"assistant"}`},
		{`.message.content | map(.name)`, EachRecord, `{"message":{"content":[{},{"name":"Bash"}]}}`},
		{`del(.type)`, EachRecord, `{"message":{},"type":"assistant"}`},
		{`. as {message: $m} | def f(g): $m | g; f(.id)`, EachRecord, `{"message":{"id":7}}`},
		{`reduce inputs as $e (0; . + $e.message.id)`, NoRecord, `{"message":{"id":7}}`},
		{`group_by(.type) | map(length)`, AllRecords, `{"type":"assistant"}`},
		{`..`, EachRecord, all},
		{`def f: f; f`, EachRecord, all},
	} {
		decoded := new(value.Decoder).Decode(ndjson.Parse([]byte(record)), makePlan(t, c.filter, c.input).Record)
		if got, err := json.Marshal(withoutLayouts(decoded)); err != nil || string(got) != c.want {
			t.Errorf("%s: got %s, %v, want %s", c.filter, got, err, c.want)
		}
	}
}

func withoutLayouts(v any) any {
	switch v := v.(type) {
	case value.Object:
		delete(v, value.LayoutKey)
		for _, member := range v {
			withoutLayouts(member)
		}
	case []any:
		for _, element := range v {
			withoutLayouts(element)
		}
	}
	return v
}
