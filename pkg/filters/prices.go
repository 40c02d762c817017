package filters

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Prices give the price of a token, in dollars, by model.
type Prices map[string]Price

// A Price is what each kind of token costs.
type Price struct{ Input, CacheWrite, CacheRead, Output float64 }

// ParsePrices reads a table in the format of LiteLLM's
// model_prices_and_context_window.json. A model is also found without its
// provider's prefix, unless providers disagree on its price.
func ParsePrices(table []byte) (Prices, error) {
	prices := Prices{}
	for model, entry := range ndjson.Parse(table).Members() {
		input, hasInput := entry.Get("input_cost_per_token").Float()
		output, hasOutput := entry.Get("output_cost_per_token").Float()
		if !hasInput || !hasOutput {
			continue
		}
		price := Price{input, input, input, output}
		if write, ok := entry.Get("cache_creation_input_token_cost").Float(); ok {
			price.CacheWrite = write
		}
		if read, ok := entry.Get("cache_read_input_token_cost").Float(); ok {
			price.CacheRead = read
		}
		prices[string(model)] = price
	}
	if len(prices) == 0 {
		return nil, errors.New("no model has an input_cost_per_token and an output_cost_per_token")
	}
	offers := map[string][]Price{}
	for _, model := range slices.Sorted(maps.Keys(prices)) {
		bare := model[strings.LastIndexByte(model, '/')+1:]
		offers[bare] = append(offers[bare], prices[model])
	}
	for bare, offered := range offers {
		if _, listed := prices[bare]; !listed && len(slices.Compact(offered)) == 1 {
			prices[bare] = offered[0]
		}
	}
	return prices, nil
}

func (p Prices) of(model string) (Price, bool) {
	price, ok := p[model]
	if !ok {
		// Claude Code adds the size of the context, as in "claude-opus-5[1m]".
		name, _, _ := strings.Cut(model, "[")
		price, ok = p[name]
	}
	return price, ok
}

// estimate prices all the parts of a run, or none if a model is not listed.
func (p Prices) estimate(parts []part) bool {
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part part) bool { _, ok := p.of(part.spend.Model); return !ok }) {
		return false
	}
	for i := range parts {
		spend := &parts[i].spend
		price, _ := p.of(spend.Model)
		t := spend.Tokens
		usd := float64(t.Input)*price.Input + float64(t.CacheWrite)*price.CacheWrite + float64(t.CacheRead)*price.CacheRead + float64(t.Output)*price.Output
		spend.Cost = events.Cost{USD: usd, Known: true}
	}
	return true
}
