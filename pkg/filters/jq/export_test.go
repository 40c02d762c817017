package jq

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/plan"
)

// Unplan makes a program that has not run yet decode everything and leave it all to gojq.
func (p *Program) Unplan() {
	p.planner = func(*gojq.Query, map[string]any, plan.Input) plan.Plan { return plan.Plan{} }
}
