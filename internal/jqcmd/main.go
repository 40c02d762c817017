// Package jqcmd is jq's command line on top of package jq.
package jqcmd

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/filters/jq"
)

// The exit statuses are jq's.
const (
	exitOK       = 0
	exitFalse    = 1
	exitUsage    = 2 // also for a file that cannot be read or written
	exitCompile  = 3
	exitNoOutput = 4
	exitFailed   = 5
)

// version has just jq's form, for the scripts that take it apart.
const version = "jq-1.8.2\n"

//go:embed help.txt
var help string

// Main runs a jq command line, given without the program's name, and returns
// its exit status.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, environ []string) int {
	c := &command{stdin: stdin, stdout: stdout, stderr: stderr, environ: environ}
	var err error
	c.flags, err = parseFlags(args)
	switch {
	case err != nil:
		return c.fail(exitUsage, fmt.Errorf("%w\nFor the options, see: streamq jq --help", err))
	case c.help:
		return c.print(help)
	case c.version:
		return c.print(version)
	case len(c.words) == 0 && (c.fromFile || host.IsTerminal(stdin) && host.IsTerminal(stdout)):
		return c.fail(exitUsage, errors.New("a filter is missing\nFor the usage, see: streamq jq --help"))
	}
	return c.run(ctx)
}

type command struct {
	*flags
	stdin          io.Reader
	stdout, stderr io.Writer
	environ        []string

	unreadable, invalid bool
}

func (c *command) run(ctx context.Context) int {
	filter, err := c.readFiles(ctx, host.Getenv(c.environ, "HOME"))
	if err != nil {
		return c.fail(exitUsage, err)
	}
	c.options.Environ = c.environ
	program, err := jq.Compile(filter, c.options)
	if _, ok := errors.AsType[*jq.CompileError](err); ok {
		if isFile(filter) {
			err = fmt.Errorf("%w\n%s is a file, not a filter. To see the run in it: streamq watch %[2]s", err, filter)
		}
		return c.fail(exitCompile, err)
	} else if err != nil {
		return c.fail(exitUsage, err)
	}
	job := c.job
	job.Sources, job.Output, job.Stderr, job.Report = c.sources(c.stdin), c.stdout, c.stderr, c.report
	job.Format.Colors = c.colors()
	job.Unbuffered = job.Unbuffered || host.IsTerminal(c.stdout)
	outcome, err := program.Run(ctx, job)
	if err != nil {
		return c.stop(err)
	}
	return c.status(outcome)
}

func (c *command) colors() *[8]string {
	if c.monochrome || !c.color && (host.Getenv(c.environ, "NO_COLOR") != "" || !host.IsTerminal(c.stdout)) {
		return nil
	}
	colors, ok := palette(host.Getenv(c.environ, "JQ_COLORS"))
	if !ok {
		c.warn(errors.New("JQ_COLORS is ignored, as it is not a list such as 1;30:0;31"))
	}
	return colors
}

func (c *command) report(problem jq.Problem) {
	switch problem.Kind {
	case jq.Unreadable:
		c.unreadable, problem.Err = true, input.Cause(problem.Err)
	case jq.InvalidInput:
		if c.skipInvalid {
			return
		}
		// RFC 7464 is made for passing over damaged texts, and jq only warns of them.
		c.invalid = !c.job.Seq
	case jq.FilterFailed:
		problem.Err = fmt.Errorf("error: %w", problem.Err)
	}
	c.warn(problem)
}

func (c *command) status(outcome jq.Outcome) int {
	switch {
	case c.unreadable:
		return exitUsage
	case c.invalid || outcome.Failed:
		return exitFailed
	case c.exitStatus && outcome.Last == jq.NoOutput:
		return exitNoOutput
	case c.exitStatus && outcome.Last == jq.Falsy:
		return exitFalse
	}
	return exitOK
}

// stop returns the status for an error that ended the run early.
func (c *command) stop(err error) int {
	if halt, ok := errors.AsType[*jq.HaltError](err); ok {
		fmt.Fprint(c.stderr, halt.Message)
		if halt.Status == exitOK {
			return c.status(jq.Outcome{Last: jq.Truthy})
		}
		return halt.Status
	}
	if errors.Is(err, syscall.EPIPE) || errors.Is(err, io.ErrClosedPipe) {
		return exitOK
	}
	return c.fail(exitUsage, err)
}

func (c *command) print(text string) int {
	if _, err := io.WriteString(c.stdout, text); err != nil {
		return c.stop(&jq.WriteError{Err: err})
	}
	return exitOK
}

func (c *command) warn(err error) { fmt.Fprintf(c.stderr, "streamq: %v\n", err) }

func (c *command) fail(status int, err error) int {
	c.warn(err)
	return status
}
