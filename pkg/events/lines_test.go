package events

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
)

func TestLinesAreCountedAlikeQuotedOrNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		text := make([]byte, random.IntN(40))
		for i := range text {
			text[i] = "\n\\n\"\taaaaaa"[random.IntN(11)]
		}
		quoted, _ := json.Marshal(string(text))
		if got, want := CountQuotedLines(quoted[1:len(quoted)-1]), countLines(string(text)); got != want {
			t.Fatalf("%s: got %d lines, want %d", quoted, got, want)
		}
	}
}
