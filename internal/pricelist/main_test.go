package main

import (
	"strings"
	"testing"
)

func TestConvert(t *testing.T) {
	const source = `{"version":"1.2","providers":[{"id":"openai","models":[
		{"id":"gpt-5.1","match":{"or":[{"equals":"gpt-5.1-2025-11-13"},{"starts_with":"gpt-5.1-codex-"}]},"prices":[
			{"prices":{"input_mtok":9,"output_mtok":9}},
			{"constraint":{"start_date":"2026-01-01"},"prices":{"input_mtok":1,"output_mtok":2}},
			{"constraint":{"start_date":"2027-01-01"},"prices":{"input_mtok":7,"output_mtok":7}}]},
		{"id":"o3","prices":{"input_mtok":{"base":1,"tiers":[{"start":200000,"price":1.5}]},"output_mtok":2}},
		{"id":"gpt-4o-audio","prices":{"input_mtok":1,"output_mtok":2}},
		{"id":"gpt-oss","prices":{}}]}]}`
	const want = `{
"about":{"date":"2026-06-01","source":"@pydantic/genai-prices 1.2, MIT licence, copyright Pydantic Services Inc."},
"gpt-5-1":{"input_cost_per_token":1e-6,"output_cost_per_token":2e-6},
"gpt-5-1-codex":{"input_cost_per_token":1e-6,"output_cost_per_token":2e-6},
"o3":{"input_cost_per_token":1e-6,"input_cost_per_token_above_200k_tokens":1.5e-6,"output_cost_per_token":2e-6}
}
`
	var got strings.Builder
	if err := convert(strings.NewReader(source), &got, "2026-06-01"); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s", err, &got)
	}
}
