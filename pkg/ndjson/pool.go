package ndjson

import (
	"context"
	"runtime"
	"sync"
)

// A job is a batch and its result.
type job[T any] struct {
	batch  Batch
	result T
	done   chan struct{}
}

// isHuge reports whether the batch is so long that no other is read until it
// has been used. Memory then follows the longest record, and not that times the
// number of batches.
func (j *job[T]) isHuge() bool { return len(j.batch.data) > 3*longSize }

// A pool's workers take turns to read, so that each works on bytes that are
// already in its core's cache.
type pool[T any] struct {
	work        func(*Batch, *T)
	free, order chan *job[T]
	// hugeReleased tells the next reader that a huge batch has been used.
	hugeReleased chan struct{}

	reading   sync.Mutex
	queue     queue
	hugeIsOut bool
	closed    bool
}

func startPool[T any](ctx context.Context, next func() (Turn, bool), options *Options, work func(*Batch, *T)) *pool[T] {
	jobs := options.Workers * batchesPerWorker
	p := &pool[T]{
		work:         work,
		free:         make(chan *job[T], jobs),
		order:        make(chan *job[T], jobs),
		hugeReleased: make(chan struct{}, 1),
		queue:        queue{next: next, options: options, splitter: splitter{options: options}},
	}
	for range jobs {
		p.free <- &job[T]{done: make(chan struct{}, 1)}
	}
	for range options.Workers {
		go p.run(ctx)
	}
	return p
}

// next waits for the next job in input order to be done.
func (p *pool[T]) next(ctx context.Context) (*job[T], bool) {
	j, ok := receive(ctx, p.order)
	if ok {
		_, ok = receive(ctx, j.done)
	}
	return j, ok
}

// release lets a job be used again, without anything that a long record made long.
func (p *pool[T]) release(j *job[T]) {
	huge, size := j.isHuge(), len(j.batch.data)
	if p.queue.buffers.spares.offer(j.batch.data) {
		*j = job[T]{done: j.done}
	}
	if size > partSize {
		collect()
	}
	if huge {
		p.hugeReleased <- struct{}{}
	}
	p.free <- j
}

func (p *pool[T]) run(ctx context.Context) {
	var raw []byte
	for {
		j, ok := receive(ctx, p.free)
		if !ok {
			p.close()
			return
		}
		if !p.read(ctx, j, &raw) {
			return
		}
		p.work(&j.batch, &j.result)
		j.done <- struct{}{}
		// The consumer takes the result while that is still in this core's cache.
		runtime.Gosched()
	}
}

func (p *pool[T]) read(ctx context.Context, j *job[T], raw *[]byte) bool {
	p.awaitTurn()
	if p.hugeIsOut {
		receive(ctx, p.hugeReleased)
		p.hugeIsOut = false
	}
	if p.closed || ctx.Err() != nil || !p.queue.awaitSource() {
		p.reading.Unlock()
		p.close()
		return false
	}
	defer p.reading.Unlock()
	if *raw == nil {
		*raw = make([]byte, min(readSize, allReads/min(p.queue.options.Workers, maxWorkers)))
	}
	p.queue.fill(&j.batch, *raw)
	p.hugeIsOut = j.isHuge()
	p.order <- j
	return true
}

// awaitTurn takes the lock. A read of a file is over sooner than a thread can be
// put to sleep and woken, so it is first waited for awake.
func (p *pool[T]) awaitTurn() {
	const tries = 600
	for range tries {
		if p.reading.TryLock() {
			return
		}
		runtime.Gosched()
	}
	p.reading.Lock()
}

func (p *pool[T]) close() {
	p.reading.Lock()
	defer p.reading.Unlock()
	if !p.closed {
		p.closed = true
		p.queue.closeAll()
		close(p.order)
	}
}

func receive[T any](ctx context.Context, from <-chan T) (v T, ok bool) {
	select {
	case v, ok = <-from:
		return v, ok && ctx.Err() == nil
	case <-ctx.Done():
		return v, false
	}
}
