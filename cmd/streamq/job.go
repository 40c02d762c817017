package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/session"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/prices"
	"github.com/streamq/streamq/pkg/render"
)

// newJob returns the job that the flags common to all reading commands describe.
func newJob(in files, flags commonFlags, view func(session.Output) (render.View, error)) session.Job {
	return session.Job{
		Files:       in.Files,
		Saved:       in.Saved,
		Follow:      in.Follow,
		Runs:        flags.Selected.list(),
		IdleTimeout: flags.IdleTimeout,
		Grace:       flags.Grace,
		MaxRecord:   int(flags.MaxRecord),
		Tee:         flags.Tee,
		Settings:    []string{flags.Config, flags.Prices},
		AgentName:   flags.AgentName,
		PriceFile:   flags.Prices,
		View:        view,
		Color:       flags.Color,
		NoMask:      flags.NoMask,
		NamesOnly:   flags.NamesOnly,
	}
}

// read does the job of a command that gives no verdict.
func read(ctx context.Context, w *host.World, job session.Job) error {
	job.Purpose = session.Reading
	return do(ctx, w, job)
}

// judge does a job under the policy that the flags describe.
func (f *verdictFlags) judge(ctx context.Context, w *host.World, job session.Job) error {
	policy, err := f.policy()
	if err != nil {
		return err
	}
	policy.Structured = job.Policy.Structured
	policy.Init = job.Policy.Init
	job.Policy = policy
	job.JUnit = f.JUnit
	job.NoGitHub = f.NoGitHub
	if f.Schema != nil {
		job.Settings = append(job.Settings, strings.TrimPrefix(*f.Schema, "@"))
	}
	return do(ctx, w, job)
}

// do does a job, and returns the exit status that it comes to.
func do(ctx context.Context, w *host.World, job session.Job) error {
	var err error
	if job.Prices, err = readPrices(job.PriceFile); err != nil {
		return fmt.Errorf("prices: %w", err)
	}
	result, err := session.Do(ctx, w, job)
	if unknown, ok := errors.AsType[*filters.UnknownCheckError](err); ok {
		return fmt.Errorf("%w%s", err, checkHint(unknown.Name))
	}
	if result.Signal != 0 {
		return exitCode(agent.EndBy(result.Signal))
	}
	if err != nil {
		return err
	}
	return exitCodeOf(result, job.Purpose)
}

// readPrices returns nil, which is the built-in table, for no path.
func readPrices(path string) (*prices.Table, error) {
	if path == "" {
		return nil, nil
	}
	// This is many times the size of LiteLLM's own table.
	const limit = 64 << 20
	text, err := readSettings(path, limit)
	if err != nil {
		return nil, err
	}
	return prices.Parse(text)
}

func checkNames() (names []string) {
	for _, check := range filters.Checks() {
		names = append(names, string(check))
	}
	return names
}

func checkHint(misspelt string) string {
	names := checkNames()
	return cmp.Or(suggestion(misspelt, names), "; there are "+strings.Join(names, ", "))
}

func exitCodeOf(result session.Result, purpose session.Purpose) exitCode {
	verdict := result.Verdict
	switch {
	case result.Unreadable, result.OutputClosed && purpose != session.Reading:
		return exitTrouble
	case purpose == session.Reading && result.CutShort && !result.OutputClosed:
		return exitFail
	case purpose == session.Reading, verdict.Outcome == filters.Pass:
		return exitPass
	case verdict.Outcome == filters.Unknown && purpose != session.Gating:
		return exitPass
	case verdict.Retryable:
		return exitRetryable
	default:
		return exitFail
	}
}

// formatOf returns the format of a command that has a --json flag.
func formatOf(asJSON bool) session.Format {
	if asJSON {
		return session.JSON
	}
	return session.Text
}
