package input

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// A Tee saves the exact bytes of the input as they are read.
type Tee struct {
	file *os.File
	// turn is held from a read until its bytes are saved.
	turn chan struct{}
}

// NewTee returns a tee that writes to file, and closes it.
func NewTee(file *os.File) *Tee { return &Tee{file, make(chan struct{}, 1)} }

// Tap is the tee's [Tap].
func (t *Tee) Tap(r io.Reader) io.Reader { return teeReader{r, t} }

// Close lets a read that has bytes in hand save them, and starts no other. It
// does not wait for a read that is blocked, which has none.
func (t *Tee) Close() error {
	select {
	case t.turn <- struct{}{}:
	case <-time.After(100 * time.Millisecond):
	}
	return t.file.Close()
}

type teeReader struct {
	io.Reader
	tee *Tee
}

func (r teeReader) Read(p []byte) (int, error) {
	r.tee.turn <- struct{}{}
	defer func() { <-r.tee.turn }()
	n, err := r.Reader.Read(p)
	if _, saveErr := r.tee.file.Write(p[:n]); saveErr != nil {
		return n, errors.New("cannot save it to " + r.tee.file.Name() + ": " + Cause(saveErr).Error())
	}
	return n, err
}

// Create creates an output file, unless it is one of the inputs: the files with
// those paths, or stdin.
func Create(path string, mode os.FileMode, inputs []string, stdin io.Reader) (*os.File, error) {
	target, err := os.Stat(path)
	isTarget := func(info os.FileInfo, err error) bool { return err == nil && os.SameFile(info, target) }
	if err == nil && target.Mode().IsRegular() {
		file, isFile := stdin.(*os.File)
		if isFile && isTarget(file.Stat()) || slices.ContainsFunc(inputs, func(input string) bool { return isTarget(os.Stat(input)) }) {
			return nil, fmt.Errorf("%s is an input, and will not be overwritten", path)
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
}
