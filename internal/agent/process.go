package agent

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// patience is how long a process has to end by itself once it was asked to.
	patience = 2 * time.Second
	// straggling is how long output is waited for after the agent's end. Only a
	// process that has left its group can still hold the pipes open.
	straggling = 500 * time.Millisecond
)

// A Process is an agent that runs in a process group of its own.
type Process struct {
	// Stdout and Stderr end soon after the agent does.
	Stdout, Stderr io.Reader

	cmd      *exec.Cmd
	stopping sync.Once
	exited   atomic.Bool
	done     chan struct{}
}

// Start starts a command. A nil stdin is an empty one.
func Start(command []string, stdin io.Reader, environ []string) (*Process, error) {
	p := &Process{cmd: exec.Command(command[0], command[1:]...), done: make(chan struct{})}
	p.cmd.Stdin, p.cmd.Env, p.cmd.SysProcAttr, p.cmd.WaitDelay = stdin, environ, ownGroup(), straggling
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()
	stderr, childErr, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	defer childErr.Close()
	p.cmd.Stdout, p.cmd.Stderr = childOut, childErr
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(err, stdout.Close(), stderr.Close())
	}
	p.Stdout, p.Stderr = output{stdout, p}, output{stderr, p}
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // ProcessState says how it ended.
		p.endGroup()
		p.exited.Store(true)
		cutOff(stdout)
		cutOff(stderr)
	}()
	return p, nil
}

// Signal passes a signal on to the agent and all that it has started.
func (p *Process) Signal(signal os.Signal) {
	if !p.exited.Load() {
		signalGroup(p.cmd.Process, signal)
	}
}

// Stop ends the agent and all that it has started, politely first. It does not wait.
func (p *Process) Stop() { go p.endGroup() }

// Wait returns how the agent ended, once nothing is left of its group.
func (p *Process) Wait() *os.ProcessState {
	<-p.done
	return p.cmd.ProcessState
}

func (p *Process) endGroup() {
	p.stopping.Do(func() {
		p.Signal(syscall.SIGTERM)
		for deadline := time.Now().Add(patience); groupIsAlive(p.cmd.Process) && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
		p.Signal(os.Kill)
	})
}

type output struct {
	pipe    *os.File
	process *Process
}

func (o output) Read(p []byte) (int, error) {
	if o.process.exited.Load() {
		// What is in the pipe is read however long the reader took to come back.
		cutOff(o.pipe)
	}
	n, err := o.pipe.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		_ = o.pipe.Close()
		err = io.EOF
	}
	return n, err
}

// cutOff limits the wait for output, also for a read that is already waiting.
func cutOff(pipe *os.File) { _ = pipe.SetReadDeadline(time.Now().Add(straggling)) }
