package session

import (
	"bufio"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/live"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/render/term"
)

const outputBuffer = 64 << 10

// openOutput resolves the flags, the environment and the terminal into the
// writers and the styles that views are given.
func (s *session) openOutput() {
	// A closed pipe must be an error to handle, not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	guard := safe.Guard{NamesOnly: s.NamesOnly}
	if !s.NoMask {
		guard.Masker = safe.NewMasker(s.Environ)
	}
	s.errStyle = s.styleOf(s.Stderr, guard)

	sink := s.Stdout
	s.errSink = s.Stderr
	if s.Agent != nil {
		// A slow reader of ours must not hold the agent up.
		out := live.NewSpool(s.Stdout)
		errs := live.NewSpool(s.Stderr)
		sink = out
		s.errSink = errs
		s.atClose = append(s.atClose, func() error { _ = errs.Close(); return nil }, out.Close)
	} else if s.wantsProgress() {
		s.errSink = live.NewProgress(s.Stderr)
	}
	if s.Format != Mixed {
		sink = s.defused(sink, s.Stdout, s.Format == JSON)
	}
	s.errs = bufio.NewWriterSize(s.defused(s.errSink, s.Stderr, false), outputBuffer)

	o := &s.output
	*o = Output{
		Writer:        bufio.NewWriterSize(sink, outputBuffer),
		Unbuffered:    sink,
		Environ:       s.Environ,
		Style:         s.styleOf(s.Stdout, guard),
		Live:          s.isLive,
		ReachesRunner: s.ReachesRunner(s.Stdout),
	}
	if s.watcher != nil {
		o.Parallel = s.isParallel()
		o.IsEarlier = s.watcher.IsEarlier
	}
	if o.Live && o.Style.Width > 0 && s.Getenv("TERM") != "dumb" && !o.ReachesRunner {
		o.Terminal = s.Stdout
	}
	if o.ReachesRunner {
		o.DataMasker = s.newDataMasker()
	}
	var alongside *bufio.Writer
	if host.IsSharedStream(s.Stdout, s.Stderr) {
		alongside = o.Writer
	}
	o.Notes = term.NewNotes(s.errs, s.errStyle, alongside)
}

func (s *session) newDataMasker() *safe.Masker {
	if s.NoMask {
		return nil
	}
	return safe.NewDataMasker(s.Environ)
}

// noteMasking says that data was changed, if it was.
func (s *session) noteMasking(masker *safe.Masker, where, wayOut string) {
	if masker.HasMasked() {
		s.output.Notes.At("", 0, "masked a secret in "+where+", as this is CI; for the exact data "+wayOut)
		s.flushNotes()
	}
}

func (s *session) styleOf(stream io.Writer, guard safe.Guard) term.Style {
	width, _ := host.TerminalSize(stream)
	return term.Style{Guard: guard, Color: s.Colors(stream, s.Color), Width: width}
}

// defused guards a writer that leads to stream, if a CI runner may read that.
func (s *session) defused(w, stream io.Writer, isJSON bool) io.Writer {
	if s.ReachesRunner(stream) {
		return safe.Defuse(w, isJSON)
	}
	return w
}
