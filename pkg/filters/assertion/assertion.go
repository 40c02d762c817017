// Package assertion checks that a jq filter is true of a value. In jq a missing key is
// null, and null < 1, so a misspelt key would pass. Here it fails, unless that very read
// is guarded: by ?, by // or by a comparison with null.
package assertion

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq"
)

// timeLimit bounds a filter, which can loop for ever.
const timeLimit = 10 * time.Second

// The statuses with which checked.jq halts. Unlike an error, a halt cannot be caught.
const (
	missingStatus = 101
	unknownStatus = 102
)

//go:embed checked.jq
var checkedReads string

// An Assertion is a compiled filter. It is safe for concurrent use.
type Assertion struct {
	filter  string
	program *jq.Program
}

// Compile checks and compiles a filter.
func Compile(filter string) (*Assertion, error) {
	if strings.TrimSpace(filter) == "" {
		return nil, errors.New("the filter is empty")
	}
	// A mistake is reported in the filter as it was written.
	if _, err := jq.Compile(filter, jq.Options{}); err != nil {
		return nil, err
	}
	query, err := gojq.Parse(filter)
	if err != nil {
		return nil, err
	}
	if query.Term == nil && query.Left == nil {
		return nil, errors.New("the filter asserts nothing")
	}
	checkReads(query)
	program, err := jq.Compile(checkedReads+"("+query.String()+")", jq.Options{})
	if err != nil {
		return nil, err
	}
	return &Assertion{filter, program}, nil
}

// String returns the filter as it was written.
func (a *Assertion) String() string { return a.filter }

// Check says how the assertion fails on a JSON value. message is empty if it holds: if
// the filter yields something, and all of that is true. unknown names keys whose values
// are unknown or only a lower bound. At any depth, they count as missing.
func (a *Assertion) Check(value []byte, unknown ...string) (message, detail string) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	keys, _ := json.Marshal(append([]string{}, unknown...)) // strings always marshal

	yielded := false
	for output, err := range a.program.Eval(ctx, fmt.Appendf(nil, "[%s,%s]", keys, value)) {
		switch {
		case err != nil:
			return a.explain(err, value)
		case string(output) == "false":
			return a.filter + " is false", string(value)
		case string(output) != "true":
			return a.filter + " is not true", fmt.Sprintf("it gives %s, on %s", output, value)
		}
		yielded = true
	}
	if !yielded {
		return a.filter + " yields nothing", string(value)
	}
	return "", ""
}

func (a *Assertion) explain(err error, value []byte) (message, detail string) {
	halt, halted := errors.AsType[*jq.HaltError](err)
	switch {
	case halted && halt.Status == missingStatus:
		const format = "%s reads %s, which is missing; if it may be, guard it with // or == null"
		return fmt.Sprintf(format, a.filter, halt.Message), string(value)
	case halted && halt.Status == unknownStatus:
		const format = "%s rests on %s, which is unknown or only a lower bound"
		return fmt.Sprintf(format, a.filter, halt.Message), string(value)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("%s did not end within %s", a.filter, timeLimit), string(value)
	default:
		return a.filter + " cannot be evaluated", fmt.Sprintf("%v, on %s", err, value)
	}
}
