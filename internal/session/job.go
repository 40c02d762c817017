package session

import (
	"bufio"
	"io"
	"syscall"
	"time"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/prices"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/render/term"
)

// A Job is what a command asks of a session.
type Job struct {
	// Files are the logs or folders to read. Without them and Agent, stdin is read.
	Files []string
	// Saved adds the sessions that the agents have saved.
	Saved  bool
	Follow bool
	// Recent, unless 0, leaves out the logs of followed folders that have not changed for that long.
	Recent time.Duration
	// Runs, unless empty, keep only the runs that any of them picks.
	Runs []*pick.Runs
	// Agent is the command to start, in place of reading files.
	Agent []string
	// Retry is how often the agent may be started again, the first time after RetryDelay.
	Retry      int
	RetryDelay time.Duration
	// Log is the file that the agent's lines are appended to, with records of our own.
	Log string
	// ReplaySpeed is 0 for no replay.
	ReplaySpeed        float64
	IdleTimeout, Grace time.Duration
	MaxRecord          int
	Tee                string
	// AgentName, unless empty, says which agent wrote the input.
	AgentName string
	// Prices, unless nil, were read from PriceFile.
	PriceFile string
	Prices    *prices.Table
	// Settings are the files that flags were read from, which no output may overwrite.
	Settings []string

	Policy  filters.Policy
	Purpose Purpose

	// View makes the view, once the output is ready.
	View   func(Output) (render.View, error)
	Format Format
	// PrintsAtEnd is true if the view is silent until the input has ended.
	PrintsAtEnd bool
	// Color is auto, always or never.
	Color             string
	NoMask, NamesOnly bool
	JUnit             string
	NoGitHub          bool
}

// Purpose is what a job's outcome stands for.
type Purpose int

// The purposes of a job.
const (
	Judging Purpose = iota // the verdict, where unknown is no failure
	Gating                 // the verdict, where unknown is a failure
	Reading                // only whether the input could be read
)

// Format is what a view writes, which decides how it is kept from a CI runner.
type Format int

// The formats of a view.
const (
	Text  Format = iota
	JSON         // an object on each line
	Mixed        // the view guards each line itself, if [Output.ReachesRunner]
)

// Output is all that a view is made from. It is settled before any input is read.
type Output struct {
	// Writer leads to stdout. The session flushes it.
	Writer *bufio.Writer
	// Unbuffered leads there too, for a view that flushes by itself and leaves Writer alone.
	Unbuffered io.Writer
	// Terminal is stdout if a footer can be drawn on it while input is awaited, or else nil.
	Terminal io.Writer
	Environ  []string
	Style    term.Style
	// DataMasker hides secrets in output that is data. It is nil unless that may end in a CI log.
	DataMasker *safe.Masker
	// Notes go to stderr.
	Notes *term.Notes
	// Live is true if the input may keep us waiting.
	Live bool
	// Parallel and IsEarlier are as in [term.LogOptions].
	Parallel  bool
	IsEarlier func(source string, line int) bool
	// ReachesRunner is true if a CI runner may read stdout.
	ReachesRunner bool
}

// A Result is how a job went.
type Result struct {
	Verdict filters.Verdict
	// Unreadable is true if some of the input could not be read.
	Unreadable bool
	// OutputClosed is true if reading stopped because the output's reader had gone.
	OutputClosed bool
	// CutShort is true if a timeout, a limit or a signal ended the input.
	CutShort bool
	// Signal is the one that interrupted an agent's run, or 0.
	Signal syscall.Signal
}
