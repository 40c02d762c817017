package prices_test

import (
	"math"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/prices"
)

const million = 1_000_000

func TestBuiltInNames(t *testing.T) {
	var table *prices.Table
	usage := prices.Usage{Input: million, CacheRead: million, Output: million}
	for listed, spellings := range map[string][]string{
		"claude-sonnet-4-5": {
			"claude-sonnet-4-5-20250929", "claude-sonnet-4-5[1m]", "Claude-Sonnet-4.5",
			"anthropic/claude-sonnet-4.5", "openrouter/anthropic/claude-sonnet-4.5", "claude-sonnet-4-5@20250929",
			"global.anthropic.claude-sonnet-4-5-20250929-v1:0[1m]",
			"arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
		},
		"claude-3-5-sonnet":      {"claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet-latest"},
		"claude-opus-4-6":        {"us.anthropic.claude-opus-4-6-v1"},
		"claude-opus-4":          {"claude-opus-4-20250514"},
		"gpt-5.1":                {"gpt-5.1-2025-11-13", "azure/gpt-5.1-codex"},
		"gemini-2.5-pro":         {"models/gemini-2.5-pro"},
		"gemini-3.1-pro-preview": {"gemini-3.1-pro-preview-customtools"},
		"qwen3-coder-plus":       {"qwen/qwen3-coder-plus", "qwen3-coder-plus-2025-09-23"},
	} {
		want, _ := table.Cost(listed, usage)
		for _, name := range spellings {
			if got, ok := table.Cost(name, usage); !ok || got != want || got == 0 {
				t.Errorf("%s costs %v, want %v as %s does", name, got, want, listed)
			}
		}
	}
	for _, name := range []string{
		"", "/", "[1m]", "about", "sonnet", "auto", "<synthetic>", "claude-opus-4-10", "claude-opus-4-99-20990101",
		"claude-sonnet-4-5-mini", "my-claude-sonnet-4-5", "gpt-5.99", "gpt-5-turbo", "gemini-2.5-pro-tts",
		"qwen3-coder:free", "gemini-pro-latest",
	} {
		if got, ok := table.Cost(name, usage); ok {
			t.Errorf("%q costs %v, want no price", name, got)
		}
	}
}

const file = "\ufeff" + `{
	"sample_spec": {"input_cost_per_token": "the price"},
	"plain": {"input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6},
	"cached": {
		"input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6, "cache_read_input_token_cost": 1e-7,
		"cache_creation_input_token_cost": 3e-6, "cache_creation_input_token_cost_above_1hr": 5e-6,
		"input_cost_per_token_above_200k_tokens": 4e-6, "input_cost_per_token_above_200k_tokens_priority": 9,
		"cache_creation_input_token_cost_above_1hr_above_200k_tokens": 8e-6
	},
	"cloud/tiered": {"tiered_pricing": [
		{"range": [0, 32000], "input_cost_per_token": 1e-6, "output_cost_per_token": 5e-6},
		{"range": [32000.0, 128000.0], "input_cost_per_token": 2e-6, "output_cost_per_token": 9e-6}
	]},
	"a/disputed": {"input_cost_per_token": 1e-6, "output_cost_per_token": 1e-6},
	"b/disputed": {"input_cost_per_token": 2e-6, "output_cost_per_token": 1e-6},
	"local/gift": {"input_cost_per_token": 0, "output_cost_per_token": 0},
	"vendor/models/": {"input_cost_per_token": 1e-6, "output_cost_per_token": 0},
	"negative": {"input_cost_per_token": -1, "output_cost_per_token": -1},
	"gpt-5": {"input_cost_per_token": 7e-6, "output_cost_per_token": 7e-6}
}`

func TestCost(t *testing.T) {
	table, err := prices.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	type usage = prices.Usage
	for _, test := range []struct {
		model string
		usage usage
		want  float64
	}{
		{"plain", usage{Input: million, CacheWrite: million, CacheRead: million, Output: million}, 5},
		{"cached", usage{CacheRead: million}, 0.1},
		{"cached", usage{CacheWrite: 2 * million, CacheWriteHour: million}, 8},
		{"cached", usage{Input: million, Context: 200_000}, 1},
		{"cached", usage{Input: million, Output: million, Context: 200_001}, 6},
		{"cached", usage{CacheWrite: million, CacheWriteHour: million, Context: 200_001}, 8},
		{"tiered", usage{Output: million}, 5},
		{"tiered", usage{Output: million, CacheRead: million, Context: 500_000}, 11},
		{"b/disputed", usage{Input: million}, 2},
		{"local/gift", usage{Input: million}, 0},
		{"gpt-5-2025-08-07", usage{Input: million}, 7},
		{"claude-opus-4-6", usage{CacheWrite: 100_000, CacheWriteHour: 100_000}, 1},
	} {
		for range 2 { // the second answer is a remembered one
			if got, ok := table.Cost(test.model, test.usage); !ok || math.Abs(got-test.want) > 1e-9 {
				t.Errorf("%s, %+v: got %v, %v, want %v", test.model, test.usage, got, ok, test.want)
			}
		}
	}
	for _, model := range []string{"", "other/", "disputed", "gift", "negative", "sample_spec"} {
		if got, ok := table.Cost(model, usage{Input: 1}); ok {
			t.Errorf("%q costs %v, want no price", model, got)
		}
	}
}

func TestParseSaysWhyItRefusesAFile(t *testing.T) {
	for text, cause := range map[string]string{
		"":  "not JSON",
		"{": "not JSON",
		`{"m":{"input_cost_per_token":1,"output_cost_per_token":1},}`: "not JSON",
		"[]":                               "no model",
		`{"m":{"input_cost_per_token":1}}`: "no model",
	} {
		if _, err := prices.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(file), "x/cached-20250101[1m]", int64(300_000))
	f.Fuzz(func(t *testing.T, text []byte, model string, context int64) {
		table, _ := prices.Parse(text)
		usd, ok := table.Cost(model, prices.Usage{Input: 1, CacheWrite: 1, Output: 1, Context: context})
		if usd < 0 || math.IsNaN(usd) || !ok && usd != 0 {
			t.Errorf("got %v, %v", usd, ok)
		}
	})
}

func BenchmarkCost(b *testing.B) {
	var table *prices.Table
	for b.Loop() {
		table.Cost("claude-sonnet-4-5-20250929", prices.Usage{Input: 10, Output: 10})
	}
}
