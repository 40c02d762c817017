package agent

import (
	"io"
	"testing"
)

func TestAPromptIsRepeatedWhileItsSourceStaysOpen(t *testing.T) {
	source, feed := io.Pipe()
	prompt := NewPrompt(source)
	first := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(prompt.Reader())
		first <- text
	}()
	if _, err := io.WriteString(feed, "one "); err != nil {
		t.Fatal(err)
	}
	second := prompt.Reader()
	start := make([]byte, 4)
	if _, err := io.ReadFull(second, start); err != nil {
		t.Fatal(err)
	}
	go func() {
		_, _ = io.WriteString(feed, "two") // A loss shows below.
		feed.Close()
	}()
	rest, _ := io.ReadAll(second)
	if got := string(start) + string(rest) + "|" + string(<-first); got != "one two|one two" {
		t.Errorf("got %q", got)
	}
}
