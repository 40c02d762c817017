package live

import (
	"errors"
	"io"
	"testing"
)

func TestSpoolDoesNotWaitForItsReader(t *testing.T) {
	r, w := io.Pipe()
	spool := NewSpool(w)
	for _, text := range []string{"one ", "two ", "three"} {
		if _, err := io.WriteString(spool, text); err != nil {
			t.Fatal(err)
		}
	}
	got := make([]byte, len("one two"))
	if _, err := io.ReadFull(r, got); err != nil || string(got) != "one two" {
		t.Errorf("got %q, %v", got, err)
	}
	r.Close()
	if err := spool.Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Close returns %v, although some output was lost", err)
	}
}
