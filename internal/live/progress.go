package live

import (
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// A Progress keeps one line at the foot of a terminal, once there has been a
// second to wait. What is written to it takes the line's place.
type Progress struct {
	mu       sync.Mutex
	terminal io.Writer
	timer    *time.Timer
	drawn    bool
	stopped  bool
}

// NewProgress returns one that draws nothing yet.
func NewProgress(terminal io.Writer) *Progress { return &Progress{terminal: terminal} }

// Start draws what line returns, again and again until Stop.
func (p *Progress) Start(line func() string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(time.Second, func() {
		text := line()
		p.mu.Lock()
		defer p.mu.Unlock()
		if !p.stopped {
			_, _ = io.WriteString(p.terminal, "\r"+text+ansi.EraseLineRight) // It is only a courtesy.
			p.drawn = true
			p.timer.Reset(100 * time.Millisecond)
		}
	})
}

func (p *Progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.terminal.Write(text)
}

// Stop removes the line for good.
func (p *Progress) Stop() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.timer.Stop()
	p.erase()
	return nil
}

func (p *Progress) erase() {
	if p.drawn {
		_, _ = io.WriteString(p.terminal, "\r"+ansi.EraseLineRight)
		p.drawn = false
	}
}
