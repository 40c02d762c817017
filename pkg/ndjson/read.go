package ndjson

import (
	"context"
	"io"
	"iter"
	"math"
	"runtime"
)

const (
	// DefaultMaxRecord is the default of [Options.MaxRecord].
	DefaultMaxRecord = 512 << 20
	// maxMaxRecord keeps the offsets of an index within 32 bits.
	maxMaxRecord = math.MaxInt32 - longSize
	// readSize lets a batch stay in a core's cache while it is worked on.
	readSize = 256 << 10
	// allReads is shared among the workers, so that memory does not grow with their number.
	allReads = 4 * readSize
	// maxWorkers bounds memory; more would only wait for the one reader.
	maxWorkers = 8
	// batchesPerWorker lets a worker go on while its results await their turn.
	batchesPerWorker = 2
)

// Mode says what counts as a record.
type Mode uint8

const (
	// Values makes a record of each top-level JSON value.
	Values Mode = iota
	// Elements is like Values, but reads an array of objects element by element,
	// and takes a line such as "3 files changed" for noise from its start.
	Elements
	// Lines makes a record of each line, with its newline and without a Value.
	Lines
	// Stream makes a record of each event of jq's --stream: [path, leaf] for a
	// scalar or an empty container, and [path] after a container's last value.
	// It holds one leaf and its path at a time, however long the value is. After
	// a fault it goes on at the next line that starts a value.
	Stream
)

// Options are the settings of a read. The zero value is ready to use.
type Options struct {
	Mode Mode
	// Seq reads a sequence of texts that each follow an ASCII RS, as jq's --seq
	// does. A text that the next RS cuts short is a fault. Lines ignores it.
	Seq bool
	// MaxRecord is the longest record in bytes, up to nearly 2 GiB. A longer
	// one is a fault.
	MaxRecord int
	// Workers is how many batches are worked on at once; 0 means one per CPU.
	Workers int
}

// A Source is a named input, which is opened when its turn comes.
type Source struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// From returns the one source that reads r. It does not close r.
func From(name string, r io.Reader) []Source {
	growPipe(r)
	return []Source{{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}}
}

// Map reads the sources one after the other, calls work on their batches in
// parallel, and yields each batch with its result in input order. A live source
// gives a batch per read, so a consumer that flushes after each one never holds
// output back. A source that fails ends in a batch with Err set, and the next
// one is still read.
//
// Results are reused along with their batches: work finds in its argument the
// zero value or what it left there for an earlier batch, and no one else has it
// meanwhile.
//
// The sequence ends early if ctx does, without waiting for a blocked read.
func Map[T any](ctx context.Context, sources []Source, options Options, work func(*Batch, *T)) iter.Seq2[*Batch, *T] {
	return func(yield func(*Batch, *T) bool) {
		taken := 0
		next := func() (Turn, bool) {
			if taken == len(sources) {
				return Turn{}, false
			}
			taken++
			return Turn{Source: &sources[taken-1]}, true
		}
		MapTurns(ctx, next, options, work)(yield)
	}
}

// MapTurns is [Map] for sources that are open at once. It reads the source of each
// turn that next gives until that ends or returns [ErrPaused]. next may wait for
// there to be a turn, and returns false when there are no more.
func MapTurns[T any](
	ctx context.Context, next func() (Turn, bool), options Options, work func(*Batch, *T),
) iter.Seq2[*Batch, *T] {
	if options.MaxRecord <= 0 {
		options.MaxRecord = DefaultMaxRecord
	}
	options.MaxRecord = min(options.MaxRecord, maxMaxRecord)
	if options.Workers <= 0 {
		options.Workers = min(runtime.GOMAXPROCS(0), maxWorkers)
	}
	return func(yield func(*Batch, *T) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		p := startPool(ctx, next, &options, work)
		for {
			j, ok := p.next(ctx)
			if !ok || !yield(&j.batch, &j.result) {
				return
			}
			p.release(j)
		}
	}
}
