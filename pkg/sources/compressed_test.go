package sources

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var stored bytes.Buffer
	w := gzip.NewWriter(&stored)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return stored.String()
}

func TestCompressed(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	zipped := gzipped(t, aLog)
	zstandard := string(encoder.EncodeAll([]byte(aLog), nil))
	zeros := strings.Repeat("\x00", 512)
	for _, test := range []struct {
		name, stored, want string
		fails              bool
	}{
		{"empty", "", "", false},
		{"text that starts like a frame", "[*M", "[*M", false},
		{"gzip", zipped, aLog, false},
		{"gzip, padded", zipped + zeros, aLog, false},
		{"gzip, padded between members", zipped + zeros + zipped, aLog + aLog, false},
		{"gzip, cut", zipped[:len(zipped)-1], aLog, true},
		{"gzip, cut in a header", zipped + zipped[:1], aLog, true},
		{"gzip, then text", zipped + zeros + aLog, aLog, true},
		{"zstd", zstandard, aLog, false},
		{"zstd, cut", zstandard[:len(zstandard)-1], "", true},
		{"zstd after a skippable frame", "\x5b\x2a\x4d\x18\x02\x00\x00\x00ab" + zstandard, aLog, false},
	} {
		stream, err := Reader(test.name, iotest.OneByteReader(strings.NewReader(test.stored))).Open()
		if err != nil {
			t.Fatal(err)
		}
		got, err := io.ReadAll(stream)
		stream.Close()
		if (err != nil) != test.fails || !strings.HasPrefix(string(got), test.want) || !test.fails && string(got) != test.want {
			t.Errorf("%s: got %q, %v", test.name, got, err)
		}
	}
}
