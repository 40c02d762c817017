package filters_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	if filepath.Ext(name) == "" {
		name += ".jsonl"
	}
	text, err := os.ReadFile("../../fixtures/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func judge(t *testing.T, input io.Reader, policy filters.Policy, options agents.Options) filters.Verdict {
	t.Helper()
	j, err := filters.NewJudge(policy)
	if err != nil {
		t.Fatal(err)
	}
	for u, err := range runs.Follow(t.Context(), ndjson.From("input", input), runs.Options{Options: options}) {
		if err != nil {
			t.Fatal(err)
		}
		j.Observe(u)
	}
	return j.Verdict()
}

// summary gives a verdict as its outcome and its checks, a warning with a question mark.
func summary(v filters.Verdict) string {
	words := []string{string(v.Outcome)}
	if v.Retryable {
		words[0] = "retry"
	}
	for _, f := range v.Findings {
		words = append(words, string(f.Check)+map[filters.Level]string{filters.LevelWarn: "?"}[f.Level])
	}
	return strings.Join(slices.Compact(words), " ")
}

type (
	policy = filters.Policy
	only   = []filters.Check
	list   = []string
)

const review = "faults/review-payload"

var judgements = []struct {
	fixture string
	policy  policy
	want    string
}{
	{"faults/baseline", policy{Strict: true}, "pass"},
	{"faults/empty-input", policy{Only: only{"denied"}}, "fail no-events"},
	{"qwen/max-turns", policy{}, "fail no-result"},
	{"claude/api-401", policy{}, "fail run-error"},
	{"claude/hooks-stop-run", policy{}, "fail stopped-by-hook"},
	{"claude/plugin-broken", policy{}, "fail plugin-error"},
	{"qwen/mcp-failed", policy{}, "fail mcp-error"},
	{"qwen/subagent-denied", policy{}, "fail denied"},
	{"claude/schema-never-called", policy{}, "fail no-structured-output"},
	{"claude/plain", policy{Structured: true}, "fail no-structured-output"},
	{"faults/background-agent-abandoned", policy{}, "fail subagent-unfinished"},
	{"faults/spliced-records", policy{}, "fail damaged"},
	{"qwen/dual-output", policy{}, "unknown no-verdict"},
	{"qwen/dual-output", policy{Allow: list{"no-verdict"}}, "pass no-verdict?"},
	{"faults/non-json-noise", policy{Strict: true}, "fail noise"},
	{"faults/non-json-noise", policy{Strict: true, Allow: list{"noise"}}, "pass noise?"},
	{"claude/mcp-slow", policy{}, "pass mcp-not-ready?"},
	{"qwen/subagent-fails", policy{}, "pass subagent-failed?"},
	{"claude/hooks", policy{Only: only{"hook-failed"}}, "pass hook-failed?"},
	{"faults/unpaired-tool-events", policy{}, "pass call-unfinished?"},
	{"claude/empty-answer", policy{}, "pass empty-answer?"},
	{"qwen/model-fallback", policy{}, "pass model-fallback?"},

	{"claude/denied", policy{Allow: list{"denied"}}, "pass denied?"},
	{"claude/denied", policy{Allow: list{"denied:Write", "denied:Read"}}, "fail denied? denied denied?"},
	{"qwen/denied-by-rule", policy{Allow: list{"denied:Bash", "denied:Read"}}, "pass denied?"},
	{"opencode/denied-ask", policy{}, "fail denied"},
	{"opencode/denied-ask", policy{Allow: list{"denied"}}, "fail denied? stopped-early"},
	{"claude/denied", policy{Init: true}, "pass"},
	{"claude/mcp-failed", policy{Init: true}, "fail mcp-error"},

	// What follows from a failure is not reported beside it, but only while that failure stands.
	{"claude/api-429-exhausted", policy{Structured: true, RequireTools: list{"Bash"}, AssertOutput: list{".ok"}}, "retry run-error"},
	{"claude/api-429-exhausted", policy{Allow: list{"run-error"}, RequireTools: list{"Bash"}}, "fail run-error? require-tool"},
	{"claude/api-429-exhausted", policy{RequireServers: list{"github"}}, "fail require-mcp run-error"},

	// A check that was asked for by name fails when it cannot be made.
	{"claude/plain.json", policy{}, "pass"},
	{"claude/plain.json", policy{Init: true}, "fail plugin-error mcp-error"},
	{"gemini/plain", policy{Only: only{"denied"}}, "fail denied"},
	{"qwen/max-turns", policy{Only: only{"run-error"}}, "fail run-error"},
	{"codex/plain", policy{MaxCost: new(100.0)}, "fail max-cost"},
	{"codex/subagent", policy{MaxTokens: new(int64(1e9))}, "fail max-tokens"},
	{"codex/plain", policy{MaxDuration: new(time.Hour)}, "fail max-duration"},
	{"claude/plain.json", policy{MaxToolCalls: new(9)}, "fail max-tool-calls"},
	{"qwen/subagent-nested", policy{MaxToolCalls: new(9)}, "fail max-tool-calls"},
	{"claude/subagent-nested", policy{ForbidTools: list{"WebFetch"}}, "fail forbid-tool"},
	{"qwen/subagent-background", policy{ForbidTools: list{"WebFetch"}}, "fail forbid-tool"},
	{"claude/subagent-nested-forward", policy{ForbidTools: list{"WebFetch"}}, "pass"},
	{"codex/plain", policy{Assert: list{".cost_usd < 1"}}, "fail assert"},
	{"codex/plain", policy{Assert: list{".cost_usd == null"}}, "pass"},

	{review, policy{MaxCost: new(0.01), MaxTokens: new(int64(30)), MaxDuration: new(time.Second), MaxToolCalls: new(2)}, "pass"},
	{review, policy{MaxCost: new(0.009), MaxTokens: new(int64(29)), MaxDuration: new(time.Second - 1), MaxToolCalls: new(1)}, "fail max-tool-calls max-cost max-tokens max-duration"},
	{review, policy{RequireTools: list{"Bash(go test*)"}, ForbidTools: list{"Bash(git*)"}, RequireServers: list{"github"}}, "pass"},
	{review, policy{RequireTools: list{"Edit"}, ForbidTools: list{"Bash(go test*)"}, RequireServers: list{"jira"}}, "fail require-mcp forbid-tool require-tool"},
	{"qwen/denied-by-rule", policy{Only: only{"require-tool"}, RequireTools: list{"Bash"}}, "fail require-tool"},
	{review, policy{Schema: []byte(`{"required":["blockers"]}`), Assert: list{".tool_calls == 2"}, AssertOutput: list{".blockers | length == 0"}}, "pass"},
	{review, policy{Schema: []byte(`{"required":["x"]}`), Assert: list{".runs == 2"}}, "fail schema assert"},
	{review, policy{AssertOutput: list{".blockers[] == 1"}}, "fail assert-output"},
	{review, policy{AssertOutput: list{"true, false"}}, "fail assert-output"},
	{review, policy{AssertOutput: list{".summary"}}, "fail assert-output"},
	{review, policy{AssertOutput: list{"true, error"}}, "fail assert-output"},
	{"claude/plain", policy{AssertOutput: list{".blockers | length == 0"}}, "fail assert-output"},
	{"qwen/schema-ok", policy{AssertOutput: list{`.risk_level != "high"`}}, "fail assert-output"},
	{"qwen/schema-ok-array.json", policy{AssertOutput: list{`.risk_level == "high"`}}, "pass"},
	{"claude/schema-ok.json", policy{AssertOutput: list{`.functions | length == 2`}}, "pass"},
}

func TestJudge(t *testing.T) {
	for i, test := range judgements {
		if got := summary(judge(t, bytes.NewReader(fixture(t, test.fixture)), test.policy, agents.Options{})); got != test.want {
			t.Errorf("case %d, %s: got %q, want %q", i, test.fixture, got, test.want)
		}
	}
}

func TestUnsoundPoliciesAreRefused(t *testing.T) {
	for want, p := range map[string]policy{
		"no check named":         {Only: only{"deny"}},
		"checks nothing without": {Only: only{"max-cost"}},
		"0 or more":              {MaxCost: new(-1.0)},
		"not a tool pattern":     {ForbidTools: list{"Bash(rm"}},
		"cannot resolve remote":  {Schema: []byte(`{"$ref":"https://example.com/s.json"}`)},
		"wrong type":             {Schema: []byte(`{"required":"a"}`)},
	} {
		if _, err := filters.NewJudge(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSchemaNamesTheFailingPath(t *testing.T) {
	const result = `{"type":"result","subtype":"success","structured_output":{"items":[{"properties":{"n":"x"}}]}}`
	for schema, want := range map[string]string{
		`{"required":["a"]}`: " at .",
		`{"properties":{"items":{"items":{"$ref":"#/$defs/items"}}},"$defs":{"items":{"properties":{"properties":{"properties":{"n":{"type":"number"}}}}}}}`: " at .items[0].properties.n",
		`{"dependencies":{"items":["a"]}}`:                       " at .",
		`{"properties":{"items":{"items":[{"type":"number"}]}}}`: " at .items[0]",
		`{"$ref":"#"}`: " at .",
	} {
		v := judge(t, strings.NewReader(result), policy{Schema: []byte(schema)}, agents.Options{})
		if len(v.Findings) != 1 || !strings.HasSuffix(v.Findings[0].Message, want) {
			t.Errorf("%s: got %+v, want %q", schema, v.Findings, want)
		}
	}
}

func TestTotalsDoNotDependOnWorkers(t *testing.T) {
	names, _ := filepath.Glob("../../fixtures/[cqg]*/*.jsonl")
	random := rand.New(rand.NewPCG(2, 2))
	var log []byte
	for len(log) < 4<<20 {
		log = append(log, fixture(t, strings.TrimPrefix(filepath.ToSlash(names[random.IntN(len(names))]), "../../fixtures/"))...)
	}
	want := judge(t, bytes.NewReader(log), policy{}, agents.Options{Workers: 1})
	for _, workers := range []int{2, 3, 8} {
		if got := judge(t, bytes.NewReader(log), policy{}, agents.Options{Want: events.WantAll, Workers: workers}); !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers give %+v, and one gives %+v", workers, got.Totals, want.Totals)
		}
	}
}

func TestAFloodOfBadLinesIsCounted(t *testing.T) {
	input := strings.Repeat("1\n", 300_005) + string(fixture(t, "faults/baseline"))
	v := judge(t, strings.NewReader(input), policy{}, agents.Options{})
	if last := v.Findings[len(v.Findings)-1]; v.Outcome != filters.Pass || last.Message != "skipped 300000 more that are not events" {
		t.Errorf("got %s, ending in %q", summary(v), last.Message)
	}
}

func TestALogKeepsNoHalfWord(t *testing.T) {
	words := strings.Repeat("a ", 2040)
	f := filters.Finding{Detail: words + "ghp_" + strings.Repeat("x", 36)}
	if rest := strings.TrimPrefix(f.Failed().Detail, words); rest != "" {
		t.Errorf("the detail ends in %q, which masking cannot know for a secret", rest)
	}
}
