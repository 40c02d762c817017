package runs

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/streamq/streamq/pkg/events"
)

// An archive holds past sessions in a fifth of their size. Any number of them have
// to be remembered, and few are ever needed again.
type archive struct {
	places map[uint64]place
	// pages are filled one after the other, so that growing copies nothing.
	pages   [][]byte
	scratch []byte
}

// A place is where a session starts in an archive.
type place struct{ page, offset int32 }

const pageSize = 32 << 10

func (a *archive) has(key uint64) bool {
	_, ok := a.places[key]
	return ok
}

func (a *archive) store(key uint64, p *pastSession) {
	c := codec{data: a.scratch[:0]}
	p.code(&c)
	a.scratch = c.data
	last := len(a.pages) - 1
	if last < 0 || len(a.pages[last])+len(c.data) > pageSize {
		a.pages = append(a.pages, make([]byte, 0, pageSize))
		last++
	}
	put(&a.places, key, place{int32(last), int32(len(a.pages[last]))})
	a.pages[last] = append(a.pages[last], c.data...)
}

// take removes a session and returns it, or a new one if it is not there.
func (a *archive) take(key uint64) *pastSession {
	p := new(pastSession)
	if at, ok := a.places[key]; ok {
		delete(a.places, key)
		p.code(&codec{data: a.pages[at.page][at.offset:], reading: true})
	}
	return p
}

// code lists the fields of a session that no run is using, to write or to read them.
func (p *pastSession) code(c *codec) {
	codeNumbers(c, &p.number, &p.running.run, &p.settled.session, &p.settled.begun)
	codeNumbers(c, &p.running.inherited)
	c.amount(&p.running.usd)
	c.text(&p.process)
	c.flags(&p.firstSaved, &p.begun)

	models := len(p.running.models)
	codeNumbers(c, &models)
	if c.reading {
		p.running.models = make(events.Spends, models)
	}
	for i := range p.running.models {
		spend := &p.running.models[i]
		c.text(&spend.Model)
		c.spending(&spend.Tokens, &spend.Cost)
	}

	counts := p.first.figures.counts()
	codeNumbers(c, counts[:]...)
	codeNumbers(c, &p.first.figures.Duration)
	codeNumbers(c, &p.first.prompts)
	c.spending(&p.first.tokens, &p.first.cost)
}

// A codec appends values to data, or with reading set takes them from its start.
type codec struct {
	data    []byte
	reading bool
}

func codeNumbers[T ~int | ~int32 | ~int64](c *codec, numbers ...*T) {
	for _, number := range numbers {
		if !c.reading {
			c.data = binary.AppendVarint(c.data, int64(*number))
			continue
		}
		value, size := binary.Varint(c.data)
		*number = T(value)
		c.data = c.data[size:]
	}
}

func (c *codec) spending(t *events.Tokens, cost *events.Cost) {
	codeNumbers(c, &t.Input, &t.CacheWrite, &t.CacheRead, &t.Output)
	c.amount(&cost.USD)
	c.flags(&cost.Known, &cost.Estimated)
}

func (c *codec) amount(usd *float64) {
	// Reversed, the bits of a round amount make a small number.
	number := int64(bits.Reverse64(math.Float64bits(*usd)))
	codeNumbers(c, &number)
	*usd = math.Float64frombits(bits.Reverse64(uint64(number)))
}

func (c *codec) flags(a, b *bool) {
	number := oneIf(*a) + 2*oneIf(*b)
	codeNumbers(c, &number)
	*a = number&1 != 0
	*b = number&2 != 0
}

func (c *codec) text(text *string) {
	length := len(*text)
	codeNumbers(c, &length)
	if !c.reading {
		c.data = append(c.data, *text...)
		return
	}
	*text = string(c.data[:length])
	c.data = c.data[length:]
}
