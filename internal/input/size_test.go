package input

import "testing"

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int{
		"4096": 4096, "10B": 10, "64k": 64 << 10, "1.5MB": 3 << 19, "1 GiB": 1 << 30,
		"": 0, "0": 0, "-1M": 0, "M": 0, "1T": 0, "1i": 0, "NaN": 0, "1e30": 0,
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("ParseSize(%q) = %d, %v, want %d", text, got, err, want)
		}
	}
}
