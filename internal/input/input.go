// Package input holds what the commands share in handling their files.
package input

import (
	"errors"
	"io"
	"io/fs"
)

// StdinName stands for standard input in messages.
const StdinName = "<stdin>"

// Observed returns r, with onRead told the size of each read.
func Observed(r io.Reader, onRead func(n int)) io.Reader { return observed{r, onRead} }

type observed struct {
	io.Reader
	onRead func(int)
}

func (o observed) Read(p []byte) (int, error) {
	n, err := o.Reader.Read(p)
	o.onRead(n)
	return n, err
}

// Cause strips the path from an error that is shown next to it anyway.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
