//go:build unix

package agent

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Signals returns those that end or pause a run.
func Signals() []os.Signal {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGTSTP}
	// Under nohup, a run is meant to outlive its terminal.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// IsPause reports whether a signal is that of Ctrl-Z.
func IsPause(received os.Signal) bool { return received == syscall.SIGTSTP }

// Pause stops the agent, all that it has started, and this program. It returns
// when the shell has continued them. A nil Process pauses this program alone.
func (p *Process) Pause() {
	if session, _ := unix.Getsid(0); session == syscall.Getpgrp() {
		return // No shell is there to continue us, so the system ignores Ctrl-Z too.
	}
	if p != nil {
		p.tree.signal(noGroup, syscall.SIGSTOP)
		defer p.tree.signal(noGroup, syscall.SIGCONT)
	}
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	// Go cannot give SIGTSTP its default action back once it has been caught.
	if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
		<-continued
	}
}

// InForeground reports whether this program has its terminal, as it has after fg and not after bg.
func InForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

// EndBy ends this program by a signal that it had caught, which is how a shell
// knows to leave a loop. Where it cannot, it returns the status that stands for that.
func EndBy(received syscall.Signal) int {
	// Go answers SIGQUIT with a dump of its goroutines.
	if received != syscall.SIGQUIT {
		signal.Reset(received)
		if syscall.Kill(os.Getpid(), received) == nil {
			// This ends only if we were started with the signal ignored.
			time.Sleep(200 * time.Millisecond)
		}
	}
	return 128 + int(received)
}
