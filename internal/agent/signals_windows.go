package agent

import (
	"os"
	"syscall"
)

// Signals returns those that end or pause a run.
func Signals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// IsPause reports whether a signal is that of Ctrl-Z, which Windows does not have.
func IsPause(os.Signal) bool { return false }

// Pause does nothing on Windows.
func (p *Process) Pause() {}

// InForeground is always true on Windows.
func InForeground() bool { return true }

// EndBy returns the exit status that stands for a signal.
func EndBy(received syscall.Signal) int { return 128 + int(received) }
