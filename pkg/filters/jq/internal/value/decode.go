package value

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Decoder makes values of JSON text that has been checked. They point into the
// text, and come back to the decoder when they are looked into.
type Decoder struct {
	parser ndjson.Parser
	// keptParser holds the index of one text until the values are recycled, so
	// that a record's own fromjson is as lazy as the record.
	keptParser   ndjson.Parser
	mayKeepIndex bool

	containers pool[parsedContainer]
	quoted     pool[quotedString]
	items      pool[Value]
	// The members of the container that is being parsed.
	pendingKeys  []string // as they stand between their quotes
	pendingItems []Value
	// layouts spares a list of keys for each of many objects that are alike.
	layouts [128]*Layout
}

// Recycle ends the life of the decoder's values. From then on it takes memory in
// chunks, and uses them again. That is faster, but one value keeps the others
// alive, so it is for values that are all dropped at once.
func (d *Decoder) Recycle() {
	d.containers.recycle()
	d.quoted.recycle()
	d.items.recycle()
	d.mayKeepIndex = true
}

// A parsedContainer is an array or object of the input. Its items are made when
// they are first needed, and it is printed from its text.
type parsedContainer struct {
	container
	text    string
	decoder *Decoder
	// indexed is the reader's index of the text, if it has one.
	indexed ndjson.Value
	// lookupsLeft counts down the members that are taken from the index before
	// the items are made after all, so that a loop finds them ready.
	lookupsLeft int
}

const (
	indexedLookups = 24
	// largestSearched is the size above which a search of the index can be slow.
	largestSearched = 64 << 10
)

// unparsed is the revision of a container that has no items yet.
var unparsed = &revision{next: new(revision)}

// Record returns a value of the reader's, for as long as that lives.
func (d *Decoder) Record(indexed ndjson.Value) Value {
	text := View(indexed.Raw())
	if !isOpener(text[0]) {
		return d.scalar(text)
	}
	p := d.container(text)
	p.indexed = indexed
	if len(text) <= largestSearched {
		p.lookupsLeft = indexedLookups
	}
	return p.value()
}

// Parse returns the value in text, and false if text is not one JSON value.
func (d *Decoder) Parse(text string) (Value, bool) {
	parser, decode := &d.parser, (*Decoder).complete
	if d.mayKeepIndex {
		parser, decode = &d.keptParser, (*Decoder).Record
		d.mayKeepIndex = false
	}
	indexed := parser.Parse(bytesOf(text))
	if indexed.Kind() == ndjson.Absent {
		return Null, false
	}
	return decode(d, indexed), true
}

// ParseShared is [Decoder.Parse] for a value that goroutines can share.
func ParseShared(text []byte) (Value, bool) {
	v, ok := new(Decoder).Parse(string(text))
	settle(v)
	return v, ok
}

// settle does all that reading a value would do to it.
func settle(v Value) {
	if v.Kind() == StringKind {
		v.Text()
	} else if v.IsContainer() {
		for _, item := range v.Items() {
			settle(item)
		}
	}
}

// complete returns a value that needs its text, but no longer the index.
func (d *Decoder) complete(indexed ndjson.Value) Value {
	text := View(indexed.Raw())
	if !isOpener(text[0]) {
		return d.scalar(text)
	}
	return d.plain(indexed, d.complete)
}

// plain returns a container that does not remember its text.
func (d *Decoder) plain(indexed ndjson.Value, decode func(ndjson.Value) Value) Value {
	layout, items := d.members(indexed, decode)
	c := newContainer(len(items))
	c.layout, c.items = layout, append(c.items, items...)
	return c.value()
}

func (d *Decoder) container(text string) *parsedContainer {
	p := &d.containers.take(1)[0]
	p.revision, p.text, p.decoder = unparsed, text, d
	p.indexed, p.lookupsLeft = ndjson.Value{}, 0
	return p
}

func (p *parsedContainer) value() Value {
	if p.text[0] == '{' {
		return Value{unsafe.Pointer(p), uint64(ObjectKind) | parsedForm}
	}
	return Value{unsafe.Pointer(p), uint64(ArrayKind) | parsedForm}
}

func (p *parsedContainer) lookUp(key string) (Value, bool) {
	p.lookupsLeft--
	member := p.indexed.Get(key)
	if member == (ndjson.Value{}) {
		return Null, false
	}
	return p.decoder.Record(member), true
}

// parse makes the container's items. Without an index of its own, it makes all
// that is inside them too, so that the text is only indexed once.
func (p *parsedContainer) parse() {
	d := p.decoder
	if p.indexed == (ndjson.Value{}) {
		p.fill(d.parser.Parse(bytesOf(p.text)), d.complete)
	} else {
		p.fill(p.indexed, d.Record)
	}
}

func (p *parsedContainer) fill(indexed ndjson.Value, decode func(ndjson.Value) Value) {
	d := p.decoder
	layout, items := d.members(indexed, decode)
	p.container, p.lookupsLeft = container{layout: layout}, 0
	if len(items) > largestPooled && len(d.pendingItems) == 0 {
		p.items, d.pendingItems = items, nil
		return
	}
	p.items = d.items.take(len(items))
	copy(p.items, items)
}

// members decodes what is in a container. The items are the decoder's until its next use.
func (d *Decoder) members(indexed ndjson.Value, decode func(ndjson.Value) Value) (*Layout, []Value) {
	firstKey, firstItem := len(d.pendingKeys), len(d.pendingItems)
	for element := range indexed.Elements() {
		d.addPending(decode(element))
	}
	for _, member := range indexed.Members() {
		d.addPending(decode(member))
		d.pendingKeys = appendDoubling(d.pendingKeys, View(member.QuotedKey()))
	}
	keys, items := d.pendingKeys[firstKey:], d.pendingItems[firstItem:]
	d.pendingKeys, d.pendingItems = d.pendingKeys[:firstKey], d.pendingItems[:firstItem]
	if indexed.Kind() == ndjson.Array {
		return nil, items
	}
	if layout := d.layoutOf(keys); layout != nil {
		return layout, items
	}
	merged := NewDraft(len(keys))
	for i, key := range cloneAll(keys) {
		merged.Set(unquoted(key), items[i])
	}
	merged.layout.growing = false
	return merged.layout, merged.items
}

func (d *Decoder) addPending(item Value) { d.pendingItems = appendDoubling(d.pendingItems, item) }

func (d *Decoder) scalar(text string) Value {
	switch text[0] {
	case '"':
		// A long string is not even searched for escapes until it is read.
		const long = 64
		inside := text[1 : len(text)-1]
		if len(inside) < long && nextSpecial(text, 1) == len(text)-1 {
			return String(inside)
		}
		return d.quotedString(inside)
	case 't':
		return True
	case 'f':
		return False
	}
	if text == "null" {
		return Null
	}
	return Literal(text)
}

// layoutOf returns a layout to share, or nil if the keys are many, or one is
// repeated or has to be decoded.
func (d *Decoder) layoutOf(keys []string) *Layout {
	const most = 64
	if len(keys) > most {
		return nil
	}
	var hash uint
	for _, key := range keys {
		hash = hash*31 + uint(len(key))
		if key != "" {
			hash += uint(key[len(key)-1]) << 2
		}
	}
	known := &d.layouts[hash%uint(len(d.layouts))]
	if *known != nil && slices.Equal((*known).keys, keys) {
		return *known
	}
	for i, key := range keys {
		if slices.Contains(keys[:i], key) || unquoted(key) != key {
			return nil
		}
	}
	*known = NewLayout(cloneAll(keys)...)
	return *known
}

// cloneAll copies keys into one piece of memory, as a layout outlives its text.
func cloneAll(keys []string) []string {
	joined := strings.Clone(strings.Join(keys, ""))
	copies := make([]string, len(keys))
	for i, key := range keys {
		copies[i], joined = joined[:len(key)], joined[len(key):]
	}
	return copies
}
