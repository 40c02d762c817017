package runlog

import (
	"bytes"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// clockStep is how old the last time in the log may be when a line is added.
const clockStep = 100 * time.Millisecond

// A Writer appends the lines of one process at a time to a log, which others may
// be appending to as well. Its methods can be called from any goroutine.
type Writer struct {
	path string

	mu sync.Mutex
	id string
	// size is that of the file after our last write. Any other means that someone else has written.
	size  int64
	timed time.Time
	// held is the start of a record, which nothing may come in between.
	held []byte
}

// NewWriter returns a writer to the file at path. It opens that for each write,
// and so follows a rotation.
func NewWriter(path string) *Writer { return &Writer{path: path} }

// Record appends a record, whose process the lines that follow are from.
func (w *Writer) Record(r Record) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r.Event == End && len(w.held) > 0 {
		rest := append(bytes.TrimSuffix(w.held, []byte("\n")), '\n')
		w.held = nil
		if err := w.append(rest, false); err != nil {
			return err
		}
	}
	w.id = r.ID
	w.timed = time.Now()
	return w.append(r.Line(), true)
}

// Write appends what the process has printed, as far as that is whole.
func (w *Writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from := len(w.held)
	w.held = append(w.held, p...)
	end := endOfRecords(w.held, from)
	if end == 0 {
		return len(p), nil
	}
	err := w.append(w.held[:end], false)
	w.held = append(w.held[:0], w.held[end:]...)
	return len(p), err
}

// endOfRecords returns the end of the last line that ends past from and is not in
// the middle of an indented document, or 0.
func endOfRecords(text []byte, from int) int {
	for end := from + bytes.LastIndexByte(text[from:], '\n') + 1; end > from; {
		start := bytes.LastIndexByte(text[:end-1], '\n') + 1
		line := bytes.TrimRight(text[start:end], " \r\n")
		isInside := len(line) == 0 || line[0] == ' ' || line[0] == '\t' || bytes.ContainsAny(line[len(line)-1:], "{[,")
		if !isInside {
			return end
		}
		end = start
	}
	return 0
}

func (w *Writer) append(lines []byte, isOwn bool) error {
	file, err := lockedfile.OpenFile(w.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	var text []byte
	size := info.Size()
	if size != w.size && endsMidLine(file.File, size) {
		text = append(text, '\n')
	}
	if now := time.Now(); !isOwn && (size != w.size || now.Sub(w.timed) >= clockStep) {
		w.timed = now
		text = append(text, Record{Event: Clock, ID: w.id, Time: now}.Line()...)
	}
	n, err := file.Write(append(text, lines...))
	w.size = size + int64(n)
	return errors.Join(err, file.Close())
}

func endsMidLine(file *os.File, size int64) bool {
	last := make([]byte, 1)
	n, _ := file.ReadAt(last, size-1) // What has no last byte needs no newline.
	return n == 1 && last[0] != '\n'
}
