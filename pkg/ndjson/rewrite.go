package ndjson

import (
	"bytes"
	"slices"
)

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
	// checked is how much of an unfinished token at at has been looked at.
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
	if cap(data)-len(data) < readRoom {
		data = slices.Grow(data, max(len(data), 2*readRoom))
	}
	switch {
	case r.skipped > DefaultMaxRecord:
		r.err = endlessLine(r.line)
	case r.fault.Line == 0:
		data, r.err = r.text.appendTo(data, raw)
	}
	r.parser.scanner.reset(data)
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

// step takes the next token or white space, and reports false if there is none yet.
func (r *rewriter) step() bool {
	data := r.parser.data
	if r.at == len(data) {
		return false
	}
	c := data[r.at]
	switch {
	case r.skip != notSkipping:
		r.skipByte(c)
		return true
	case isSpace(c):
		r.space(c)
		return true
	case c == recordSeparator && r.options.Seq:
		if r.grammar.isOpen() {
			r.failCut()
		}
		r.at++
		return true
	}
	if !r.grammar.isOpen() {
		r.firstLine = r.line
	}
	switch {
	case c == '"':
		return r.quoted()
	case endsWord[c] && c != recordSeparator:
		r.token(r.at + 1)
		return true
	default:
		return r.word()
	}
}

func (r *rewriter) space(c byte) {
	r.at++
	r.grammar.space(c)
	if c == '\n' {
		r.line++
		r.lineStart, r.skipped = r.at, 0
	}
}

func (r *rewriter) skipByte(c byte) {
	switch {
	case r.options.Seq && c == recordSeparator, r.skip == toOuterLine && r.at == r.lineStart && isOpener(c):
		r.skip = notSkipping
		r.firstLine = r.line
		return
	case r.skip == toQuote && c == '"', r.skip == toNextLine && c == '\n':
		r.skip = notSkipping
	}
	if c == '\n' {
		r.space(c)
		return
	}
	r.at++
	r.skipped++
}

func (r *rewriter) quoted() bool {
	p := &r.parser
	from := r.at + max(r.checked, 1)
	quote := p.closingQuote(from)
	switch {
	case quote >= 0:
		r.token(quote + 1)
	case p.failure.at == len(p.data) && r.err == nil:
		// The next look starts before any escape that the end of the data may have cut.
		next := max(from, len(p.data)-len(`\u0000`))
		backslashes := next - from - len(bytes.TrimRight(p.data[from:next], `\`))
		r.checked = next - backslashes%2 - r.at
		return false
	case p.failure.at == len(p.data), r.options.Seq && p.data[p.failure.at] == recordSeparator:
		r.at = p.failure.at
		r.failCut()
	default:
		r.at = p.failure.at
		r.fail(&Fault{Damaged: true, Cause: p.failure.cause(p.data)})
		if r.options.Seq {
			r.skip = toQuote
		}
	}
	return true
}

func (r *rewriter) word() bool {
	p := &r.parser
	end := endOfWord(p.data, r.at+max(r.checked, 1))
	if end == len(p.data) && r.err == nil {
		r.checked = end - r.at
		return false
	}
	kind, parsed := p.word(r.at)
	after, open := byteAt(p.data, end), r.grammar.isOpen()
	// A word in a sequence may have been cut unless white space follows it. jq
	// lets that pass for a top-level event.
	cut := after == recordSeparator || end == len(p.data) && kind == Number
	cut = cut && r.options.Seq && (open || parsed < 0 || !r.grammar.events)
	switch {
	case cut || parsed < 0 && p.failure.at == len(p.data) && open:
		r.at = end
		r.failCut()
		return true
	case parsed < 0 || !open && isPunctuation(after):
		r.reject(r.grammar.mistake(), end)
	default:
		r.token(end)
	}
	// In a sequence, jq drops the byte that ends a bad word along with it.
	if r.fault.Line > 0 && r.options.Seq && end < len(p.data) && !isSpace(after) {
		r.at++
	}
	return true
}

// token hands the input up to end to the grammar.
func (r *rewriter) token(end int) {
	if !r.grammar.take(r.parser.data[r.at:end]) {
		r.reject(r.grammar.mistake(), end)
		return
	}
	r.at, r.checked = end, 0
}

// reject fails at the token that ends at end.
func (r *rewriter) reject(why mistake, end int) {
	data, open := r.parser.data, r.grammar.isOpen()
	switch {
	case !r.options.Seq && open && r.at == r.lineStart && isOpener(data[r.at]):
		r.failCut()
		return
	case open:
		r.fail(&Fault{Damaged: true, Cause: failure{r.at, why}.cause(data)})
	default:
		r.fail(&Fault{Cause: causeNoise})
	}
	r.at = end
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
