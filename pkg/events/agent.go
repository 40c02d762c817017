package events

// An Agent is what is known of one coding agent, whichever format it writes.
type Agent struct {
	// Name is the word for it in machine output and after --agent. Title is its full name.
	Name, Title string
	// Tools holds its built-in tools by name.
	Tools map[string]Tool
	// ToolNameLength is that of the longest name among its everyday tools.
	ToolNameLength int
	// GrantFlag is its flag that allows a tool, if it has one.
	GrantFlag string

	Launch Launch
	Store  Store
}

// Launch says how to start an agent, and what its exit statuses mean.
type Launch struct {
	// Programs are the names of its executable.
	Programs []string
	// Streaming returns its arguments with the flags that make it stream, unless
	// they name a format already. It never adds one that widens permissions.
	Streaming func(args []string) []string
	// StreamFlags are those flags, as advice to a person.
	StreamFlags string
	// ResumeCommand resumes the session whose id follows it.
	ResumeCommand string
	// ExitStatuses explains those that say more than the stream does.
	ExitStatuses map[int]string
}

// Store says where an agent saves its sessions. It is zero if none can be read.
type Store struct {
	// Variable may name the agent's own folder, which is otherwise Home in the user's home folder.
	Variable, Home string
	// Sessions is the folder in there that holds the sessions.
	Sessions string
}
