package filters

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters/assertion"
	"github.com/streamq/streamq/pkg/filters/pattern"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/filters/schema"
)

// Inexact is the entry of [Policy.Allow] that has the limits judge a total that is only a lower bound.
const Inexact = "inexact"

// A Policy changes how an input is judged. The zero value makes the default checks.
type Policy struct {
	// Allow turns the failures of checks into warnings, even under Strict.
	// "denied:PATTERN" does so for the calls that match. See also [Inexact].
	Allow []string
	// Strict turns warnings into failures.
	Strict bool
	// Only, unless empty, drops the default checks that it does not name, but for no-events.
	Only []Check
	// Init is Only with the checks on what the agent has loaded.
	Init bool
	// Structured requires a payload of every run.
	Structured bool

	// The limits hold for the whole input. Nil means none.
	MaxCost      *float64
	MaxTokens    *int64
	MaxDuration  *time.Duration
	MaxToolCalls *int

	// These hold for each run. The tools are given as for [pattern.Parse].
	RequireTools, ForbidTools, RequireServers []string
	// Schema is a JSON Schema for the payload, or nil.
	Schema []byte
	// Assert holds jq filters on the totals, and AssertOutput on the payload.
	Assert, AssertOutput []string
}

// SpansTurns reports whether a later turn of a run can make good what the policy finds at the end of an earlier one.
func (p *Policy) SpansTurns() bool {
	return len(p.RequireTools) > 0 || p.Structured || p.Schema != nil || len(p.AssertOutput) > 0
}

// An UnknownCheckError is a name in a policy that no check has.
type UnknownCheckError struct{ Name string }

func (e *UnknownCheckError) Error() string { return fmt.Sprintf("there is no check named %q", e.Name) }

// compiledPolicy is a policy that has been found sound.
type compiledPolicy struct {
	Policy
	allowed                       []Check
	allowsInexact                 bool
	allowedCalls, require, forbid []pattern.Pattern
	schema                        *schema.Schema
	onTotals, onPayload           []*assertion.Assertion
}

func compile(policy Policy) (p compiledPolicy, err error) {
	p.Policy = policy
	if err := p.parseAllow(); err != nil {
		return p, err
	}
	if err := p.validate(); err != nil {
		return p, err
	}
	if p.require, err = pick.Patterns(p.RequireTools...); err != nil {
		return p, fmt.Errorf("%s: %w", RequireTool, err)
	}
	if p.forbid, err = pick.Patterns(p.ForbidTools...); err != nil {
		return p, fmt.Errorf("%s: %w", ForbidTool, err)
	}
	if p.Schema != nil {
		if p.schema, err = schema.Compile(p.Schema); err != nil {
			return p, fmt.Errorf("%s: %w", Schema, err)
		}
	}
	if p.onTotals, err = compileAssertions(p.Assert); err != nil {
		return p, fmt.Errorf("%s: %w", Assert, err)
	}
	if p.onPayload, err = compileAssertions(p.AssertOutput); err != nil {
		return p, fmt.Errorf("%s: %w", AssertOutput, err)
	}
	return p, nil
}

func (p *compiledPolicy) parseAllow() (err error) {
	var tools []string
	for _, entry := range p.Allow {
		tool, isTool := strings.CutPrefix(entry, string(Denied)+":")
		switch {
		case isTool:
			tools = append(tools, tool)
		case entry == Inexact:
			p.allowsInexact = true
		default:
			p.allowed = append(p.allowed, Check(entry))
		}
	}
	if p.allowedCalls, err = pick.Patterns(tools...); err != nil {
		return fmt.Errorf("allow: %w", err)
	}
	return nil
}

func (p *compiledPolicy) validate() error {
	table := rules()
	for _, check := range slices.Concat(p.allowed, p.Only) {
		at := slices.IndexFunc(table, func(r rule) bool { return r.check == check })
		if at < 0 {
			return &UnknownCheckError{string(check)}
		}
		if asked := table[at].asked; asked != nil && !asked(&p.Policy) && slices.Contains(p.Only, check) {
			return fmt.Errorf("only: %s checks nothing without --%[1]s", check)
		}
	}
	if !isAmount(p.MaxCost) || !isAmount(p.MaxTokens) || !isAmount(p.MaxDuration) || !isAmount(p.MaxToolCalls) {
		return errors.New("a limit must be a number of 0 or more")
	}
	return nil
}

func isAmount[T ~int | ~int64 | ~float64](limit *T) bool { return limit == nil || *limit >= 0 }

// isNamed reports whether the user asked for a check, which must then be made.
// Init does not insist on one that only warns.
func (p *Policy) isNamed(r *rule) bool {
	return slices.Contains(p.Only, r.check) ||
		r.asked != nil && r.asked(p) ||
		p.Init && r.traits.has(loading) && !r.traits.has(warns) ||
		p.Structured && r.check == NoStructuredOutput
}

func (p *Policy) inForce(r *rule) bool {
	switch {
	case p.isNamed(r), r.traits.has(always):
		return true
	case p.Init:
		return r.traits.has(loading)
	default:
		return r.asked == nil && len(p.Only) == 0
	}
}

func compileAssertions(filters []string) ([]*assertion.Assertion, error) {
	assertions := make([]*assertion.Assertion, len(filters))
	for i, filter := range filters {
		var err error
		if assertions[i], err = assertion.Compile(filter); err != nil {
			return nil, err
		}
	}
	return assertions, nil
}
