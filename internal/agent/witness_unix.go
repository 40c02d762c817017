//go:build unix

package agent

import (
	"os/exec"
	"time"
)

// A witness is an idle process in our group. Ctrl-C goes to the whole group and
// ends it, while kill goes to us alone; Go cannot tell us who sent a signal.
type witness struct {
	cmd   *exec.Cmd
	ended chan struct{}
}

// startWitness returns nil if it cannot. A nil witness sees nothing.
func startWitness() *witness {
	w := &witness{cmd: exec.Command("cat"), ended: make(chan struct{})}
	// It reads from us, and so ends when we do.
	if _, err := w.cmd.StdinPipe(); err != nil || w.cmd.Start() != nil {
		return nil
	}
	go func() {
		_ = w.cmd.Wait() // That it has ended is all there is to know.
		close(w.ended)
	}()
	return w
}

// sawSignal reports whether the signal that we have just received went to our group.
func (w *witness) sawSignal() bool {
	return w != nil && waitUntil(250*time.Millisecond, func() bool { return isClosed(w.ended) })
}

func (w *witness) close() {
	if w != nil {
		_ = w.cmd.Process.Kill() // It may have ended.
		<-w.ended
	}
}
