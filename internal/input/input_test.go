package input

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

func TestExpand(t *testing.T) {
	t.Chdir(t.TempDir())
	logs := []string{
		"p/a.jsonl", "p/a/subagents/agent-1.meta.json", "p/a/subagents/agent-1.jsonl", "p/a-2.jsonl.gz", "p/captured.txt",
		"q/chats/s.jsonl", "q/subagents/s/agent-1.meta.json", "q/subagents/s/agent-1.jsonl", "q/chats/t.jsonl",
	}
	for _, path := range append([]string{"p/a/tool-results/x.json", "p/notes.txt", "p/package.json", "p/README.md"}, logs...) {
		text := `{"name":"other"}`
		if slices.Contains(logs, path) || filepath.Base(path) == "x.json" {
			text = `{"session_id":"s"}`
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct{ paths, want []string }{
		{[]string{"."}, logs},
		{[]string{"q/chats/s.jsonl", "missing"}, append(slices.Clip(logs[5:8]), "missing")},
		{[]string{"p/a.jsonl", "./p"}, logs[:5]},
	} {
		got := Expand(test.paths)
		for i := range got {
			got[i] = filepath.ToSlash(got[i])
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q:\n got %q\nwant %q", test.paths, got, test.want)
		}
	}
}

func TestCompressedInput(t *testing.T) {
	const text = "{\"a\":1}\n"
	var zipped, zstandard bytes.Buffer
	encoder, _ := zstd.NewWriter(&zstandard)
	for stored, w := range map[*bytes.Buffer]io.WriteCloser{&zipped: gzip.NewWriter(&zipped), &zstandard: encoder} {
		if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
			t.Fatal(err)
		}
		for cut := range 2 {
			stream, err := Stdin(bytes.NewReader(stored.Bytes()[:stored.Len()-cut])).Open()
			if err != nil {
				t.Fatal(err)
			}
			got, err := io.ReadAll(stream)
			if stream.Close(); cut == 0 && (err != nil || string(got) != text) || cut == 1 && err == nil {
				t.Errorf("%T, cut by %d: got %q, %v", w, cut, got, err)
			}
		}
	}
}
