package main

import (
	"bufio"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/live"
	"github.com/streamq/streamq/pkg/render"
)

const outputBuffer = 64 << 10

// openOutput resolves the flags, the environment and the terminal into the
// writers and the styles that views are given.
func (s *session) openOutput() {
	// A closed pipe must be an error to handle, not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	s.style = render.Style{NamesOnly: s.NamesOnly}
	if !s.NoMask {
		s.style.Masker = render.NewMasker(s.environ)
	}
	s.errStyle = s.style
	s.style.Color, s.errStyle.Color = s.colors(s.stdout, s.Color), s.colors(s.stderr, s.Color)
	s.style.Width, _ = host.TerminalSize(s.stdout)
	s.errStyle.Width, _ = host.TerminalSize(s.stderr)

	s.sink, s.errSink = s.stdout, s.stderr
	if s.agent != nil {
		// A slow reader of ours must not hold the agent up.
		out, errs := live.NewSpool(s.stdout), live.NewSpool(s.stderr)
		s.sink, s.errSink = out, errs
		s.atClose = append(s.atClose, func() error { _ = errs.Close(); return nil }, out.Close)
	} else if s.wantsProgress() {
		s.errSink = live.NewProgress(s.stderr)
	}
	s.out = bufio.NewWriterSize(s.defused(s.sink, s.stdout, s.json), outputBuffer)
	s.errs = bufio.NewWriterSize(s.defused(s.errSink, s.stderr, false), outputBuffer)
	s.flushOut = s.out.Flush

	var alongside *bufio.Writer
	if isSharedStream(s.stdout, s.stderr) {
		alongside = s.out
	}
	s.notes = render.NewNotes(s.errs, s.errStyle, alongside)
}

// defused guards a writer that leads to stream, if a CI runner may read that.
func (s *session) defused(w, stream io.Writer, isJSON bool) io.Writer {
	if s.reachesRunner(stream) {
		return render.Defuse(w, isJSON)
	}
	return w
}
