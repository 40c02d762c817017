package value

// A Projection says how much of a value to decode. Scalars are always decoded
// and arrays keep their length, so only objects come out incomplete.
//
// The nil Projection decodes everything.
type Projection struct {
	// Fields are the members to decode in a way of their own.
	Fields []Field
	// Open asks for the other members too, which are decoded by Members.
	Open    bool
	Members *Projection
	// Printable makes an object that is not Open keep its text.
	Printable bool
	Elements  *Projection
}

// A Field is the projection of one member.
type Field struct {
	Key string
	*Projection
}

func (p *Projection) member(key string) *Projection {
	if p == nil {
		return nil
	}
	for _, field := range p.Fields {
		if field.Key == key {
			return field.Projection
		}
	}
	return p.Members
}

func (p *Projection) element() *Projection {
	if p == nil {
		return nil
	}
	return p.Elements
}
