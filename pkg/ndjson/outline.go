package ndjson

// An Outline names the objects and arrays inside a record that the caller is
// going to look into. They are indexed in the pass that checks the record;
// anything else costs another pass when it is looked into. An outline changes
// speed, never results. The record's own members are always indexed.
type Outline struct {
	keys  []string
	below []*Outline
	rest  *Outline // for the keys that are not listed
}

// Add includes the value at a path of keys, and returns its outline. Arrays on
// the way are passed through: "content", "input" covers .content[].input.
func (o *Outline) Add(path ...string) *Outline {
	for _, key := range path {
		next := o.child([]byte(key))
		if next == nil {
			next = new(Outline)
			o.keys, o.below = append(o.keys, key), append(o.below, next)
		}
		o = next
	}
	return o
}

// AddAll includes everything inside the value, at any depth.
func (o *Outline) AddAll() {
	*o = Outline{rest: o}
}

func (o *Outline) child(key []byte) *Outline {
	if o == nil {
		return nil
	}
	for i, k := range o.keys {
		if k == string(key) {
			return o.below[i]
		}
	}
	return o.rest
}
