package jq

import (
	"context"
	"io"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// flushSize is how much output is gathered at most while more keeps coming.
const flushSize = 64 << 10

// A Job says what a program reads and where its outputs go.
type Job struct {
	Sources []ndjson.Source
	// NullInput runs the filter once, on null. It can still read with input and inputs.
	NullInput bool
	// Lines reads each line as a string. Stream reads each value as the events of tostream.
	Lines, Stream bool
	// Seq reads texts that each follow a record separator, as in RFC 7464.
	Seq bool
	// Slurp makes one input of all: an array, or with Lines a string.
	Slurp bool
	// MaxRecord is as in [ndjson.Options].
	MaxRecord int

	// Output is written to whenever the input would block, and before each problem.
	Output io.Writer
	Format Format
	// Unbuffered writes each output as soon as it is made, on one goroutine.
	Unbuffered bool
	// Stderr takes what debug and stderr write. It may be nil.
	Stderr io.Writer
	// Report is told of each problem, in its place among the outputs. It may be nil.
	Report func(Problem)
}

// An Outcome holds what jq's exit status depends on.
type Outcome struct {
	// Last is the last output of the run.
	Last Truth
	// Failed says whether the filter ended in an error for the last input.
	Failed bool
}

// Truth is how an output counts as a condition.
type Truth uint8

// The truths. Falsy is that of null and false.
const (
	NoOutput Truth = iota
	Falsy
	Truthy
)

// Run applies the filter to the job's input. Its error is a [*HaltError], a
// [*WriteError] or the context's; all else goes to [Job.Report].
func (p *Program) Run(ctx context.Context, job Job) (Outcome, error) {
	r := &run{program: p, job: job, ctx: ctx}
	r.printer = newPrinter(job.Format, r.flush)
	r.printer.limit = flushSize
	r.printer.encoder.Spill = r.spill
	defer watch(ctx, &r.cancelled)()
	var err error
	if job.NullInput || job.Slurp || p.tree.Effects&builtin.ReadsInputs != 0 {
		err = r.inOrder()
	} else {
		err = r.inParallel()
	}
	if writeErr := r.flush(); writeErr != nil {
		err = writeErr
	}
	if err == nil {
		err = ctx.Err()
	}
	return r.printer.outcome, err
}

// A run is a job under way. All that it writes and reports, it does in order on
// the caller's goroutine.
type run struct {
	program *Program
	job     Job
	ctx     context.Context
	// cancelled stops the filter. It is cheaper to ask than ctx, and is set when that ends.
	cancelled atomic.Bool

	printer  *printer
	writeErr error
	// idle holds the workers of a parallel run between batches.
	idle sync.Pool
}

func (r *run) readOptions() ndjson.Options {
	options := ndjson.Options{Seq: r.job.Seq, MaxRecord: r.job.MaxRecord}
	if r.job.Lines {
		options.Mode = ndjson.Lines
	} else if r.job.Stream {
		options.Mode = ndjson.Stream
	}
	return options
}

// directWorker returns a worker whose outputs, problems and side effects go
// straight to the job's writers.
func (r *run) directWorker() *worker {
	w := newWorker(r, r.printer)
	w.report = r.report
	if r.job.Unbuffered {
		w.print = r.printAtOnce
	}
	if r.job.Stderr != nil {
		w.machine.Stderr = diagnostics{r}
	}
	return w
}

func (r *run) flush() error {
	r.write(r.printer.buffer)
	r.printer.buffer = r.printer.buffer[:0]
	return r.writeErr
}

// write remembers the first failure, after which nothing more is written.
func (r *run) write(output []byte) {
	if len(output) > 0 && r.writeErr == nil {
		if _, err := r.job.Output.Write(output); err != nil {
			r.writeErr = &WriteError{err}
		}
	}
}

func (r *run) report(problem Problem) {
	if r.flush() == nil && r.job.Report != nil {
		r.job.Report(problem)
	}
}

// endBatch reports how a source has failed, and flushes the output, as the next read may block.
func (r *run) endBatch(batch *ndjson.Batch) error {
	if batch.Err != nil {
		r.report(Problem{Kind: Unreadable, Source: batch.Source, Err: batch.Err})
	}
	return r.flush()
}

// recordsAfter yields the records of a batch but the first few.
func recordsAfter(batch *ndjson.Batch, skipped int) iter.Seq[ndjson.Record] {
	return func(yield func(ndjson.Record) bool) {
		seen := 0
		for record := range batch.Records() {
			seen++
			if seen > skipped && !yield(record) {
				return
			}
		}
	}
}

// spill writes the start of a long output.
func (r *run) spill(buffer []byte) []byte {
	if len(buffer) < 4*flushSize {
		return buffer
	}
	r.write(buffer)
	return buffer[:0]
}

func (r *run) printAtOnce(v value.Value) error {
	if err := r.printer.print(v); err != nil {
		return err
	}
	return r.flush()
}

// diagnostics keeps what goes to the job's Stderr in order with its outputs.
type diagnostics struct{ *run }

func (d diagnostics) Write(text []byte) (int, error) {
	if err := d.flush(); err != nil {
		return 0, err
	}
	return d.job.Stderr.Write(text)
}
