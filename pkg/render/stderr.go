package render

// Relayed makes a line that an agent wrote to its standard error safe to pass on.
func (s Style) Relayed(line string) string { return s.text(line) }

// ProgressBar draws how much of the input has been read.
func (s Style) ProgressBar(done, total int64) string {
	const width = 24
	share := min(float64(done)/float64(max(total, 1)), 1)
	return s.fit(s.paint(cyan, padRight(bar(share, width), width)) + padLeft(percent(&share), 5) + "  " + rounded(done) + "B of " + rounded(total) + "B")
}
