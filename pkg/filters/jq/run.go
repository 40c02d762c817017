package jq

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/streamq/streamq/pkg/filters/jq/internal/plan"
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
//
// A context that can be cancelled slows the interpreter, which has to poll it.
func (p *Program) Run(ctx context.Context, job Job) (Outcome, error) {
	r := &run{program: p, job: job, ctx: ctx}
	r.printer = newPrinter(job.Format, r.flush)
	r.printer.limit = flushSize
	switch {
	case job.NullInput && job.Slurp, job.Stream: // the filter does not see records, so they are decoded whole
	case job.NullInput:
		r.plan = p.planner(p.query, p.variables, plan.NoRecord)
	case job.Slurp:
		r.plan = p.planner(p.query, p.variables, plan.AllRecords)
	default:
		r.plan, r.rest = p.eachRecord()
	}
	var err error
	if job.NullInput || job.Slurp || p.readsInputs {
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
	plan    plan.Plan
	rest    *code

	printer  *printer
	writeErr error
	// idle holds the workers of a parallel run between batches.
	idle sync.Pool
}

func (r *run) readOptions() ndjson.Options {
	options := ndjson.Options{Outline: r.plan.Outline, MaxRecord: r.job.MaxRecord}
	if options.Outline == nil {
		options.Outline = new(ndjson.Outline)
		options.Outline.AddAll()
	}
	if r.job.Lines {
		options.Mode = ndjson.Lines
	}
	return options
}

// directWorker returns a worker whose outputs, problems and side effects go
// straight to the job's writers.
func (r *run) directWorker() *worker {
	w := newWorker(r, r.printer)
	w.report = r.report
	if r.job.Unbuffered {
		w.out = unbuffered{r}
	}
	if r.job.Stderr != nil {
		w.host.Stderr = diagnostics{r}
	}
	return w
}

func (r *run) flush() error {
	r.write(r.printer.buffer)
	r.printer.buffer, r.printer.start = r.printer.buffer[:0], 0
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

// unbuffered is the run's printer with a flush after each output.
type unbuffered struct{ *run }

func (u unbuffered) value(v any) error         { return errors.Join(u.printer.value(v), u.flush()) }
func (u unbuffered) part(v ndjson.Value) error { return errors.Join(u.printer.part(v), u.flush()) }

// diagnostics keeps what goes to the job's Stderr in order with its outputs.
type diagnostics struct{ *run }

func (d diagnostics) Write(text []byte) (int, error) {
	if err := d.flush(); err != nil {
		return 0, err
	}
	return d.job.Stderr.Write(text)
}
