package input

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Private is the mode of a log, which holds all that the agent saw, secrets included.
const Private = 0o600

// A Tee saves the input as it is read. It leaves what its file held alone until
// there is something to save.
type Tee struct {
	file *os.File
	// turn is held from a read until its bytes are saved, and guards the rest.
	turn    chan struct{}
	started bool
	midLine bool
}

// NewTee returns a tee that writes to file, and closes it.
func NewTee(file *os.File) *Tee { return &Tee{file: file, turn: make(chan struct{}, 1)} }

// Tap saves the exact bytes of a source, from a new line on.
func (t *Tee) Tap(r io.Reader) io.Reader { return &teeReader{Reader: r, tee: t, isFirst: true} }

// Text saves a source as plain UTF-8, the one form in which several make up a
// file that can be read back.
func (t *Tee) Text(source ndjson.Source) ndjson.Source {
	return ndjson.Source{Name: source.Name, Open: func() (io.ReadCloser, error) {
		stream, err := source.Open()
		if err != nil {
			return nil, err
		}
		text := transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
		return struct {
			io.Reader
			io.Closer
		}{t.Tap(text), stream}, nil
	}}
}

// Close lets a read that has bytes in hand save them, and starts no other. It
// does not wait for a read that is blocked, which has none. It adds the last lines,
// if there are any and something was saved.
func (t *Tee) Close(lastLines []byte) error {
	select {
	case t.turn <- struct{}{}:
	case <-time.After(100 * time.Millisecond):
	}
	if len(lastLines) > 0 && t.started {
		return errors.Join(t.save(lastLines, true), t.file.Close())
	}
	return t.file.Close()
}

func (t *Tee) save(p []byte, onNewLine bool) error {
	if !t.started {
		t.started = true
		if err := emptyAndProtect(t.file); err != nil {
			return err
		}
	}
	if onNewLine && t.midLine {
		p = append([]byte{'\n'}, p...)
	}
	t.midLine = p[len(p)-1] != '\n'
	_, err := t.file.Write(p)
	return err
}

func emptyAndProtect(file *os.File) error {
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err
	}
	// Some file systems have no modes, and another user's file is theirs to protect.
	_ = file.Chmod(Private)
	return file.Truncate(0)
}

type teeReader struct {
	io.Reader
	tee     *Tee
	isFirst bool
}

func (r *teeReader) Read(p []byte) (int, error) {
	r.tee.turn <- struct{}{}
	defer func() { <-r.tee.turn }()
	n, err := r.Reader.Read(p)
	if n == 0 {
		return 0, err
	}
	if saveErr := r.tee.save(p[:n], r.isFirst); saveErr != nil {
		return n, errors.New("cannot save it to " + r.tee.file.Name() + ": " + Cause(saveErr).Error())
	}
	r.isFirst = false
	return n, err
}

// CheckOutput returns an error if the file at path is one of the inputs: the files
// with those paths, or stdin.
func CheckOutput(path string, inputs []string, stdin io.Reader) error {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return nil
	}
	isTarget := func(info os.FileInfo, err error) bool { return err == nil && os.SameFile(info, target) }
	file, isFile := stdin.(*os.File)
	isStdin := isFile && isTarget(file.Stat())
	if isStdin || slices.ContainsFunc(inputs, func(input string) bool { return isTarget(os.Stat(input)) }) {
		return fmt.Errorf("%s is an input, and will not be overwritten", path)
	}
	return nil
}
