package agent

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// afterInterrupt is how long an agent has to clean up and print its totals.
	afterInterrupt = 3 * time.Second
	// afterTerminate is how long a process has to end before it is killed.
	afterTerminate = 2 * time.Second
	// straggling is how long output is waited for after the end. Only a process
	// that we may not signal can still hold the pipes open.
	straggling = 500 * time.Millisecond
	// checkEvery is how often processes that were told to end are looked for.
	checkEvery = 20 * time.Millisecond
)

// A Process is a running agent, with all that it has started.
//
// A program must start no other child while a Process runs: it could not be told
// from an orphan of the agent's, and would be ended with it.
type Process struct {
	// Stdout and Stderr end soon after the agent does.
	Stdout, Stderr io.Reader

	cmd    *exec.Cmd
	tree   *tree
	ending sync.Once
	// exited is closed when the process that was started has ended, and done when all have.
	exited, done chan struct{}
	stdoutEnded  atomic.Bool
}

// Start starts a command, which may begin with assignments such as A=1. A nil
// stdin is an empty one.
func Start(command []string, stdin io.Reader, environ []string) (*Process, error) {
	cmd, err := newCommand(command, environ)
	if err != nil {
		return nil, err
	}
	if err := feed(cmd, stdin); err != nil {
		return nil, err
	}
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
	cmd.Stdout, cmd.Stderr = childOut, childErr

	p := &Process{cmd: cmd, exited: make(chan struct{}), done: make(chan struct{})}
	if p.tree, err = startTree(cmd); err != nil {
		return nil, errors.Join(err, stdout.Close(), stderr.Close())
	}
	p.Stdout = output{stdout, p.done, &p.stdoutEnded}
	p.Stderr = output{stderr, p.done, new(atomic.Bool)}
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended.
		close(p.exited)
		p.ending.Do(p.terminate)
		p.tree.close()
		close(p.done)
		cutOff(stdout)
		cutOff(stderr)
	}()
	return p, nil
}

// feed gives a command its stdin. Left to itself, the command's Wait would also
// wait for a stdin that stays open.
func feed(cmd *exec.Cmd, stdin io.Reader) error {
	if _, isFile := stdin.(*os.File); isFile || stdin == nil {
		cmd.Stdin = stdin
		return nil
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(pipe, stdin) // An agent need not read it all.
		_ = pipe.Close()
	}()
	return nil
}

// Stop ends the agent and all that it has started. It interrupts them first,
// which is what makes an agent clean up and print its totals. It does not wait.
func (p *Process) Stop() { p.StopFor(nil) }

// StopFor is Stop on account of a signal that we received. It does not repeat an
// interrupt that the terminal has sent to the agent as well.
func (p *Process) StopFor(received os.Signal) {
	go p.ending.Do(func() {
		if p.tree.interrupt(received) {
			waitUntil(afterInterrupt, p.hasFinished)
		}
		p.terminate()
	})
}

// Terminate is Stop without the interrupt, for an agent that has said all it has to say.
func (p *Process) Terminate() { go p.ending.Do(p.terminate) }

// Kill ends the agent and all that it has started, with no time to clean up.
func (p *Process) Kill() { p.tree.kill() }

// Wait returns how the agent ended, once nothing that it started is left.
func (p *Process) Wait() *os.ProcessState {
	<-p.done
	return p.cmd.ProcessState
}

// hasFinished also asks for the output's end, as a launcher may die of the
// interrupt while the agent behind it is still cleaning up.
func (p *Process) hasFinished() bool {
	return isClosed(p.exited) && (p.stdoutEnded.Load() || p.tree.isEmpty())
}

func (p *Process) terminate() {
	p.tree.terminate()
	if waitUntil(afterTerminate, p.tree.isEmpty) {
		return
	}
	// A process can start another between being found and being killed.
	waitUntil(afterTerminate, func() bool {
		p.tree.kill()
		return p.tree.isEmpty()
	})
}

func waitUntil(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(checkEvery) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

type output struct {
	pipe  *os.File
	done  <-chan struct{}
	ended *atomic.Bool
}

func (o output) Read(p []byte) (int, error) {
	if isClosed(o.done) {
		// What is in the pipe is read however long the reader took to come back.
		cutOff(o.pipe)
	}
	n, err := o.pipe.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, io.EOF) || errors.Is(err, os.ErrClosed) {
		o.ended.Store(true)
		_ = o.pipe.Close()
		err = io.EOF
	}
	return n, err
}

// cutOff limits the wait for output, also for a read that is already waiting.
// Windows has no deadlines for pipes, and needs none: its job leaves no writer.
func cutOff(pipe *os.File) { _ = pipe.SetReadDeadline(time.Now().Add(straggling)) }
