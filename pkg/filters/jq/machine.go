package jq

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/plan"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A sink takes a filter's outputs. An error from it ends the filter's run.
type sink interface {
	value(v any) error
	// part takes an output that is a part of the record, and null if absent.
	part(v ndjson.Value) error
}

// A machine applies a program to one value after another, on one goroutine.
type machine struct {
	ctx         context.Context
	plan        plan.Plan
	whole, rest loop
	host        builtin.Host
	decoder     value.Decoder
	ends        []ndjson.Value
}

// A loop is running [code]. It is started anew after it was left halfway.
type loop struct {
	code    *code
	outputs gojq.Iter
}

func (p *Program) newMachine(ctx context.Context, planned plan.Plan, rest *code) *machine {
	if ctx.Done() == nil {
		ctx = context.Background() // the one context that gojq does not poll
	}
	m := &machine{ctx: ctx, plan: planned, whole: loop{code: p.whole}, rest: loop{code: rest}}
	m.decoder.Borrow = true
	m.host.Stderr = io.Discard
	m.host.Position = func() (any, int) { return nil, 0 }
	return m
}

// applyToRecord takes the plan's route if it is certain, and else asks gojq.
func (m *machine) applyToRecord(record ndjson.Value, out sink) error {
	certain := false
	if m.plan.Route != nil {
		m.ends, certain = m.plan.Route(record, m.ends[:0])
	}
	if !certain {
		return m.decodeAndApply(&m.whole, record, m.plan.Record, out)
	}
	for _, end := range m.ends {
		var err error
		if m.rest.code == nil {
			err = out.part(end)
		} else {
			err = m.decodeAndApply(&m.rest, end, m.plan.End, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) decodeAndApply(l *loop, v ndjson.Value, projection *value.Projection, out sink) error {
	m.decoder.Reset()
	decoded := m.decoder.Decode(v, projection)
	if m.decoder.Malformed {
		return value.ErrMalformed
	}
	return m.apply(l, decoded, out)
}

// apply runs a loop's code on v.
func (m *machine) apply(l *loop, v any, out sink) error {
	outputs := l.outputs
	if outputs == nil {
		outputs = l.code.RunWithContext(m.ctx, nil, append([]any{&m.host}, l.code.values...)...)
	}
	l.outputs, m.host.Current, m.host.Encoder.Malformed = nil, v, false
	for {
		output := next(outputs)
		if m.host.Encoder.Malformed {
			return value.ErrMalformed
		}
		switch output := output.(type) {
		case *builtin.Host:
			l.outputs = outputs
			return nil
		case error:
			return m.explain(output)
		}
		if err := out.value(output); err != nil {
			return err
		}
	}
}

// next confines a bug in the interpreter to one input.
func next(outputs gojq.Iter) (output any) {
	defer func() {
		if cause := recover(); cause != nil {
			output = fmt.Errorf("the interpreter failed: %v", cause)
		}
	}()
	output, _ = outputs.Next()
	return output
}

// explain turns an error of gojq's into one that holds on to no value.
func (m *machine) explain(err error) error {
	if m.ctx.Err() != nil {
		return m.ctx.Err()
	}
	halt, ok := errors.AsType[*gojq.HaltError](err)
	if !ok {
		return errors.New(builtin.Message(err))
	}
	var message []byte
	switch v := halt.Value().(type) {
	case nil:
	case string:
		message = []byte(v)
	default:
		message = append(m.host.Encoder.Append(nil, v), '\n')
	}
	return &HaltError{Status: halt.ExitCode(), Message: string(message)}
}
