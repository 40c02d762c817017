package builtin

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/streamq/streamq/pkg/filters/jq/internal/regex"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A Host is the world as a filter on one goroutine sees it.
type Host struct {
	// Cancelled is set when the filter is to stop.
	Cancelled *atomic.Bool
	// Input returns the next input, if there is one.
	Input func() (value.Value, bool)
	// Position returns where the latest input is from. The name is empty if there is none.
	Position func() (name string, line int)
	Stderr   io.Writer
	Zone     func() *time.Location
	// Decoder makes the values of the input, and those of fromjson.
	Decoder value.Decoder

	scratch  []byte
	encoder  value.Encoder
	patterns map[patternKey]*regex.Pattern
}

// Interrupted returns an error if the filter is to stop. Every generator and call asks.
func (h *Host) Interrupted() error {
	if h.Cancelled.Load() {
		return context.Canceled
	}
	return nil
}

// Scratch returns an empty buffer, which is free again at the next call.
func (h *Host) Scratch() []byte { return h.scratch[:0] }

// String returns a string of the text that was put together in [Host.Scratch].
func (h *Host) String(text []byte) value.Value {
	const largestKept = 1 << 20
	if cap(text) > largestKept {
		return value.Bytes(text)
	}
	h.scratch = text
	return value.String(string(text))
}

// A Halt is the error with which halt and halt_error end a run.
type Halt struct {
	Status  int
	Message string
}

func (h *Halt) Error() string { return fmt.Sprint("halted with status ", h.Status) }

func hostFunctions() table {
	return table{
		"error/0":             {Pure: func(v value.Value) (value.Value, error) { return value.Null, value.Throw(v) }},
		"error/1":             {Apply: func(c Call) (value.Value, error) { return value.Null, value.Throw(c.Args[0]) }},
		"halt/0":              {Pure: func(value.Value) (value.Value, error) { return value.Null, new(Halt) }},
		"halt_error/1":        withArgument(haltError),
		"input/0":             {Apply: input, Effects: ReadsInputs},
		"inputs/0":            {Generate: inputs, Effects: ReadsInputs},
		"input_filename/0":    {Apply: inputFilename, SeesOnlyType: true},
		"input_line_number/0": {Apply: inputLineNumber, SeesOnlyType: true},
		"debug/0":             {Apply: debug, Effects: WritesStderr},
		"stderr/0":            {Apply: stderr, Effects: WritesStderr},
		"get_jq_origin/0":     {Pure: folderOf(executableFolder)},
		"get_prog_origin/0":   {Pure: folderOf(os.Getwd)},
	}
}

func haltError(message, status value.Value) (value.Value, error) {
	if !isNumber(status) {
		return fail("%v halt_error/1: number required", message)
	}
	halt := &Halt{Status: int(status.Float())}
	if !message.IsNull() {
		halt.Message = string(message.AppendText(nil))
	}
	if !message.IsNull() && !isString(message) {
		halt.Message += "\n"
	}
	return value.Null, halt
}

func input(c Call) (value.Value, error) {
	if v, ok := c.Host.Input(); ok {
		return v, nil
	}
	if err := c.Host.Interrupted(); err != nil {
		return value.Null, err
	}
	return value.Null, value.ErrNoInput
}

func inputs(c Call, yield func(value.Value) error) error {
	for {
		v, ok := c.Host.Input()
		if !ok {
			return c.Host.Interrupted()
		}
		if err := yield(v); err != nil {
			return err
		}
	}
}

func inputFilename(c Call) (value.Value, error) {
	name, _ := c.Host.Position()
	if name == "" {
		return value.Null, nil
	}
	return value.String(value.ValidText(name)), nil
}

func inputLineNumber(c Call) (value.Value, error) {
	_, line := c.Host.Position()
	return value.Int(line), nil
}

// As in jq, a failure to write to standard error does not stop the filter.

func debug(c Call) (value.Value, error) {
	_, _ = c.Host.Stderr.Write(append(value.ArrayOf(value.String("DEBUG:"), c.Input).AppendJSON(nil), '\n'))
	return c.Input, nil
}

func stderr(c Call) (value.Value, error) {
	_, _ = c.Host.Stderr.Write(c.Input.AppendText(nil))
	return c.Input, nil
}

func executableFolder() (string, error) {
	path, err := os.Executable()
	return filepath.Dir(path), err
}

func folderOf(find func() (string, error)) func(value.Value) (value.Value, error) {
	return func(value.Value) (value.Value, error) {
		folder, err := find()
		if err != nil {
			return fail("%v", err)
		}
		return value.String(value.ValidText(folder)), nil
	}
}
