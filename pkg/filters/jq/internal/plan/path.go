package plan

import (
	"strconv"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A path leads to at most one value.
type path []hop

type hop struct {
	into     ndjson.Kind // Object or Array
	key      string
	index    int
	optional bool
}

// pathOf recognises a query such as .a[0].b?.
func pathOf(q *gojq.Query) (_ path, ok bool) {
	if q = syntax.Bare(q); q.Term == nil || q.FuncDefs != nil {
		return nil, false
	}
	start, steps := syntax.Split(q.Term)
	hops, ok := hopsOf(steps)
	return hops, ok && start.Type == gojq.TermTypeIdentity
}

func hopsOf(steps []syntax.Step) (hops path, ok bool) {
	for _, step := range steps {
		h := hop{into: ndjson.Object, optional: step.Optional}
		if h.key, ok = syntax.Literal(step.Key); !ok {
			if !syntax.IsNumber(step.Key) {
				return nil, false
			}
			index, err := strconv.Atoi(step.Key.String())
			if err != nil {
				return nil, false
			}
			h.into, h.index = ndjson.Array, index
		}
		hops = append(hops, h)
	}
	return hops, true
}

// follow answers yes with the value, nothing, or unsure.
func (p path) follow(v ndjson.Value) (ndjson.Value, verdict) {
	for i := range p {
		switch h, kind := &p[i], v.Kind(); {
		case kind <= ndjson.Null:
			return v, yes
		case kind != h.into && h.optional:
			return v, nothing
		case kind != h.into:
			return v, unsure
		case kind == ndjson.Object:
			v = v.Get(h.key)
		default:
			v = elementAt(v, h.index)
		}
	}
	return v, yes
}

func elementAt(array ndjson.Value, index int) ndjson.Value {
	if index < 0 {
		for range array.Elements() {
			index++
		}
	}
	for element := range array.Elements() {
		if index == 0 {
			return element
		}
		index--
	}
	return ndjson.Value{}
}
