package supervise

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/streamq/streamq/pkg/filters"
)

const (
	// lastWords is how long an agent upstream, which Ctrl-C has reached as well,
	// gets to say how it ended.
	lastWords = 400 * time.Millisecond
	// catchingUp is how long the rest of a followed file may take to read.
	catchingUp = time.Second
)

// CatchInterrupts makes a signal end the input, so that what came is still summed
// up. A second one ends the process. It returns the way to undo this.
//
// For an input that has no end of its own, a signal is no fault, unless it leaves
// some of the input unread.
func (s *Supervisor) CatchInterrupts(isEndless bool) (undo func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		received, ok := <-signals
		signal.Stop(signals)
		if !ok {
			return
		}
		patience := lastWords
		if isEndless {
			patience = catchingUp
			s.finish()
		} else {
			s.Note(Interruption(received))
		}
		time.AfterFunc(patience, func() { s.Stop(Interruption(received)) })
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

func (s *Supervisor) finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.input.Finish()
}

// Interruption returns the finding for a signal.
func Interruption(by os.Signal) *filters.Finding {
	message := fmt.Sprintf("a signal (%s) came before the end of the input", by)
	return &filters.Finding{Check: filters.Interrupted, Message: message}
}
