// Package genai holds what Gemini CLI and its fork Qwen Code have in common.
package genai

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Tokens reads counts where the prompt includes the cache, and only the total is
// sure to include thinking.
func Tokens(prompt, cached, output, total ndjson.Value, out *events.Sink) events.Tokens {
	tokens := field.Counts{Input: prompt, CacheRead: cached, Output: output}.Tokens(out)
	tokens.Output = max(tokens.Output, field.TokenCount(total, out)-tokens.Input)
	return tokens.WithoutCached()
}

// SilentExitCode reads the line that stands for a failed command which printed
// nothing. It is 0 for any other output.
func SilentExitCode(output ndjson.Value) int {
	const lead = "Command exited with code: "
	if !field.HasPrefix(output, lead) {
		return 0
	}
	return field.LeadingNumber(output.Text()[len(lead):])
}
