package sources

import (
	"context"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

// Each case starts with "1" in a.log and "0" in a.log.1, and with the "1" read.
func TestFollow(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be renamed")
	}
	for _, test := range []struct{ name, steps, want string }{
		{"growth", "add a.log 2, read 2, add a.log 3", "3"},
		{"rewritten and longer", "put a.log 234", "234"},
		{"renamed", "add a.log 2, move a.log a.log.1, put a.log 3", "2 3"},
		{"deleted", "add a.log 2, remove a.log, put a.log 3", "2 3"},
		{"a late writer", "move a.log a.log.1, put a.log 2, read 2, add a.log.1 3, add a.log 4", "3 4"},
		{"renamed twice", "move a.log a.log.1, put a.log 2, move a.log.1 a.log.2, move a.log a.log.1, put a.log 3", "2 3"},
		{"older rotations move up", "move a.log.1 a.log.2, move a.log a.log.1, put a.log 2", "2"},
		{"copied and truncated", "add a.log 2, copy a.log a.log.1, put a.log 3", "2 3"},
		{"read past the copy", "copy a.log a.log.1, add a.log 2, read 2, put a.log 3", "3"},
		{"compressed and truncated", "add a.log 2, zip a.log a.log.1.gz, put a.log 3", "2 3"},
		{"an older one is compressed", "zip a.log.1 a.log.2.gz, move a.log a.log.1, put a.log 2", "2"},
		{"rotated again later", "copy a.log a.log.1, put a.log 2, read 2, move a.log.1 a.log.2, add a.log 3, " +
			"copy a.log a.log.1, put a.log 4", "3 4"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "a.log.1", "0\n")
			write(t, "a.log", "1\n")
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			stream, err := Follow(ctx, "a.log").Open()
			if err != nil {
				t.Fatal(err)
			}
			defer stream.Close()
			for step := range strings.SplitSeq("read 1, "+test.steps, ", ") {
				takeStep(t, stream, strings.Fields(step))
			}
			stop()
			rest, err := io.ReadAll(stream)
			if got := strings.Join(strings.Fields(string(rest)), " "); got != test.want || err != nil {
				t.Errorf("got %q, %v, want %q", got, err, test.want)
			}
		})
	}
}

func takeStep(t *testing.T, stream io.Reader, step []string) {
	t.Helper()
	text, _ := os.ReadFile(step[1])
	var err error
	switch step[0] {
	case "put":
		write(t, step[1], step[2]+"\n")
	case "add":
		write(t, step[1], string(text)+step[2]+"\n")
	case "copy":
		_ = os.Remove(step[2]) // It may not exist.
		write(t, step[2], string(text))
	case "zip":
		write(t, step[2], gzipped(t, string(text)))
	case "move":
		err = os.Rename(step[1], step[2])
	case "remove":
		err = os.Remove(step[1])
	case "read":
		got := make([]byte, len(step[1])+1)
		if _, err = io.ReadFull(stream, got); string(got) != step[1]+"\n" {
			t.Fatalf("read %q, want %q", got, step[1])
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}
