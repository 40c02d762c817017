package ndjson_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A pausing reader gives a few bytes in each turn.
type pausing struct {
	rest    string
	allowed int
	ended   bool
}

func (p *pausing) Read(into []byte) (int, error) {
	switch {
	case p.rest == "":
		p.ended = true
		return 0, io.EOF
	case p.allowed == 0:
		return 0, ndjson.ErrPaused
	}
	n := copy(into, p.rest[:min(p.allowed, len(p.rest))])
	p.rest = p.rest[n:]
	p.allowed -= n
	return n, nil
}

func TestSourcesReadInTurnsGiveTheRecordsThatEachGivesAlone(t *testing.T) {
	texts := []string{
		"{\"a\":1}\n{\"a\":2}\r\n\n{\"a\":\"" + strings.Repeat("é", 300) + "\"}",
		"[\n  {\n    \"b\": 1\n  },\n  {\"b\": 2}\n]\n",
		"\xff\xfe{\x00}\x00\n\x00{\x00\"\x00c\x00\"\x00:\x001\x00}\x00\n\x00",
		"\xef\xbb\xbfa banner\n{\"d\":\"cut\n{\"d\":2}\n{\"d\":",
	}
	options := ndjson.Options{Mode: ndjson.Elements}
	describe := func(b *ndjson.Batch, lines *[]string) {
		*lines = nil
		for r := range b.Records() {
			*lines = append(*lines, fmt.Sprint(r.Line, r.Fault != nil, string(r.Text)))
		}
	}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		var sources []ndjson.Source
		var readers []*pausing
		for _, text := range texts {
			readers = append(readers, &pausing{rest: text})
			sources = append(sources, ndjson.From("", readers[len(readers)-1])...)
		}
		next := func() (ndjson.Turn, bool) {
			for _, i := range random.Perm(len(readers)) {
				if !readers[i].ended {
					readers[i].allowed = random.IntN(9)
					return ndjson.Turn{Source: &sources[i], Group: int32(i)}, true
				}
			}
			return ndjson.Turn{}, false
		}
		got := make([][]string, len(texts))
		for batch, lines := range ndjson.MapTurns(t.Context(), next, options, describe) {
			got[batch.Turn.Group] = append(got[batch.Turn.Group], *lines...)
		}
		for i, text := range texts {
			var want []string
			for _, lines := range ndjson.Map(t.Context(), ndjson.From("", strings.NewReader(text)), options, describe) {
				want = append(want, *lines...)
			}
			if len(want) < 2 || !slices.Equal(got[i], want) {
				t.Fatalf("seed %d, source %d:\n got %q\nwant %q", seed, i, got[i], want)
			}
		}
	}
}
