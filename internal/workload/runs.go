package workload

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A runMaker gives recorded runs in random order, each with ids of its own.
type runMaker struct {
	// recordings are split where an id has six characters to replace.
	recordings [][][]byte
	random     *rand.Rand
	rest       []byte // of the current run
	made       int
}

func newRunMaker(fixtures, pattern string, seed uint64) (*runMaker, error) {
	m := &runMaker{random: rand.New(rand.NewPCG(seed, 0))}
	id := regexp.MustCompile(`(?:msg|toolu|ses|prt)_(\w{6})|"(?:T-)?([0-9a-f]{6})[0-9a-f]{2}-[0-9a-f]{4}-`)
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		name := filepath.Join(fixtures, before+choice+after)
		paths, _ := filepath.Glob(name)
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s is missing", name)
		}
		text, err := os.ReadFile(paths[0])
		if err != nil {
			return nil, err
		}
		var pieces [][]byte
		from := 0
		for _, match := range id.FindAllSubmatchIndex(text, -1) {
			at := max(match[2], match[4])
			pieces, from = append(pieces, text[from:at]), at+6
		}
		m.recordings = append(m.recordings, append(pieces, text[from:]))
	}
	return m, nil
}

// lines yields lines for ever, going on where the last loop over it stopped.
func (m *runMaker) lines(yield func([]byte) bool) {
	for {
		if len(m.rest) == 0 {
			// A run with the ids of an earlier one would be skipped as its copy.
			m.made++
			m.rest = bytes.Join(m.recordings[m.random.IntN(len(m.recordings))], fmt.Appendf(nil, "%06x", m.made))
		}
		line := m.rest[:bytes.IndexByte(m.rest, '\n')+1]
		m.rest = m.rest[len(line):]
		if !yield(line) {
			return
		}
	}
}

// write passes on whole runs until put has counted size bytes.
func (m *runMaker) write(size int, put func(line []byte) int) {
	for line := range m.lines {
		size -= put(line)
		if size <= 0 && len(m.rest) == 0 {
			return
		}
	}
}
