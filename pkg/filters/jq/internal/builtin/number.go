package builtin

import (
	"math"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func numberFunctions() table {
	const smallestNormal = 0x1p-1022
	return table{
		"_negate/0":    {Pure: value.Negate},
		"abs/0":        {Pure: abs},
		"tonumber/0":   {Pure: toNumber},
		"toboolean/0":  {Pure: toBoolean},
		"infinite/0":   always(value.Number(math.Inf(1))),
		"nan/0":        always(value.Number(math.NaN())),
		"isnan/0":      numberTest(math.IsNaN),
		"isinfinite/0": numberTest(func(f float64) bool { return math.IsInf(f, 0) }),
		"isfinite/0":   numberTest(func(f float64) bool { return !math.IsInf(f, 0) }),
		"isnormal/0":   numberTest(func(f float64) bool { return math.Abs(f) >= smallestNormal && !math.IsInf(f, 0) }),
		"_range/2":     {Generate: countUp},
		"_range/3":     {Generate: countBy},
	}
}

func always(v value.Value) Function {
	return Function{SeesOnlyType: true, Pure: func(value.Value) (value.Value, error) { return v, nil }}
}

func numberTest(test func(float64) bool) Function {
	return Function{Pure: func(v value.Value) (value.Value, error) {
		return value.Bool(isNumber(v) && test(v.Float())), nil
	}}
}

// abs negates whatever sorts below zero, which fails for null and the booleans.
func abs(v value.Value) (value.Value, error) {
	if order, _ := value.Compare(v, value.Literal("0")); order < 0 {
		return value.Negate(v)
	}
	return v, nil
}

// magnitude is the length of a number.
func magnitude(v value.Value) (value.Value, error) {
	if math.Signbit(v.Float()) {
		return value.Negate(v)
	}
	return v, nil
}

func toNumber(v value.Value) (value.Value, error) {
	if isNumber(v) {
		return v, nil
	}
	if isString(v) {
		if number, ok := value.ParseNumber(v.Text()); ok {
			return number, nil
		}
	}
	return fail("%v cannot be parsed as a number", v)
}

func toBoolean(v value.Value) (value.Value, error) {
	switch {
	case v == value.True || v == value.False:
		return v, nil
	case isString(v) && (v.Text() == "true" || v.Text() == "false"):
		return value.Bool(v.Text() == "true"), nil
	}
	return fail("%v cannot be parsed as a boolean", v)
}

func countUp(c Call, yield func(value.Value) error) error {
	current, limit := c.Args[0], c.Args[1]
	if !isNumber(current) || !isNumber(limit) {
		return value.Errorf("Range bounds must be numeric")
	}
	// As in jq, NaN never ends the loop.
	for f, end := current.Float(), limit.Float(); !(f >= end); current = value.Number(f) {
		if err := yieldInLoop(c.Host, current, yield); err != nil {
			return err
		}
		f++
	}
	return nil
}

// countBy takes whatever can be compared and added.
func countBy(c Call, yield func(value.Value) error) error {
	current, limit, step := c.Args[0], c.Args[1], c.Args[2]
	direction, _ := value.Compare(step, value.Int(0))
	for {
		order, err := value.Compare(current, limit)
		if err != nil || order*direction >= 0 {
			return err
		}
		if err := yieldInLoop(c.Host, current, yield); err != nil {
			return err
		}
		current, err = value.Add(current, step)
		if err != nil {
			return err
		}
	}
}

func yieldInLoop(h *Host, v value.Value, yield func(value.Value) error) error {
	if err := h.Interrupted(); err != nil {
		return err
	}
	return yield(v)
}
