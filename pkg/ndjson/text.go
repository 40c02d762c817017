package ndjson

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// textReader yields a source as UTF-8. It takes the place of
// [transform.Reader], which would turn one large read into many of 4 kB.
type textReader struct {
	source  io.Reader
	decoder transform.Transformer
	partial []byte // the start of a character
	// unchanged is true once the decoder has settled on passing the bytes through.
	started, unchanged bool
}

func newTextReader(source io.Reader) textReader {
	return textReader{source: source, decoder: unicode.BOMOverride(transform.Nop)}
}

// appendTo appends the text of one read, made through the buffer raw. The
// caller sees to it that text has readRoom to spare.
func (t *textReader) appendTo(text, raw []byte) ([]byte, error) {
	if t.unchanged {
		n, err := t.source.Read(text[len(text):][:len(raw)])
		return text[:len(text)+n], err
	}
	kept := copy(raw, t.partial)
	n, err := t.source.Read(raw[kept:])
	if errors.Is(err, ErrPaused) {
		return text, err
	}
	raw = raw[:kept+n]
	// The decoder waits for three bytes unless it is told that no more will come,
	// but a live line may be shorter, and no byte-order mark starts in ASCII.
	complete := err != nil || !t.started && len(raw) > 0 && raw[0] < utf8.RuneSelf
	made, used, decodeErr := t.decoder.Transform(text[len(text):cap(text)], raw, complete)
	t.partial = append(t.partial[:0], raw[used:]...)
	if !t.started && used > 0 {
		t.started, t.unchanged = true, bytes.Equal(text[len(text):][:made], raw)
	}
	if err == nil && !errors.Is(decodeErr, transform.ErrShortSrc) {
		err = decodeErr
	}
	return text[:len(text)+made], err
}
