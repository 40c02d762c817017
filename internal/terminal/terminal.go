//go:build unix

// Package terminal runs a command on an emulated terminal, for tests and for the
// picture in the README.
package terminal

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A Terminal is a screen with a command that writes to it.
type Terminal struct {
	cmd    *exec.Cmd
	pty    *os.File
	drawn  chan struct{}
	mu     sync.Mutex
	screen *vt.Emulator
}

// Start starts cmd with its stdout and stderr on a new terminal.
func Start(cmd *exec.Cmd, width, height int) (*Terminal, error) {
	// The terminal controls the command through its stdout, which leaves stdin free to be a pipe.
	attributes := &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	master, err := pty.StartWithAttrs(cmd, sizeOf(width, height), attributes)
	if err != nil {
		return nil, err
	}
	t := &Terminal{cmd: cmd, pty: master, drawn: make(chan struct{}), screen: vt.NewEmulator(width, height)}
	go func() {
		defer close(t.drawn)
		_, _ = io.Copy(t, master) // It ends in an error once the command has.
	}()
	return t, nil
}

// Write draws on the screen.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(p)
}

// Text returns what is on the screen, without the blanks that end its lines.
func (t *Terminal) Text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var text strings.Builder
	for line := range strings.Lines(t.screen.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

// Cells returns a copy of the screen, row by row.
func (t *Terminal) Cells() [][]uv.Cell {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows := make([][]uv.Cell, t.screen.Height())
	for y := range rows {
		for x := range t.screen.Width() {
			rows[y] = append(rows[y], *t.screen.CellAt(x, y))
		}
	}
	return rows
}

// Resize changes the size, which the command is told of.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.Resize(width, height)
	return pty.Setsize(t.pty, sizeOf(width, height))
}

// Type sends keys to the command.
func (t *Terminal) Type(keys string) error {
	_, err := t.pty.WriteString(keys)
	return err
}

// Signal sends the command a signal.
func (t *Terminal) Signal(signal os.Signal) error { return t.cmd.Process.Signal(signal) }

// Wait returns the command's exit status, once all of its output is on the screen.
func (t *Terminal) Wait() int {
	_ = t.cmd.Wait() // The status says as much.
	<-t.drawn
	return t.cmd.ProcessState.ExitCode()
}

// Close ends the command if it is still running.
func (t *Terminal) Close() {
	_ = t.cmd.Process.Kill()
	t.Wait()
	_ = t.pty.Close()
}

func sizeOf(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}
