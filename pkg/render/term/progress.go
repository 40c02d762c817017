package term

import (
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// ProgressBar draws how much of the input has been read.
func (s Style) ProgressBar(done, total int64) string {
	const width = 24
	share := min(float64(done)/float64(max(total, 1)), 1)
	drawn := s.paint(cyan, cells.PadRight(bar(share, width), width))
	amount := phrase.Rounded(done) + "B of " + phrase.Rounded(total) + "B"
	return s.fit(drawn + cells.PadLeft(phrase.Percent(&share), 5) + "  " + amount)
}
