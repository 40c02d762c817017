package prices

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// LiteLLM's keys for the price of one token.
const (
	inputKey          = "input_cost_per_token"
	cacheWriteKey     = "cache_creation_input_token_cost"
	cacheWriteHourKey = "cache_creation_input_token_cost_above_1hr"
	cacheReadKey      = "cache_read_input_token_cost"
	outputKey         = "output_cost_per_token"
)

// readModels returns the entries that price both input and output.
func readModels(text []byte) map[string]price {
	models := map[string]price{}
	for name, entry := range ndjson.Parse(text).Members() {
		if p := readPrice(entry); p != nil && len(name) > 0 {
			models[normalize(string(name))] = p
		}
	}
	return models
}

// readPrice reads both ways to give tiers: a list under tiered_pricing, and keys
// such as input_cost_per_token_above_200k_tokens.
func readPrice(entry ndjson.Value) price {
	byStart := map[int64]map[string]float64{}
	collect := func(object ndjson.Value, start int64) {
		for member, value := range object.Members() {
			usd, ok := value.Float()
			if !ok || usd < 0 {
				continue
			}
			key, above := cutThreshold(string(member))
			above = max(above, start)
			if byStart[above] == nil {
				byStart[above] = map[string]float64{}
			}
			byStart[above][key] = usd
		}
	}
	collect(entry, 0)
	for step := range entry.Get("tiered_pricing").Elements() {
		for start := range step.Get("range").Elements() {
			collect(step, max(start.Int(), 0))
			break
		}
	}

	_, hasInput := byStart[0][inputKey]
	_, hasOutput := byStart[0][outputKey]
	if !hasInput || !hasOutput {
		return nil
	}
	var p price
	rates := map[string]float64{} // a tier keeps what it does not change
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		maps.Copy(rates, byStart[start])
		p = append(p, newTier(start, rates))
	}
	return p
}

// cutThreshold splits "key_above_200k_tokens" into "key" and 200000.
func cutThreshold(member string) (key string, above int64) {
	const mark = "_above_"
	rest, ok := strings.CutSuffix(member, "k_tokens")
	at := strings.LastIndex(rest, mark)
	if !ok || at < 0 {
		return member, 0
	}
	thousands, err := strconv.ParseUint(rest[at+len(mark):], 10, 32)
	if err != nil {
		return member, 0
	}
	return rest[:at], int64(thousands) * 1000
}

// newTier prices cached tokens like other input, unless they have a price of their own.
func newTier(above int64, rates map[string]float64) tier {
	first := func(keys ...string) float64 {
		for _, key := range keys {
			if usd, ok := rates[key]; ok {
				return usd
			}
		}
		return rates[inputKey]
	}
	return tier{
		above:          above,
		input:          rates[inputKey],
		cacheWrite:     first(cacheWriteKey),
		cacheWriteHour: first(cacheWriteHourKey, cacheWriteKey),
		cacheRead:      first(cacheReadKey),
		output:         rates[outputKey],
	}
}

// addBareNames lists "vendor/model" as "model" too, unless vendors disagree on its
// price. That one vendor gives a model away says nothing about the others.
func addBareNames(models map[string]price) {
	offers := map[string][]price{}
	for name, p := range models {
		bare := withoutProvider(name)
		_, listed := models[bare]
		free := p[0].input == 0 && p[0].output == 0
		if bare != "" && !listed && !free {
			offers[bare] = append(offers[bare], p)
		}
	}
	for bare, offered := range offers {
		if len(slices.CompactFunc(offered, slices.Equal)) == 1 {
			models[bare] = offered[0]
		}
	}
}
