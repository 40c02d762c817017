package live

import (
	"bytes"
	"cmp"
	"io"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/render/term"
)

// How many frames a second are enough for text to flow, and for whole lines. They
// are most of what an idle screen costs.
const (
	flowingRate = 20
	lineRate    = 6
)

// A Screen is a terminal with a footer below what is written to it. It reads no
// keys, so Ctrl-C stays a signal to the whole pipeline.
type Screen struct {
	terminal io.Writer
	program  *tea.Program
	lines    *Spool
	partial  []byte
	status   atomic.Pointer[term.Status]
	width    atomic.Int64
	redraw   chan struct{}
	done     chan error
}

// NewScreen starts drawing on a terminal of the given size, until Close.
func NewScreen(terminal io.Writer, width, height, frameRate int, environ []string) *Screen {
	s := &Screen{terminal: terminal, redraw: make(chan struct{}, 1), done: make(chan error, 1)}
	s.width.Store(int64(width))
	s.program = tea.NewProgram(footer{s, width, height},
		tea.WithInput(nil), tea.WithOutput(terminal), tea.WithEnvironment(environ), tea.WithWindowSize(width, height),
		tea.WithoutSignalHandler(), tea.WithFPS(frameRate))
	s.lines = NewSpool(scrollback{s.program})
	go func() {
		_, err := s.program.Run()
		s.done <- err
	}()
	go s.animate()
	return s
}

// Write adds to the permanent log. A line is printed once it is whole.
func (s *Screen) Write(p []byte) (int, error) {
	s.partial = append(s.partial, p...)
	whole := bytes.LastIndexByte(s.partial, '\n') + 1
	if _, err := s.lines.Write(s.partial[:whole]); err != nil {
		return 0, err
	}
	s.partial = append(s.partial[:0], s.partial[whole:]...)
	return len(p), nil
}

// Show replaces what the footer says.
func (s *Screen) Show(status term.Status) {
	s.status.Store(&status)
	select {
	case s.redraw <- struct{}{}:
	default:
	}
}

// Width returns the terminal's current width.
func (s *Screen) Width() int { return int(s.width.Load()) }

// Close prints what is waiting, and removes the footer.
func (s *Screen) Close() error {
	s.status.Store(nil)
	close(s.redraw)
	_ = s.lines.Close() // Sending to the program cannot fail.
	s.program.Send(nextFrame{})
	s.program.Quit()
	if err := <-s.done; err != nil {
		return err
	}
	// The terminal may have echoed a ^C that the program knows nothing of.
	_, err := io.WriteString(s.terminal, "\r"+ansi.EraseLineRight)
	return err
}

func (s *Screen) animate() {
	ticker := time.NewTicker(term.FooterFrame)
	defer ticker.Stop()
	for open := true; open; {
		select {
		case _, open = <-s.redraw:
		case <-ticker.C:
		}
		s.program.Send(nextFrame{})
	}
}

type scrollback struct{ program *tea.Program }

func (s scrollback) Write(lines []byte) (int, error) {
	// The program would drop a lone empty line.
	s.program.Send(tea.Println(cmp.Or(string(lines[:len(lines)-1]), " "))())
	return len(lines), nil
}

type nextFrame struct{}

// footer is the Bubble Tea model.
type footer struct {
	screen        *Screen
	width, height int
}

func (f footer) Init() tea.Cmd { return nil }

func (f footer) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := message.(tea.WindowSizeMsg); ok && size.Width > 0 {
		f.width, f.height = size.Width, size.Height
		f.screen.width.Store(int64(size.Width))
	}
	return f, nil
}

func (f footer) View() tea.View {
	view := tea.View{DisableBracketedPasteMode: true}
	status := f.screen.status.Load()
	if status == nil {
		return view
	}
	view.SetContent(status.Footer(time.Now(), f.width, f.height))
	// A terminal that is narrowed wraps the rows. With the cursor at their top, it
	// still marks where the footer begins.
	view.Cursor = tea.NewCursor(0, 0)
	return view
}
