package agent

import (
	"io"
	"sync"
)

// A Prompt keeps what an agent has read of its stdin, so that the next attempt can
// be given the same. It reads no further than an agent asks for.
type Prompt struct {
	source io.Reader

	mu      sync.Mutex
	changed sync.Cond
	// reading is true during a read of the source, which an attempt that is over may
	// still be waiting in. What that read brings is kept for the next one.
	reading bool
	text    []byte
	err     error
}

// NewPrompt returns the prompt that comes from source.
func NewPrompt(source io.Reader) *Prompt {
	p := &Prompt{source: source}
	p.changed.L = &p.mu
	return p
}

// Reader returns the prompt from its start.
func (p *Prompt) Reader() io.Reader { return &promptReader{prompt: p} }

func (p *Prompt) readAt(buffer []byte, offset int) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for offset == len(p.text) && p.err == nil {
		if p.reading {
			p.changed.Wait()
			continue
		}
		p.reading = true
		p.mu.Unlock()
		n, err := p.source.Read(buffer)
		p.mu.Lock()
		p.reading = false
		p.text = append(p.text, buffer[:n]...)
		p.err = err
		p.changed.Broadcast()
	}
	if offset == len(p.text) {
		return 0, p.err
	}
	return copy(buffer, p.text[offset:]), nil
}

type promptReader struct {
	prompt *Prompt
	offset int
}

func (r *promptReader) Read(p []byte) (int, error) {
	n, err := r.prompt.readAt(p, r.offset)
	r.offset += n
	return n, err
}
