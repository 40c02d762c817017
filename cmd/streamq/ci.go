package main

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
)

// ciReports are what a session leaves for a CI system.
type ciReports struct {
	junit       *os.File
	summary     strings.Builder
	summaryText *bufio.Writer // nil outside GitHub Actions
}

func (s *session) prepareCI() (err error) {
	// Created now, so that a wrong path shows before the agent has spent anything.
	if s.JUnit != "" {
		if s.ci.junit, err = s.create(s.JUnit, 0o666); err != nil {
			return err
		}
	}
	if s.inGitHub() && !s.NoGitHub && s.exits != byReading {
		s.ci.summaryText = bufio.NewWriter(&s.ci.summary)
		s.views = append(s.views, render.NewMarkdown(s.ci.summaryText, s.style))
	}
	return nil
}

func (s *session) publish(v filters.Verdict) (err error) {
	if file := s.ci.junit; file != nil {
		err = errors.Join(render.JUnit(file, s.style, v), file.Close())
	}
	if s.ci.summaryText == nil {
		return err
	}
	if s.lastRun != nil && len(s.lastRun.Payload) > render.MaxStepPayload {
		s.notes.At("", 0, "the structured output is too large for a step output; get it with streamq result")
		_ = s.errs.Flush() // There is nowhere left to say so.
	}
	// These alone go to the runner as commands.
	_, _ = io.WriteString(s.errSink, render.Annotations(s.style, v, isRegularPath))
	return errors.Join(err, s.ci.summaryText.Flush(),
		appendWithin(s.getenv("GITHUB_STEP_SUMMARY"), s.ci.summary.String(), maxSummary),
		appendWithin(s.getenv("GITHUB_OUTPUT"), render.StepOutputs(v, s.lastRun), math.MaxInt64))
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
