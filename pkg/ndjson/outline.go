package ndjson

// An Outline has no effect, since every record is indexed whole in the pass
// that checks it. It remains so that programs which pass one still compile.
type Outline struct{}

// Add returns o.
func (o *Outline) Add(...string) *Outline { return o }

// AddAll does nothing.
func (*Outline) AddAll() {}
