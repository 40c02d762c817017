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
