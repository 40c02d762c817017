package sources

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// rotations keeps track of the rotated files beside a followed log.
type rotations struct {
	path  string
	known []rotation
}

type rotation struct {
	path string
	name name
	info os.FileInfo
}

func newRotations(path string) *rotations {
	r := &rotations{path: path}
	r.known = r.list()
	return r
}

// list returns the log's rotated files, oldest first.
func (r *rotations) list() []rotation {
	folder, file := filepath.Dir(r.path), filepath.Base(r.path)
	log := parseName(file)
	entries, _ := os.ReadDir(folder) // The log can be followed without them.
	var list []rotation
	for _, entry := range entries {
		n := parseName(entry.Name())
		if n.current() != log.current() || n.rotation == "" || entry.Name() == file {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			list = append(list, rotation{filepath.Join(folder, entry.Name()), n, info})
		}
	}
	slices.SortFunc(list, func(a, b rotation) int { return compareNames(a.name, b.name) })
	return list
}

// since opens what was rotated since the last call and has not been read: the
// rest of a copy of the file that was read up to last, and whole files that came
// and went meanwhile. It leaves out the files that are open already.
func (r *rotations) since(last *position, open ...*position) []io.ReadCloser {
	var missed []io.ReadCloser
	list := r.list()
	for _, file := range list {
		isOpen := slices.ContainsFunc(open, func(at *position) bool { return at.isIn(file.info) })
		if isOpen || last.isIn(file.info) || slices.ContainsFunc(r.known, file.isSame) {
			continue
		}
		if stream := file.unread(last); stream != nil {
			missed = append(missed, stream)
		}
	}
	r.known = list
	return missed
}

// isSame also compares times, as a new file can get the identity of a deleted one.
func (r rotation) isSame(other rotation) bool {
	return os.SameFile(r.info, other.info) && r.info.ModTime().Equal(other.info.ModTime())
}

// unread returns the part of the file that was not read as the log, or nil.
func (r rotation) unread(last *position) io.ReadCloser {
	stream, err := File(r.path).Open()
	if err != nil {
		return failing(err)
	}
	head := make([]byte, len(last.head))
	if n, _ := io.ReadFull(stream, head); n > 0 && bytes.HasPrefix(last.head, head[:n]) {
		// The copy may end before the place that was reached.
		_, _ = io.CopyN(io.Discard, stream, last.offset-int64(n))
		return stream
	}
	_ = stream.Close() // It was only read.
	if r.name.compressed {
		return nil // It was made from an earlier rotation.
	}
	file, err := os.Open(r.path)
	if err != nil {
		return failing(err)
	}
	return file
}

// failing returns a stream whose reads fail with err.
func failing(err error) io.ReadCloser {
	r, w := io.Pipe()
	w.CloseWithError(err)
	return r
}
