package report

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
)

// A file is one that the run has changed.
type file struct {
	ID             string
	Path           *path
	Status         events.ChangeAction
	Added, Removed int
	Counted, Open  bool
	Diff           diff
}

// How many files a run lists, and how many lines of their diffs start out open.
const (
	maxFiles  = 500
	openLines = 60
)

func (s *section) addFiles(summary changes.Summary, space *room) {
	if more := phrase.MoreChanges(summary); more != "" {
		s.FilesNote = strings.ToUpper(more[:1]) + more[1:] + "."
	}
	if s.NamesOnly {
		return
	}
	if more := len(summary.Files) - maxFiles; more > 0 {
		s.FilesNote = phrase.Join(" ", "streamq changes lists "+phrase.Plural(more, "more file")+".", s.FilesNote)
	}
	opened := 0
	for _, f := range summary.Files[:min(len(summary.Files), maxFiles)] {
		var hunks []events.Hunk
		for _, pass := range f.Diffs {
			hunks = append(hunks, pass.Hunks...)
		}
		d := s.diffOf(hunks, space, "streamq changes --patch prints them")
		if len(hunks) == 0 {
			d.Note = "The input does not give the lines."
		} else if len(f.Diffs) > 1 {
			d.Caption = phrase.Plural(len(f.Diffs), "edit") + ", one after the other"
		}
		isOpen := len(hunks) > 0 && opened+d.lines <= openLines
		if isOpen {
			opened += d.lines
		}
		s.Files = append(s.Files, file{
			ID:      s.ID + "-file-" + strconv.Itoa(len(s.Files)+1),
			Path:    pathOf(s.Line(f.Path, 1000)),
			Status:  f.Status,
			Added:   f.Added,
			Removed: f.Removed,
			Counted: f.Counted,
			Open:    isOpen,
			Diff:    d,
		})
	}
}

type diff struct {
	Caption, Note string
	Hunks         []hunk
	Unapplied     bool
	lines         int
}

type hunk struct {
	IsNumbered bool
	Lines      []diffLine
}

// A diffLine has its numbers before and after the change. An added line has 0 for
// the one, and a removed line for the other.
type diffLine struct {
	Old, New int
	Text     string
}

// lineBytes is what the markup around a line of a diff takes.
const lineBytes = 60

// diffOf keeps as many lines as there is room for. wayToRest says where the others are.
func (s *section) diffOf(hunks []events.Hunk, space *room, wayToRest string) (d diff) {
	left := space.limit(diffText)
	leftOut := 0
	for _, from := range hunks {
		kept := 0
		for ; kept < len(from.Lines) && left > 0; kept++ {
			size := min(len(from.Lines[kept]), safe.MaxLineBytes) + lineBytes
			left -= size
			space.bytes[diffText] += size
		}
		leftOut += len(from.Lines) - kept
		if kept > 0 {
			from.Lines = from.Lines[:kept]
			d.Hunks = append(d.Hunks, s.hunkOf(from))
			d.lines += kept
		}
	}
	if leftOut > 0 {
		d.Note = phrase.Plural(leftOut, "line") + " left out; " + wayToRest
	}
	return d
}

func (s *section) hunkOf(from events.Hunk) hunk {
	h := hunk{IsNumbered: from.OldStart > 0 || from.NewStart > 0, Lines: make([]diffLine, 0, len(from.Lines))}
	before := max(from.OldStart, 1)
	after := max(from.NewStart, 1)
	for i, text := range s.DiffLines(from.Lines) {
		if strings.HasPrefix(from.Lines[i], `\`) {
			continue // a note on the last newline
		}
		line := diffLine{Text: text[:1] + " " + text[1:]}
		if text[0] != '+' {
			line.Old = before
			before++
		}
		if text[0] != '-' {
			line.New = after
			after++
		}
		h.Lines = append(h.Lines, line)
	}
	return h
}
