package ndjson

import "bytes"

// A rewriter serves [Stream] and [Options.Seq], whose records cannot be found
// by looking at lines. It follows its source token by token, and writes the
// records as plain JSON for the workers to read. Every newline is copied, so
// the records keep their line numbers.
type rewriter struct {
	text    textReader
	options *Options
	err     error // of the last read

	// The parser's data is the input that is left, from at on.
	parser parser
	at     int
	// checked is how much of an unfinished token has been looked at.
	checked   int
	line      int
	lineStart int
	skip      skip
	skipped   int // bytes of this line

	grammar grammar
	// firstLine is where the top-level value began.
	firstLine int
	// held is output that was not yet whole when the last batch ended.
	held []byte
	// fault ended the last batch, and heads the next.
	fault Record
}

// A skip says how far input is passed over.
type skip uint8

const (
	notSkipping skip = iota
	toSeparator
	toQuote
	toNextLine
	toOuterLine
)

func newRewriter(text textReader, options *Options) *rewriter {
	r := &rewriter{text: text, options: options, line: 1}
	r.grammar.events = options.Mode == Stream
	if options.Seq {
		r.skip = toSeparator
	}
	return r
}

func (r *rewriter) fill(b *Batch, raw []byte) {
	g := &r.grammar
	g.out, g.whole = b.data, 0
	g.out = append(g.out, r.held...)
	b.from = position{line: r.line - bytes.Count(r.held, newline)}
	b.head, r.fault = r.fault, Record{}
	for r.fault.Line == 0 && g.whole < readSize && !b.Last {
		if r.step() {
			continue
		}
		if r.err != nil {
			r.finish(b)
			continue
		}
		if g.whole > 0 || b.head.Line > 0 {
			break // A read could block.
		}
		r.read(raw)
	}
	b.data, b.complete = g.out[:g.whole], true
	r.held = append(r.held[:0], g.out[g.whole:]...)
}

func (r *rewriter) read(raw []byte) {
	data := r.parser.data
	if r.at > 0 {
		data = data[:copy(data, data[r.at:])]
		r.lineStart -= r.at
		r.at = 0
	}
	if limit := r.options.MaxRecord; len(data)+len(r.grammar.out)+len(r.grammar.path) > limit {
		r.fail(tooLong(limit))
		r.at = len(data)
		if r.options.Seq {
			r.skip = toSeparator
		}
	}
	if cap(data)-len(data) < readRoom || cap(data) > longSize && len(data) < readSize {
		data = r.resize(data)
	}
	switch {
	case r.skipped > DefaultMaxRecord:
		r.err = endlessLine(r.line)
	case r.fault.Line == 0:
		data, r.err = r.text.appendTo(data, raw)
	}
	r.parser.scanner.reset(data)
}

// resize moves data to a buffer with room for as much again, and for a read.
func (r *rewriter) resize(data []byte) []byte {
	data = append(allocate[byte](2*len(data)+2*readRoom), data...)
	r.parser.scanner.reset(data)
	if len(data) > partSize {
		collect()
	}
	return data
}

// finish deals with the end of the source.
func (r *rewriter) finish(b *Batch) {
	switch {
	case r.grammar.isOpen():
		r.failCut()
	case r.skip == toSeparator && r.firstLine == 0:
		r.firstLine = 1
		r.fault = Record{Line: 1, Fault: &Fault{Cause: "no record separator starts a text"}}
	default:
		b.end(r.err)
	}
}

// failCut reports the value that is being read as cut short, at its first line.
func (r *rewriter) failCut() {
	r.fail(&Fault{Damaged: true, Cause: causeCut})
	r.fault.Line = r.firstLine
}

// fail drops the value that is being read. Like jq, a sequence goes on at once.
func (r *rewriter) fail(fault *Fault) {
	r.fault, r.checked = Record{Line: r.line, Fault: fault}, 0
	switch {
	case r.options.Seq:
	case r.grammar.isOpen():
		r.skip = toOuterLine
	default:
		r.skip = toNextLine
	}
	r.grammar.drop()
}
