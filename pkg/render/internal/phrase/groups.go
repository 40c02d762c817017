package phrase

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/safe"
)

// A Group is the findings of one check on one run, which are shown as one entry.
type Group struct {
	Check filters.Check
	Level filters.Level
	Run   int
	// Cases are the findings that differ in their text. The first of each message comes first.
	Cases []Case
	// Advice is for all of them, and safe.
	Advice string

	findings []*filters.Finding
}

// A Case is the first of some findings that say the same.
type Case struct {
	*filters.Finding
	Count int

	guard safe.Guard
}

// Text is safe, and on one line.
func (c Case) Text() string { return Finding(c.guard, *c.Finding) }

// Groups sorts findings into groups, those that fail first.
func Groups(g safe.Guard, findings []filters.Finding) []*Group {
	type key struct {
		check filters.Check
		level filters.Level
		run   int
	}
	var groups []*Group
	byKey := map[key]*Group{}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b filters.Finding) int { return cmp.Compare(a.Level, b.Level) })
	for i := range findings {
		f := &findings[i]
		k := key{f.Check, f.Level, f.Run}
		if byKey[k] == nil {
			byKey[k] = &Group{Check: f.Check, Level: f.Level, Run: f.Run}
			groups = append(groups, byKey[k])
		}
		byKey[k].findings = append(byKey[k].findings, f)
	}
	for _, group := range groups {
		group.Cases = casesOf(g, group.findings)
		group.Advice = g.Line(adviceOn(group.findings), MaxDetail)
	}
	return groups
}

// Times returns "×21", or nothing for a group of one.
func (g *Group) Times() string {
	if len(g.findings) >= filters.MaxFindings {
		return Times(len(g.findings)) + "+"
	}
	return Times(len(g.findings))
}

// CountAfter returns how many findings the cases after the first n stand for.
func (g *Group) CountAfter(n int) (count int) {
	for _, c := range g.Cases[min(n, len(g.Cases)):] {
		count += c.Count
	}
	return count
}

// Times returns "×21", or nothing for 1.
func Times(n int) string {
	if n == 1 {
		return ""
	}
	return "×" + Grouped(int64(n))
}

// RunName returns "run 17", or nothing for a finding about no run.
func RunName(number int) string {
	if number == 0 {
		return ""
	}
	return "run " + strconv.Itoa(number)
}

func casesOf(g safe.Guard, findings []*filters.Finding) []Case {
	type text struct{ message, detail string }
	textOf := func(f *filters.Finding) text { return text{f.Message, g.UnlessNamesOnly(f.Detail)} }
	counts := map[text]int{}
	for _, f := range findings {
		counts[textOf(f)]++
	}
	var leading, others []Case
	hasMessage := map[string]bool{}
	for _, f := range findings {
		c := Case{Finding: f, Count: counts[textOf(f)], guard: g}
		if c.Count == 0 {
			continue
		}
		delete(counts, textOf(f))
		if hasMessage[f.Message] {
			others = append(others, c)
		} else {
			leading = append(leading, c)
		}
		hasMessage[f.Message] = true
	}
	return append(leading, others...)
}

// maxAdvice is how many different pieces of advice a group gives.
const maxAdvice = 3

// adviceOn gives each piece of advice once, and for denials the one flag that grants them all.
func adviceOn(findings []*filters.Finding) string {
	var advice, tools []string
	var flag string
	for _, f := range findings {
		switch {
		case f.Grant.Flag != "":
			flag = f.Grant.Flag
			if !slices.Contains(tools, f.Grant.Tool) {
				tools = append(tools, f.Grant.Tool)
			}
		case f.Advice != "" && len(advice) < maxAdvice && !slices.Contains(advice, f.Advice):
			advice = append(advice, f.Advice)
		}
	}
	if flag != "" {
		advice = append(advice, filters.GrantAdvice(flag, tools, len(findings)))
	}
	return strings.Join(advice, " ")
}
