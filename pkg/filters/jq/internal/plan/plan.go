// Package plan works out how little of a record a filter needs.
//
// The filter's leading paths and selections become a [Route], which is followed
// on the record's text. For what comes after, an analysis finds the members that
// can make a difference, and only those are decoded. Neither changes a result:
// a route gives up where it is not certain, and whatever the analysis does not
// understand needs everything.
package plan

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A Plan says how to run a filter. The zero Plan decodes everything.
type Plan struct {
	// Route is nil if the filter does not start with one.
	Route Route
	// Rest is what the filter does with the ends of the route, and nil if it
	// only prints them.
	Rest *gojq.Query
	// End is the projection for Rest.
	End *value.Projection
	// Record is the projection of a record for the whole filter, whether it is
	// the filter's input, a part of it, or read by input and inputs.
	Record *value.Projection
	// Outline names what to index while a record is checked.
	Outline *ndjson.Outline
}

// Input says how the records reach a filter, apart from input and inputs.
type Input uint8

// The filter's input is each record in turn, an array of all of them, or null.
const (
	EachRecord Input = iota
	AllRecords
	NoRecord
)

// Make plans q, whose global variables have the given values.
func Make(q *gojq.Query, variables map[string]any, input Input) Plan {
	var p Plan
	if q.Imports != nil {
		return p
	}
	whole, inputs := analyze(q)
	switch input {
	case EachRecord:
		whole = union(whole, inputs)
		p.route(q, variables)
	case AllRecords:
		whole = union(union(whole, inputs).element(), inputs)
	case NoRecord:
		whole = inputs
	}
	p.Record, p.Outline = whole.projection(), new(ndjson.Outline)
	whole.outline(p.Outline)
	return p
}

func (p *Plan) route(q *gojq.Query, variables map[string]any) {
	r := router{variables: variables}
	s := (*scope)(nil).define(q.FuncDefs)
	body := *q
	body.FuncDefs = nil
	stages := r.stages(&body, s)
	n := 0
	for n < len(stages) && r.compile(stages[n], s, arrive) != nil {
		n++
	}
	if n == 0 {
		return
	}
	if p.Route = r.compile(syntax.Pipe(stages[:n]...), s, arrive); n < len(stages) {
		p.Rest = &gojq.Query{FuncDefs: q.FuncDefs, Term: syntax.Suffixed(syntax.Pipe(stages[n:]...)).Term}
		end, _ := analyze(p.Rest)
		p.End = end.projection()
	}
}
