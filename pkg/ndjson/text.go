package ndjson

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// textReader yields a source as UTF-8. It takes the place of
// [transform.Reader], which would turn one large read into many of 4 kB.
type textReader struct {
	source  io.Reader
	buffers *buffers
	decoder transform.Transformer
	partial []byte // the start of a character
	// unchanged is true once the decoder has settled on passing the bytes through.
	started, unchanged bool
}

func newTextReader(source io.Reader, buffers *buffers) textReader {
	return textReader{source: source, buffers: buffers, decoder: unicode.BOMOverride(transform.Nop)}
}

// appendTo appends the text of one read, made through the buffer raw.
func (t *textReader) appendTo(text, raw []byte) ([]byte, error) {
	// Two bytes of UTF-16 make at most three of UTF-8.
	if room := len(raw)*3/2 + 3; cap(text)-len(text) < room {
		text = t.buffers.grow(text, room)
	}
	if t.unchanged {
		n, err := t.source.Read(text[len(text):][:len(raw)])
		return text[:len(text)+n], err
	}
	kept := copy(raw, t.partial)
	n, err := t.source.Read(raw[kept:])
	raw = raw[:kept+n]
	made, used, decodeErr := t.decoder.Transform(text[len(text):cap(text)], raw, err != nil)
	t.partial = append(t.partial[:0], raw[used:]...)
	if !t.started && used > 0 {
		t.started, t.unchanged = true, bytes.Equal(text[len(text):][:made], raw)
	}
	if err == nil && !errors.Is(decodeErr, transform.ErrShortSrc) {
		err = decodeErr
	}
	return text[:len(text)+made], err
}
