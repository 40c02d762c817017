package session

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"
	"strings"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/ci"
)

// ciReports are what a session leaves for a CI system.
type ciReports struct {
	junit       *os.File
	summary     strings.Builder
	summaryText *bufio.Writer // nil outside GitHub Actions
}

func (s *session) prepareCI() (views []render.View, err error) {
	// Created now, so that a wrong path shows before the agent has spent anything.
	if s.JUnit != "" {
		if s.ci.junit, err = s.create(s.JUnit, os.O_TRUNC, 0o666); err != nil {
			return nil, err
		}
	}
	if s.InGitHub() && !s.NoGitHub && s.Purpose != Reading {
		s.ci.summaryText = bufio.NewWriter(&s.ci.summary)
		views = append(views, ci.NewSummary(s.ci.summaryText, s.output.Style.Guard))
	}
	return views, nil
}

func (s *session) publish(v filters.Verdict) (err error) {
	s.noteMasking(s.output.DataMasker, "the output", "redirect it to a file, or give --no-mask")
	if file := s.ci.junit; file != nil {
		err = errors.Join(ci.JUnit(file, s.output.Style.Guard, v), file.Close())
	}
	if s.ci.summaryText == nil {
		return err
	}
	if s.lastRun != nil && len(s.lastRun.Payload) > ci.MaxStepPayload {
		s.output.Notes.At("", 0, "the structured output is too large for a step output; get it with streamq result")
		s.flushNotes()
	}
	masker := s.newDataMasker()
	outputs := ci.StepOutputs(v, s.lastRun, masker)
	s.noteMasking(masker, "the step outputs", "give --no-mask")
	// These alone go to the runner as commands.
	_, _ = io.WriteString(s.errSink, ci.Annotations(s.output.Style.Guard, v, host.IsRegularPath))
	return errors.Join(err, s.ci.summaryText.Flush(),
		appendWithin(s.Getenv("GITHUB_STEP_SUMMARY"), s.ci.summary.String(), maxSummary),
		appendWithin(s.Getenv("GITHUB_OUTPUT"), outputs, math.MaxInt64))
}

// maxSummary is the size past which GitHub drops a step's whole summary.
const maxSummary = 1 << 20

// appendWithin appends text to the file at path, if there is one. If the file
// would grow past limit it appends only the first line, or nothing.
func appendWithin(path, text string, limit int64) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	used, _ := file.Seek(0, io.SeekEnd) // A pipe has no size to exceed.
	first, _, _ := strings.Cut(text, "\n")
	for _, choice := range []string{text, first + "\n"} {
		if int64(len(choice)) <= limit-used {
			_, err = file.WriteString(choice)
			break
		}
	}
	return errors.Join(err, file.Close())
}
