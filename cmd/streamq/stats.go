package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/session"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/data"
	"github.com/streamq/streamq/pkg/render/term"
)

type statsCommand struct {
	By    []stats.Key `enum:"run,model,tool,day,project,cli" placeholder:"KEY" help:"Split by any of run, model, tool, day, project and cli, such as day,model."`
	Since string      `placeholder:"WHEN" help:"Count from a day or time, such as 2026-03-01, or from so long ago, such as 7d or 12h."`
	Until string      `placeholder:"WHEN" help:"Count up to a time, or to the end of a day."`
	JSON  bool        `xor:"format" help:"Print one JSON object, or one for each group."`
	CSV   bool        `xor:"format" help:"Print CSV."`
	files
	commonFlags
}

func (*statsCommand) Help() string {
	return examples(
		`streamq stats run.jsonl`,
		`streamq stats --by day,model --since 30d logs/`,
		`streamq stats --by run --csv logs/ > runs.csv`)
}

func (c *statsCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.Format = formatOf(c.JSON)
	job.PrintsAtEnd = true
	return read(ctx, w, job)
}

func (c *statsCommand) view(out session.Output) (render.View, error) {
	options, err := c.options(time.Now())
	if err != nil {
		return nil, err
	}
	sums := stats.New(options)
	var view render.View
	switch {
	case c.JSON:
		view = data.NewStatsJSON(out.Writer, out.Style.Guard, sums)
	case c.CSV:
		view = data.NewStatsCSV(out.Writer, out.Style.Guard, sums)
	default:
		view = term.NewStats(out.Writer, out.Style, sums)
	}
	return term.NoteUndated(view, sums, out.Notes), nil
}

func (c *statsCommand) options(now time.Time) (options stats.Options, err error) {
	for _, key := range c.By {
		if !slices.Contains(options.By, key) {
			options.By = append(options.By, key)
		}
	}
	if options.Since, _, err = parseWhen(c.Since, now); err != nil {
		return options, fmt.Errorf("since: %w", err)
	}
	if _, options.Until, err = parseWhen(c.Until, now); err != nil {
		return options, fmt.Errorf("until: %w", err)
	}
	if !options.Until.IsZero() && !options.Since.Before(options.Until) {
		return options, errors.New("--since must come before --until")
	}
	return options, nil
}

// parseWhen returns the start and the end of a day, which for a moment are the same.
func parseWhen(text string, now time.Time) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return moment, moment, nil
		}
	}
	number, inDays := strings.CutSuffix(text, "d")
	if days, err := strconv.Atoi(number); inDays && err == nil && days >= 0 {
		return now.AddDate(0, 0, -days), now.AddDate(0, 0, -days), nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return now.Add(-ago), now.Add(-ago), nil
	}
	const forms = "a day such as 2026-03-01, a time such as 2026-03-01T09:30, or an age such as 7d or 12h"
	return start, end, fmt.Errorf("%q is not %s", text, forms)
}
