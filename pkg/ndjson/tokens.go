package ndjson

import "bytes"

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
