package ndjson

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestLinesAreCountedAlikeQuotedOrNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 3000 {
		text := make([]byte, random.IntN([]int{4, 3 * blockSize, 2 * windowSize}[i%3]))
		for i := range text {
			text[i] = "\n\\n\"\taaaaaa"[random.IntN(11)]
		}
		quoted, _ := json.Marshal(string(text))
		want := len(slices.Collect(strings.Lines(string(text))))
		if got := CountLines(quoted[1 : len(quoted)-1]); got != want {
			t.Fatalf("%s: got %d lines, want %d", quoted, got, want)
		}
	}
}
