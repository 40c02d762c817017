package input

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ParseSize returns the bytes in a size such as 4096, 64K, 1.5MB or 1GiB.
// However they are spelled, the units are powers of 1024.
func ParseSize(text string) (int, error) {
	number := strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "B")
	unit := 1.0
	for i, prefix := range []string{"K", "M", "G"} {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(number, "I"), prefix); ok {
			number, unit = rest, float64(int(1)<<(10*(i+1)))
			break
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if size := n * unit; err == nil && size >= 1 && size < math.MaxInt {
		return int(size), nil
	}
	return 0, fmt.Errorf("%q is not a size such as 4096, 64K or 1.5G", text)
}
