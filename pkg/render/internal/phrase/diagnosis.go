package phrase

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render/safe"
)

// Diagnosis says in a few safe paragraphs what drove a run's cost and time.
func Diagnosis(g safe.Guard, e *explain.Explanation) []string {
	d := diagnosis{g, e}
	return slices.DeleteFunc([]string{
		Join(" ", d.spending(), d.outputs(), d.cache()),
		Join(" ", d.repeats(), d.failures()),
		d.subagents(),
		Join(" ", d.time(), d.slowCall()),
	}, func(paragraph string) bool { return paragraph == "" })
}

type diagnosis struct {
	safe.Guard
	*explain.Explanation
}

// callName writes a call as a pattern would, such as Bash(make test).
func callName(g safe.Guard, c explain.Call) string {
	name := g.Name(ToolName(c.Tool))
	if subject := g.Detail(c.Subject, 60); subject != "" {
		name += "(" + subject + ")"
	}
	return name
}

func share[T int64 | float64 | time.Duration](part, whole T) string {
	return Percent(new(min(float64(part)/float64(whole), 1)))
}

// shareOfCost gives an amount with its part of the run's cost, or nothing if either is unknown.
func (d diagnosis) shareOfCost(c events.Cost) string {
	if !c.Known || c.USD <= 0 || d.Totals.CostUSD == nil || *d.Totals.CostUSD <= 0 {
		return ""
	}
	return Cost(c) + ", " + share(c.USD, *d.Totals.CostUSD) + " of the run"
}

func (d diagnosis) spending() string {
	t := d.Totals
	if t.Tokens.Total() == 0 {
		if t.TokensExact {
			return "It used no tokens."
		}
		return "Its tokens are unknown: the input has no usage."
	}
	tokens := fmt.Sprintf("%s tokens in and %s out", Rounded(t.Tokens.Context()), Rounded(t.Tokens.Output))
	if !t.TokensExact {
		tokens = "at least " + tokens
	}
	text := "It used " + tokens + ", at an unknown cost"
	if t.CostUSD != nil {
		text = "It cost " + TotalCost(t) + ", for " + tokens
	}
	if len(d.Context) == 0 {
		return text + ". The input has no usage by reply, so how the context grew is unknown."
	}
	first, peak := d.Context[0].Tokens.Context(), d.PeakContext()
	replies := Grouped(int64(len(d.Context))) + " replies"
	switch {
	case d.Partial:
		const format = "%s. Not all of its replies give their usage; the largest context among the %d that do was %s."
		return fmt.Sprintf(format, text, len(d.Context), Rounded(peak))
	case len(d.Context) == 1:
		return fmt.Sprintf("%s. Its one reply had a context of %s.", text, Rounded(first))
	case peak-first < peak/5:
		const format = "%s. Each of its %s was sent the whole context, which was %s at the start and hardly grew."
		return fmt.Sprintf(format, text, replies, Rounded(first))
	default:
		const format = "%s. Each of its %s was sent the whole context, which grew from %s to %s."
		return fmt.Sprintf(format, text, replies, Rounded(first), Rounded(peak))
	}
}

// outputs names the few outputs that made much of the context.
func (d diagnosis) outputs() string {
	const largeBytes, fewTokens, most = 16_000, 2000, 3
	var names []string
	var added, resent int64
	for _, o := range d.Outputs {
		if o.Tokens >= max(fewTokens, d.PeakContext()/12) && len(names) < most {
			names = append(names, callName(d.Guard, o.Call)+" at "+Bytes(o.Bytes))
			added += o.Tokens
			resent += o.Tokens * int64(o.Replies)
		}
	}
	if len(names) == 0 || d.Totals.Tokens.Context() == 0 {
		if len(d.Outputs) == 0 || d.Outputs[0].Bytes < largeBytes {
			return ""
		}
		top := d.Outputs[0]
		return fmt.Sprintf("Its largest output was %s, from %s.", Bytes(top.Bytes), callName(d.Guard, top.Call))
	}
	subject, pronoun := "One large output", "it"
	if len(names) > 1 {
		subject, pronoun = [...]string{2: "Two", 3: "Three"}[len(names)]+" large outputs", "they"
	}
	text := fmt.Sprintf("%s added about %s tokens: %s.", subject, Rounded(added), list(names))
	if resent == added {
		return text
	}
	const format = "%s Sent again with the later replies, %s made %s of all input."
	return fmt.Sprintf(format, text, pronoun, share(resent, d.Totals.Tokens.Context()))
}

func list(items []string) string {
	last := len(items) - 1
	return Join(" and ", strings.Join(items[:last], ", "), items[last])
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return Grouped(int64(n)) + " times"
	}
}

func (d diagnosis) cache() string {
	misses, missed := 0, int64(0)
	for _, p := range d.Context {
		if p.Missed > 0 {
			misses++
			missed += p.Missed
		}
	}
	var compacted, lost string
	if n := d.Totals.Compactions; n > 0 {
		compacted = "The context was compacted " + times(n) + "."
	}
	if misses > 0 && !d.Partial {
		lost = fmt.Sprintf("The cache was missed %s, so %s tokens were paid for anew.", times(misses), Rounded(missed))
	} else if t := d.Totals.Tokens; len(d.Context) > 3 && t.CacheRead == 0 {
		lost = "None of it came from a cache."
	}
	return Join(" ", compacted, lost)
}

func (d diagnosis) repeats() string {
	const notable, most = 3, 2
	var sentences []string
	for _, r := range d.Repeats {
		// To run the tests again after each edit is no loop.
		if r.Count < notable || r.Idle+r.Failed < notable-1 || len(sentences) == most {
			continue
		}
		who := "It"
		if r.Agent != "" {
			who = "Subagent " + r.Agent
		}
		text := fmt.Sprintf("%s called %s %s", who, callName(d.Guard, r.Call), times(r.Count))
		if r.Idle == r.Count-1 && r.Denied == 0 && r.Kind != events.EditTool && r.Kind != events.WriteTool {
			text += ", with no edit in between"
		}
		switch {
		case r.Denied == r.Count:
			text += ", and was denied every time"
		case r.Failed == r.Count && r.SameError:
			text += ", and got the same failure every time"
		case r.Failed == r.Count:
			text += ", and it failed every time"
		case r.Failed > 0:
			text += ", and it failed " + times(r.Failed)
		}
		if cost := d.shareOfCost(r.Cost); cost != "" {
			text += ". The " + Plural(r.Count-1, "repeat") + " cost " + cost
		}
		sentences = append(sentences, text+".")
	}
	return strings.Join(sentences, " ")
}

// failures counts the calls that went wrong, if they are many and no repeat accounts for them.
func (d diagnosis) failures() string {
	t := d.Totals
	wrong := t.FailedCalls + t.DeniedCalls
	if wrong < 3 || wrong*5 < t.ToolCalls || len(d.Repeats) > 0 && d.Repeats[0].Failed*4 >= wrong*3 {
		return ""
	}
	failed := CountIfAny(t.FailedCalls, "failed")
	denied := CountIfAny(t.DeniedCalls, "were denied")
	if t.DeniedCalls == 1 {
		denied = "1 was denied"
	}
	return fmt.Sprintf("Of its %s, %s.", Plural(t.ToolCalls, "call"), Join(" and ", failed, denied))
}

func (d diagnosis) subagents() string {
	if len(d.Subagents) == 0 {
		return ""
	}
	var cost events.Cost
	var tokens int64
	unseen := 0
	for _, s := range d.Subagents {
		cost = cost.Plus(s.Cost)
		tokens += s.Tokens
		if s.Tokens == 0 {
			unseen++
		}
	}
	count := Plural(len(d.Subagents), "subagent")
	if tokens == 0 {
		return "It started " + count + ", whose own spending the input does not show."
	}
	text := "Its " + count + " used "
	if unseen > 0 {
		text += "at least "
	}
	text += Rounded(tokens) + " tokens"
	if part := d.shareOfCost(cost); part != "" {
		text += " (" + part + ")"
	}
	if top := d.Subagents[0]; len(d.Subagents) > 1 {
		text += ". The largest, " + top.Label + ", used " + Rounded(top.Tokens)
		if top.Cost.Known {
			text += " (" + Cost(top.Cost) + ")"
		}
	}
	return text + "."
}
