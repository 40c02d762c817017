package events

import (
	"encoding/json"
	"time"
)

// A Process is one start of an agent by a supervisor, which knows things that the
// agent's lines do not tell. Its keys are those of the supervisor's log.
type Process struct {
	// ID is one that no other process has.
	ID      string    `json:"-"`
	Started time.Time `json:"-"`
	// Retries is the ID of the attempt that this one takes the place of, if any.
	Retries string `json:"retries,omitempty"`
	// Resumes is true if it was told to go on with that attempt's session.
	Resumes bool `json:"resumes,omitempty"`

	// Agent is the name of the agent that was started, if that is known. With
	// AgentGiven, the user said so, and its lines are read as no other's.
	Agent      string `json:"agent,omitempty"`
	AgentGiven bool   `json:"agent_given,omitempty"`
	// Command is the command line, with its secrets masked.
	Command string `json:"command,omitempty"`

	// These are what its place and its flags say of the run.
	Dir          string          `json:"dir,omitempty"`
	Model        string          `json:"model,omitempty"`
	WantsPayload bool            `json:"wants_output,omitempty"`
	Schema       json.RawMessage `json:"schema,omitempty"`

	// Allow lists the checks that the user did not want to fail it.
	Allow []string `json:"allow,omitempty"`
}

// An Exit is how a process ended.
type Exit struct {
	// Status is nil if a signal ended it, or if its end was not recorded.
	Status *int   `json:"exit_status"`
	Signal string `json:"signal,omitempty"`
	// DurationMS leaves out any time that it was paused for.
	DurationMS int64 `json:"duration_ms"`
	// StoppedBy says what made the supervisor end it, if that did.
	StoppedBy string `json:"stopped_by,omitempty"`
	// Failures are those of the verdict that was given then, one for each check.
	Failures []Failed `json:"failures,omitempty"`
}

// A Failed is a check that failed while a process was supervised.
type Failed struct {
	Check   string `json:"check"`
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	Advice  string `json:"advice,omitempty"`
	// Transient is true if time alone may cure it.
	Transient bool `json:"transient,omitempty"`
}
