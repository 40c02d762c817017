package sources

import (
	"bytes"
	"context"
	"io"
	"iter"
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runlog"
)

// headSize is how much of a file is read to see what it is. One record can be long.
const headSize = 4 << 20

// chooseLogs returns the files that are logs. A run that failed early leaves an
// empty file or a line of prose, so a file also counts if it has the suffix of a
// log beside it, or the name of a log in another folder.
func (s *search) chooseLogs(files []*file) []*file {
	suffixes := make(map[folderSuffix]bool)
	for _, f := range files {
		if !suffixes[f.folderSuffix()] && s.isLog(f) {
			suffixes[f.folderSuffix()] = true
		}
	}
	names := make(map[name]bool, len(files))
	for _, f := range files {
		if suffixes[f.folderSuffix()] {
			names[f.name.current()] = true
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return !names[f.name.current()] && len(f.places) == 0 })
}

// A folderSuffix stands for the files of one folder that have one suffix.
type folderSuffix struct{ folder, suffix string }

func (f *file) folderSuffix() folderSuffix { return folderSuffix{f.folder, f.name.suffix} }

// isLog goes by the name where that is clear, and else by the file's start.
func (s *search) isLog(f *file) bool {
	suffix := f.name.suffix
	if suffix == ".json" {
		return f.isEmpty() || len(f.places) == 0 && s.startsLikeLog(f.path)
	}
	return isLogSuffix(suffix) || isTextSuffix(suffix) && s.startsLikeLog(f.path)
}

// isLogSuffix is true for a suffix that makes a file a log.
func isLogSuffix(suffix string) bool { return suffix == ".jsonl" || suffix == ".ndjson" }

// isTextSuffix is true for a suffix that logs share with other files.
func isTextSuffix(suffix string) bool {
	return slices.Contains([]string{".json", ".log", ".txt", ".out", ".output", ".stdout", ""}, suffix)
}

func (s *search) startsLikeLog(path string) bool {
	// Hooks and warnings may come first, but not without end.
	const linesToTry = 1000
	for record := range head(path) {
		if record.Line > linesToTry && record.Fault != nil {
			break
		}
		r := &events.Record{Value: record.Value, Type: record.Value.Get("type").Text()}
		isOwn := func(dialect *events.Dialect) bool {
			claim := dialect.Recognize(r)
			return claim.Fit == events.Own || claim.Fit >= events.Aside && claim.Session.Exists()
		}
		if record.Fault == nil && (r.Type == runlog.Type || slices.ContainsFunc(s.dialects, isOwn)) {
			return true
		}
	}
	return false
}

// firstRecord returns a file's first record, or a Value that does not exist.
func firstRecord(path string) ndjson.Value {
	for record := range head(path) {
		if record.Fault == nil {
			return ndjson.Parse(bytes.Clone(record.Text))
		}
	}
	return ndjson.Value{}
}

// head lends the records at a file's start.
func head(path string) iter.Seq[ndjson.Record] {
	start := ndjson.Source{Name: path, Open: func() (io.ReadCloser, error) {
		stream, err := File(path).Open()
		if err != nil {
			return nil, err
		}
		return readCloser{io.LimitReader(stream, headSize), stream.Close}, nil
	}}
	options := ndjson.Options{Mode: ndjson.Elements, Workers: 1}
	return func(yield func(ndjson.Record) bool) {
		noWork := func(*ndjson.Batch, *struct{}) {}
		for batch := range ndjson.Map(context.Background(), []ndjson.Source{start}, options, noWork) {
			for record := range batch.Records() {
				if !yield(record) {
					return
				}
			}
		}
	}
}
