// Pricelist writes the built-in table of pkg/prices, in LiteLLM's format. It reads
// the version and providers of Pydantic's genai-prices from stdin; see "just prices".
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	if err := convert(os.Stdin, os.Stdout, time.Now().Format(time.DateOnly)); err != nil {
		log.Fatal(err)
	}
}

// wanted matches, for each provider, the models that are taken from it. The list has
// no entry for Alibaba's own service, so Qwen's prices are those of OpenRouter.
var wanted = map[string]*regexp.Regexp{
	"anthropic":  regexp.MustCompile(`^claude-([3-9]|[a-z]{3})`),
	"openai":     regexp.MustCompile(`^(gpt-([4-9]|oss)|o\d|codex)`),
	"google":     regexp.MustCompile(`^gemini-[2-9]`),
	"openrouter": regexp.MustCompile(`^qwen/`),
}

var (
	notForCoding = regexp.MustCompile(`audio|realtime|live|image|vision|-vl-|tts|transcribe|search|:|\.ft-`)
	// movable matches a name that will be another model's one day.
	movable = regexp.MustCompile(`^\D*-latest$`)
	dated   = regexp.MustCompile(`-(latest|20\d{6}|20\d\d-\d\d-\d\d)$`)
	version = regexp.MustCompile(`(\d)\.(\d)`)
)

// keys gives LiteLLM's name for each price.
var keys = map[string]string{
	"input_mtok":          "input_cost_per_token",
	"cache_write_mtok":    "cache_creation_input_token_cost",
	"cache_write_1h_mtok": "cache_creation_input_token_cost_above_1hr",
	"cache_read_mtok":     "cache_read_input_token_cost",
	"output_mtok":         "output_cost_per_token",
}

type list struct {
	Version   string
	Providers []struct {
		ID     string
		Models []model
	}
}

type model struct {
	ID     string
	Match  match
	Prices json.RawMessage // rates, or a list of periods
}

type match struct {
	Equals     string
	StartsWith string `json:"starts_with"`
	Or, And    []match
}

type period struct {
	Constraint struct {
		StartDate string `json:"start_date"`
	}
	Prices map[string]rate
}

// A rate is in dollars for a million tokens.
type rate struct {
	Base  float64
	Tiers []struct {
		Start int
		Price float64
	}
}

// UnmarshalJSON also takes a plain number, which is a rate without tiers.
func (r *rate) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return json.Unmarshal(text, &r.Base)
	}
	type fields rate
	return json.Unmarshal(text, (*fields)(r))
}

func convert(in io.Reader, out io.Writer, today string) error {
	var source list
	if err := json.NewDecoder(in).Decode(&source); err != nil {
		return err
	}
	entries := map[string]string{}
	for _, provider := range source.Providers {
		for _, m := range provider.Models {
			if !wanted[provider.ID].MatchString(m.ID) || notForCoding.MatchString(m.ID) {
				continue
			}
			rates, err := m.ratesOn(today)
			if err != nil {
				return fmt.Errorf("%s: %w", m.ID, err)
			}
			if rates["input_mtok"].Base == 0 || rates["output_mtok"].Base == 0 {
				continue
			}
			for _, name := range append(m.Match.names(), m.ID) {
				if !movable.MatchString(name) && !notForCoding.MatchString(name) && !strings.HasSuffix(name, "-2025") {
					entries[tidy(name)] = entry(rates)
				}
			}
		}
	}

	const credit = "@pydantic/genai-prices %s, MIT licence, copyright Pydantic Services Inc."
	lines := []string{fmt.Sprintf(`"about":{"date":%q,"source":%q}`, today, fmt.Sprintf(credit, source.Version))}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		// A snapshot is found under its model's name.
		if undated := dated.ReplaceAllString(name, ""); undated == name || entries[undated] != entries[name] {
			lines = append(lines, fmt.Sprintf("%q:%s", name, entries[name]))
		}
	}
	_, err := fmt.Fprintf(out, "{\n%s\n}\n", strings.Join(lines, ",\n"))
	return err
}

func (m model) ratesOn(day string) (rates map[string]rate, err error) {
	if m.Prices[0] == '{' {
		err = json.Unmarshal(m.Prices, &rates)
		return rates, err
	}
	var periods []period
	err = json.Unmarshal(m.Prices, &periods)
	for _, p := range periods {
		if p.Constraint.StartDate <= day {
			rates = p.Prices
		}
	}
	return rates, err
}

// names takes a prefix for a whole name: claude-opus-4-1 is no prefix of claude-opus-4-10.
func (m match) names() (names []string) {
	if name := m.Equals + m.StartsWith; name != "" {
		names = append(names, strings.TrimRight(name, "-@"))
	}
	for _, inner := range slices.Concat(m.Or, m.And) {
		names = append(names, inner.names()...)
	}
	return names
}

func tidy(name string) string {
	return version.ReplaceAllString(strings.TrimPrefix(name, "qwen/"), "$1-$2")
}

func entry(rates map[string]rate) string {
	var members []string
	add := func(key string, perMillion float64) {
		members = append(members, fmt.Sprintf("%q:%se-6", key, strconv.FormatFloat(perMillion, 'f', -1, 64)))
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		r, ok := rates[name]
		if !ok {
			continue
		}
		add(keys[name], r.Base)
		for _, tier := range r.Tiers {
			add(fmt.Sprintf("%s_above_%dk_tokens", keys[name], tier.Start/1000), tier.Price)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}
