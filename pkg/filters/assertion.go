package filters

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters/jq"
)

// assertionTime bounds a filter, which can loop for ever.
const assertionTime = 10 * time.Second

type assertion struct {
	filter  string
	program *jq.Program
}

// check says how the assertion fails on a value, if it does. It passes only if
// it yields something and all of that is true.
func (a assertion) check(value []byte) (message, detail string) {
	ctx, cancel := context.WithTimeout(context.Background(), assertionTime)
	defer cancel()
	message = a.filter + " yields nothing"
	for output, err := range a.program.Eval(ctx, value) {
		switch {
		case err != nil:
			return a.filter + " cannot be evaluated", fmt.Sprintf("%v, on %s", err, value)
		case string(output) == "false":
			return a.filter + " is false", string(value)
		case string(output) != "true":
			return a.filter + " is not true", fmt.Sprintf("it gives %s, on %s", output, value)
		}
		message = ""
	}
	if message == "" {
		return "", ""
	}
	return message, string(value)
}

// uncertainField names a total that the filter mentions and that is not known
// for sure. In jq null is less than any number, so ".cost_usd < 1" would pass on
// an unknown cost. A filter that mentions null or exact has allowed for that.
func (a assertion) uncertainField(t Totals) string {
	if strings.Contains(a.filter, "null") || strings.Contains(a.filter, "exact") || strings.Contains(a.filter, "//") {
		return ""
	}
	for _, field := range []struct {
		name    string
		certain bool
	}{
		{"cost_usd", t.CostUSD != nil && t.Exact},
		{"tokens", t.tokensExact},
		{"duration_ms", t.DurationExact},
		{"tool_calls", t.ToolCallsExact},
	} {
		if !field.certain && strings.Contains(a.filter, field.name) {
			return field.name
		}
	}
	return ""
}
