// Package prices estimates what a model's tokens cost, from list prices.
package prices

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Usage counts the tokens of one request, or of several.
type Usage struct {
	Input          int64 // without cached tokens
	CacheWrite     int64
	CacheWriteHour int64 // the part of CacheWrite that is kept for an hour
	CacheRead      int64
	Output         int64
	// Context is the request's whole prompt, which picks the tier. It is 0 for a
	// sum of requests, which is priced at the base tier.
	Context int64
}

// A Table gives prices by model. The nil Table is the built-in one, which has the
// models of Anthropic, OpenAI, Google and Qwen. A Table is safe for concurrent use.
type Table struct {
	models map[string]price
	base   func() *Table // asked about other models; nil in the built-in table

	known      sync.Map // from a name as an agent spells it to its price, or a nil one
	knownCount atomic.Int32
}

// maxKnown keeps an input with ever new model names from filling the memory.
const maxKnown = 1024

// builtInText is written by "just prices". Its first entry gives its date and source.
//
//go:embed builtin.json
var builtInText string

var builtIn = sync.OnceValue(func() *Table { return &Table{models: readModels([]byte(builtInText))} })

// Parse reads a table in the format of LiteLLM's model_prices_and_context_window.json.
// It adds to the built-in table, and wins where both have a model.
func Parse(text []byte) (*Table, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err := ndjson.Check(text); err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	models := readModels(text)
	if len(models) == 0 {
		return nil, errors.New("no model has an input_cost_per_token and an output_cost_per_token")
	}
	addBareNames(models)
	return &Table{models: models, base: builtIn}, nil
}

// Cost returns what u costs in US dollars. ok is false if the model has no price.
func (t *Table) Cost(model string, u Usage) (usd float64, ok bool) {
	if model == "" {
		return 0, false
	}
	if t == nil {
		t = builtIn()
	}
	p := t.price(model)
	if p == nil {
		return 0, false
	}
	return p.tierFor(u.Context).cost(u), true
}

func (t *Table) price(model string) price {
	if p, ok := t.known.Load(model); ok {
		return p.(price)
	}
	p := t.find(spellings(model))
	if t.knownCount.Load() < maxKnown {
		t.knownCount.Add(1)
		t.known.Store(model, p)
	}
	return p
}

func (t *Table) find(names []string) price {
	for _, name := range names {
		if p, ok := t.models[name]; ok {
			return p
		}
	}
	if t.base == nil {
		return nil
	}
	return t.base().find(names)
}

// A price has one tier or more, from the smallest context to the largest.
type price []tier

// A tier has the dollars for one token of each kind. It holds for all of a request
// whose context is above a number of tokens.
type tier struct {
	above                                                int64
	input, cacheWrite, cacheWriteHour, cacheRead, output float64
}

func (p price) tierFor(context int64) tier {
	i := len(p) - 1
	for i > 0 && context <= p[i].above {
		i--
	}
	return p[i]
}

func (t tier) cost(u Usage) float64 {
	hour := min(u.CacheWriteHour, u.CacheWrite)
	return float64(u.Input)*t.input +
		float64(u.CacheWrite-hour)*t.cacheWrite +
		float64(hour)*t.cacheWriteHour +
		float64(u.CacheRead)*t.cacheRead +
		float64(u.Output)*t.output
}
