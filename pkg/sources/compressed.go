package sources

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxWindow is the zstd tool's own limit. It bounds what a small file can make us allocate.
const maxWindow = 128 << 20

// decompress takes over stream, and closes it if it fails.
func decompress(stream io.ReadCloser) (io.ReadCloser, error) {
	// Reads larger than the buffer bypass it.
	r := bufio.NewReaderSize(stream, 16)
	_, err := r.Peek(1)
	switch {
	case errors.Is(err, io.EOF):
		return readCloser{r, stream.Close}, nil
	case err != nil:
		return nil, errors.Join(err, stream.Close())
	case isGzip(r):
		members := &gzipMembers{stored: bufio.NewReaderSize(r, 64<<10)}
		return readCloser{members, stream.Close}, nil
	case isZstd(r):
		decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, errors.Join(err, stream.Close())
		}
		return readCloser{decoder, func() error {
			decoder.Close()
			return stream.Close()
		}}, nil
	}
	return readCloser{r, stream.Close}, nil
}

func isGzip(r *bufio.Reader) bool { return startsWith(r, "\x1f\x8b") }

func isZstd(r *bufio.Reader) bool {
	first, err := r.Peek(1)
	return err == nil && (startsWith(r, "\x28\xb5\x2f\xfd") || startsWith(r, skippableFrame(first[0])))
}

// skippableFrame returns how a zstd frame of metadata starts, such as pzstd
// writes first. The low four bits of its first byte are free.
func skippableFrame(first byte) string {
	return string([]byte{0x50 | first&0x0f, 0x2a, 0x4d, 0x18})
}

// startsWith waits for another byte only while those so far fit, so that it
// holds no live record back.
func startsWith(r *bufio.Reader, magic string) bool {
	for n := 1; n <= len(magic); n++ {
		if head, _ := r.Peek(n); string(head) != magic[:n] {
			return false
		}
	}
	return true
}

// gzipMembers reads one gzip member after the other. Like the gzip tool, it
// skips the zeros that tapes and block devices pad a member with.
type gzipMembers struct {
	stored   *bufio.Reader
	member   gzip.Reader
	inMember bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		if !g.inMember {
			if err := g.startMember(); err != nil {
				return 0, err
			}
		}
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		g.inMember = false
		if n > 0 {
			return n, nil
		}
	}
}

func (g *gzipMembers) startMember() error {
	for {
		next, err := g.stored.Peek(1)
		if err != nil {
			return err
		}
		if next[0] != 0 {
			break
		}
		_, _ = g.stored.Discard(1) // The byte is in the buffer.
	}
	err := g.member.Reset(g.stored)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	g.member.Multistream(false)
	g.inMember = err == nil
	return err
}
