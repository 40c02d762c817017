package filters

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters/jq"
)

// A Policy changes how an input is judged. The zero value makes the default checks.
type Policy struct {
	// Allow turns the failures of checks into warnings, even under Strict.
	// "denied:PATTERN" does so for the calls that match.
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

	// These hold for each run. The tools are given as for [ParsePattern].
	RequireTools, ForbidTools, RequireServers []string
	// Schema is a JSON Schema for the payload, or nil.
	Schema []byte
	// Assert holds jq filters on the [Totals], and AssertOutput on the payload.
	Assert, AssertOutput []string
}

// rules is a policy that has been checked and compiled.
type rules struct {
	Policy
	allowed          []Check
	allowedCalls     []Pattern
	require, forbid  []Pattern
	schema           *schema
	onTotals, onData []assertion
}

func (p Policy) compile() (r rules, err error) {
	if p.Init {
		p.Only = slices.Concat(p.Only, loading)
	}
	r.Policy = p
	if err := r.parseChecks(); err != nil {
		return r, err
	}
	if r.require, err = ParsePatterns(p.RequireTools); err != nil {
		return r, fmt.Errorf("%s: %w", RequireTool, err)
	}
	if r.forbid, err = ParsePatterns(p.ForbidTools); err != nil {
		return r, fmt.Errorf("%s: %w", ForbidTool, err)
	}
	if p.Schema != nil {
		if r.schema, err = compileSchema(p.Schema); err != nil {
			return r, fmt.Errorf("%s: %w", Schema, err)
		}
	}
	if r.onTotals, err = compileAssertions(p.Assert); err != nil {
		return r, fmt.Errorf("%s: %w", Assert, err)
	}
	if r.onData, err = compileAssertions(p.AssertOutput); err != nil {
		return r, fmt.Errorf("%s: %w", AssertOutput, err)
	}
	return r, nil
}

// An UnknownCheckError is a name in a policy that no check has.
type UnknownCheckError struct{ Name string }

func (e *UnknownCheckError) Error() string { return fmt.Sprintf("there is no check named %q", e.Name) }

func (r *rules) parseChecks() error {
	for _, entry := range r.Allow {
		tool, forTool := strings.CutPrefix(entry, string(Denied)+":")
		if !forTool {
			r.allowed = append(r.allowed, Check(entry))
			continue
		}
		pattern, err := ParsePattern(tool)
		if err != nil {
			return fmt.Errorf("allow: %w", err)
		}
		r.allowedCalls = append(r.allowedCalls, pattern)
	}
	for _, check := range slices.Concat(r.allowed, r.Only) {
		if !slices.Contains(Checks(), check) {
			return &UnknownCheckError{string(check)}
		}
	}
	for _, check := range r.Only {
		if slices.Contains(policies, check) && !r.hasPolicy(check) {
			return fmt.Errorf("only: %s checks nothing without --%[1]s", check)
		}
	}
	if r.MaxCost != nil && !(*r.MaxCost >= 0) || r.MaxTokens != nil && *r.MaxTokens < 0 ||
		r.MaxDuration != nil && *r.MaxDuration < 0 || r.MaxToolCalls != nil && *r.MaxToolCalls < 0 {
		return errors.New("a limit must be a number of 0 or more")
	}
	return nil
}

func (p *Policy) hasPolicy(check Check) bool {
	switch check {
	case MaxCost:
		return p.MaxCost != nil
	case MaxTokens:
		return p.MaxTokens != nil
	case MaxDuration:
		return p.MaxDuration != nil
	case MaxToolCalls:
		return p.MaxToolCalls != nil
	case RequireTool:
		return len(p.RequireTools) > 0
	case ForbidTool:
		return len(p.ForbidTools) > 0
	case RequireMCP:
		return len(p.RequireServers) > 0
	case Schema:
		return p.Schema != nil
	case Assert:
		return len(p.Assert) > 0
	case AssertOutput:
		return len(p.AssertOutput) > 0
	default:
		return false
	}
}

// isNamed reports whether the user asked for a check, which must then be made.
func (p *Policy) isNamed(check Check) bool {
	return slices.Contains(p.Only, check) || p.hasPolicy(check) || check == NoStructuredOutput && p.Structured
}

func (p *Policy) inForce(check Check) bool {
	switch {
	case p.isNamed(check), check == NoEvents, check == IdleTimeout, check == Interrupted, check == Unreadable:
		return true
	default:
		return len(p.Only) == 0 && !slices.Contains(policies, check)
	}
}

// level weighs a finding, which may be a warning by its nature.
func (r *rules) level(check Check, mild, allowed bool) Level {
	if allowed || slices.Contains(r.allowed, check) || mild && !r.Strict {
		return LevelWarn
	}
	return LevelFail
}

func compileAssertions(filters []string) (assertions []assertion, err error) {
	for _, filter := range filters {
		program, err := jq.Compile(filter, jq.Options{})
		if err != nil {
			return nil, err
		}
		assertions = append(assertions, assertion{filter, program})
	}
	return assertions, nil
}
