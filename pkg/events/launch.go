package events

// Launch says how to start an agent, and what its exit statuses mean. Its functions
// are given the arguments after the program's name, and must not change them.
type Launch struct {
	// Programs are the names of its executable, the usual one first, and of its npm package.
	Programs []string
	// Start says how to run it with the user's arguments. maxCost is what the run
	// may still spend in USD, or 0 for no limit.
	Start func(args []string, maxCost float64) Start
	// Resume returns the user's arguments with their prompt replaced, so that a session
	// goes on with another. It returns nil if those arguments rule that out, and
	// may itself be nil. Its result goes through Start.
	Resume func(args []string, session, prompt string) []string

	// StreamFlags make it stream, as advice to a person.
	StreamFlags string
	// ResumeCommand resumes the session whose id follows it, as advice to a person.
	ResumeCommand string
	// ExitStatuses explains those that say more than the stream does.
	ExitStatuses map[int]string
}

// A Start is how to run an agent, and what its arguments tell of the run.
type Start struct {
	// Args are the user's, with the flags that make it stream, unless they ask for
	// another format. No flag is repeated, and none is added that widens permissions.
	Args []string
	// Env holds variables to add, as NAME=value. One that the user has set is left alone.
	Env []string

	// KeepsBudget is true if the agent has been given a limit on cost, and stops at it by itself.
	KeepsBudget bool
	// Model is the one that the arguments name, if any.
	Model string
	// Dir is the directory that it changes to, if any. Elsewhere is true if that is
	// one of its own choice, such as a new worktree.
	Dir       string
	Elsewhere bool
	// WantsPayload is true if the run has to end in structured output. SchemaFile
	// holds the schema for that, if the agent does not check it by itself.
	WantsPayload bool
	SchemaFile   string
}
