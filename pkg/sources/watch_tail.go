package sources

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/streamq/streamq/pkg/ndjson"
)

// maxOpenFiles is how many logs stay open between their turns, well within the
// lowest usual limit. One that is open can be read on after it is deleted.
const maxOpenFiles = 200

// A tail reads one log in turns, each up to the size that its entry was last seen with.
type tail struct {
	position
	w      *Watcher
	entry  *entry
	source ndjson.Source
	// isClosing is true when the next pause is to be the end.
	isClosing, hasEnded bool
}

func (w *Watcher) newTail(e *entry) *tail {
	t := &tail{w: w, entry: e}
	t.source = ndjson.Source{Name: e.path, Open: func() (io.ReadCloser, error) {
		if t.hasEnded {
			return io.NopCloser(bytes.NewReader(nil)), nil // It had one more turn waiting.
		}
		var r io.Reader = t
		for _, tap := range w.options.Taps {
			r = tap(r)
		}
		return readCloser{r, func() error { t.closeFile(); return nil }}, nil
	}}
	return t
}

func (t *tail) Read(p []byte) (int, error) {
	n, err := t.readSeen(p)
	if errors.Is(err, errRewritten) {
		if t.w.replace(t.entry, t) {
			return t.Read(p)
		}
		err = io.EOF
	}
	switch {
	case n > 0:
		return n, nil
	case err == nil && t.isClosing:
		err = io.EOF
	case err == nil:
		if t.w.openFiles > maxOpenFiles && !t.entry.isAdrift || t.w.now.Sub(t.entry.changed) > restAfter {
			t.closeFile()
		}
		return 0, ndjson.ErrPaused
	}
	t.hasEnded = true
	return 0, err
}

// readSeen returns 0 and no error if there is nothing to read just now.
func (t *tail) readSeen(p []byte) (int, error) {
	left := t.entry.info.Size() - t.offset
	if t.file == nil {
		if t.isClosing && left == 0 {
			return 0, nil
		}
		if isThere, err := t.openFile(); !isThere {
			return 0, err
		}
	}
	return t.read(p[:max(min(int64(len(p)), left), 0)])
}

// openFile reports false if the path no longer leads to the file. A later check acts on that.
func (t *tail) openFile() (bool, error) {
	file, err := os.Open(t.entry.path)
	if errors.Is(err, os.ErrNotExist) {
		return false, t.unreadError()
	}
	if err != nil {
		return false, err
	}
	t.file = file
	t.w.openFiles++
	if !t.isIn(t.entry.info) {
		t.closeFile()
		return false, t.unreadError()
	}
	return true, nil
}

// unreadError is nil while a file that has gone may yet turn up under another name.
func (t *tail) unreadError() error {
	if t.isClosing && t.offset < t.entry.info.Size() {
		return errors.New("it was removed before it could be read to its end")
	}
	return nil
}

func (t *tail) closeFile() {
	if t != nil && t.file != nil {
		_ = t.file.Close() // It was only read.
		t.file = nil
		t.w.openFiles--
	}
}

// replace acts on a log that was truncated or written anew: what its file now holds is
// another log. It reports whether the old one goes on in a copy that was made first.
func (w *Watcher) replace(e *entry, t *tail) bool {
	if e.tail != t {
		return false
	}
	path := e.path
	wasAdrift := e.isAdrift
	t.closeFile()
	w.earlier.Delete(t.source.Name)
	w.giveUp(e)
	w.former[path] = e.family
	isCopied := w.moveToCopy(e)
	if !isCopied {
		e.tail = nil
	}
	if !wasAdrift {
		w.add(e.root.search.stat(path), e.root)
	}
	return isCopied
}

// moveToCopy makes an entry that of the rotated file which has what was read of it, if there is one.
func (w *Watcher) moveToCopy(e *entry) bool {
	for _, rotated := range slices.Backward((&rotations{path: e.path}).list()) {
		id := identify(&file{path: rotated.path, info: rotated.info})
		known := w.byID[id]
		if known != nil && known.family != nil || !e.tail.isAt(rotated.path) {
			continue
		}
		if known != nil {
			w.giveUp(known)
		}
		e.isGone = false
		e.info = rotated.info
		e.id = id
		w.attach(e, rotated.path)
		return true
	}
	return false
}

// isRotatedCopy reports whether a new file with a rotation's name only repeats a log
// beside it: it is compressed, still empty, or starts as that log did.
func (w *Watcher) isRotatedCopy(path string, n name) bool {
	return slices.ContainsFunc(w.families, func(f *family) bool {
		return slices.ContainsFunc(f.members, func(e *entry) bool {
			if filepath.Dir(e.path) != filepath.Dir(path) {
				return false
			}
			if parseName(filepath.Base(e.path)).current() != n.current() {
				return false
			}
			return n.compressed || e.tail != nil && beginsLike(path, e.tail.head)
		})
	})
}

// beginsLike reports whether a file agrees with head for as far as both go.
func beginsLike(path string, head []byte) bool {
	return len(head) > 0 && bytes.HasPrefix(head, readAt(path, 0, len(head)))
}

// isAt reports whether the file at path has the last bytes that were read, in their place.
func (at *position) isAt(path string) bool {
	return bytes.Equal(readAt(path, at.offset-int64(len(at.tail)), len(at.tail)), at.tail)
}

// endOf returns the position at the end of a file that is not being read.
func endOf(path string, size int64) *position {
	const sample = 128
	start := max(size-sample, 0)
	return &position{offset: size, tail: readAt(path, start, int(size-start))}
}

func isCompressed(path string) bool {
	start := bufio.NewReaderSize(bytes.NewReader(readAt(path, 0, 4)), 16)
	return isGzip(start) || isZstd(start)
}

// readAt returns as many of the bytes as can be read.
func readAt(path string, offset int64, size int) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	found := make([]byte, size)
	n, _ := file.ReadAt(found, offset)
	return found[:n]
}
