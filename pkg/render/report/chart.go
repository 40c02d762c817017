package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// A chart shows the main agent's context and cost, reply by reply. Its heights are in percent.
type chart struct {
	Peak, Cost, Replies       string
	Bars                      []bar
	HasMisses, HasCompactions bool
	// CostLine holds the points of a line. It is empty if the replies have no cost.
	CostLine string
}

type bar struct {
	Top, CachedTop    float64
	Title, Target     string
	Missed, Compacted bool
}

// maxBars is how many bars can be told apart. With more replies, one bar stands for several.
const maxBars = 120

func (s *section) chartOf(e *explain.Explanation) *chart {
	points := e.Context
	if len(points) < 3 || e.Partial || len(s.addresses.ofMain) == 0 {
		return nil
	}
	peak := float64(e.PeakContext())
	c := &chart{Peak: phrase.Rounded(e.PeakContext()), Replies: phrase.Grouped(int64(len(points)))}
	size := (len(points) + maxBars - 1) / maxBars
	var cost events.Cost
	var costs []float64
	for group := range slices.Chunk(points, size) {
		at := 0 // of the group's largest
		var b bar
		for k, p := range group {
			cost = cost.Plus(p.Cost)
			if p.Tokens.Context() > group[at].Tokens.Context() {
				at = k
			}
			b.Missed = b.Missed || p.Missed > 0
			b.Compacted = b.Compacted || p.Compacted
		}
		largest := group[at]
		b.Top = percent(peak-float64(largest.Tokens.Context()), peak)
		b.CachedTop = percent(peak-float64(largest.Tokens.CacheRead), peak)
		b.Title = barTitle(len(c.Bars)*size+at+1, largest)
		b.Target = s.addresses.atOrAfter(largest.Line)
		c.HasMisses = c.HasMisses || b.Missed
		c.HasCompactions = c.HasCompactions || b.Compacted
		c.Bars = append(c.Bars, b)
		costs = append(costs, cost.USD)
	}
	if cost.USD > 0 {
		c.Cost = phrase.Cost(cost)
		c.CostLine = risingLine(costs)
	}
	return c
}

func barTitle(number int, p explain.Point) string {
	title := fmt.Sprintf("Reply %d: %s tokens in, %s of them cached",
		number, phrase.Rounded(p.Tokens.Context()), phrase.Rounded(p.Tokens.CacheRead))
	if p.Cost.Known {
		title += "; " + phrase.Cost(p.Cost)
	}
	return title
}

// risingLine draws sums from the bottom left of a square of 100 to its top right.
func risingLine(sums []float64) string {
	total := sums[len(sums)-1]
	points := []string{"0,100"}
	for i, sum := range sums {
		x := percent(float64(i+1), float64(len(sums)))
		points = append(points, fmt.Sprintf("%g,%g", x, percent(total-sum, total)))
	}
	return strings.Join(points, " ")
}

// A ranking lists the calls that have the most of something.
type ranking struct {
	Title string
	Rows  []rankedCall
}

type rankedCall struct {
	link
	Figure string
}

// What a ranking lists: so many calls, and none too small to matter.
const (
	rankedCalls  = 4
	notableBytes = 2000
	notableTime  = 5 * time.Second
)

func (s *section) rankingsOf(e *explain.Explanation) []ranking {
	outputs := ranking{Title: "Largest outputs"}
	for _, o := range e.Outputs {
		if o.Bytes >= notableBytes {
			s.rank(&outputs, o.Call, phrase.Bytes(o.Bytes))
		}
	}
	repeats := ranking{Title: "Repeated calls"}
	for _, r := range e.Repeats {
		s.rank(&repeats, r.Call, phrase.Times(r.Count))
	}
	slowest := ranking{Title: "Slowest calls"}
	for _, c := range e.Slowest {
		if c.Duration >= notableTime {
			s.rank(&slowest, c, phrase.Duration(c.Duration))
		}
	}
	return slices.DeleteFunc([]ranking{outputs, repeats, slowest}, func(r ranking) bool { return len(r.Rows) == 0 })
}

func (s *section) rank(r *ranking, c explain.Call, figure string) {
	if len(r.Rows) < rankedCalls {
		text := phrase.Join(" ", s.Name(phrase.ToolName(c.Tool)), s.Detail(c.Subject, 100))
		target := cmp.Or(s.addresses.ofCall[place{c.Agent, c.Line}], s.ID)
		r.Rows = append(r.Rows, rankedCall{link{text, target}, figure})
	}
}
