package events

// A Dialect describes one agent's output: what it can tell, and the words to
// use when giving advice about it.
type Dialect struct {
	// Agent is the name of the agent's command, and Title its full name.
	Agent, Title string
	// Attended is true for a source that never records an outcome, as a person
	// was in charge.
	Attended bool
	// Saved is true for a session kept on disk, which may span several files.
	Saved bool
	// ShowsLoad is true if Init lists plugins, servers and the schema tool.
	ShowsLoad bool
	// ShowsDenials is true if a denial can be told from a failure.
	ShowsDenials bool
	// ToolNameLength is that of the longest name among its everyday tools.
	ToolNameLength int
	// GrantFlag allows a tool, and ResumeCommand takes a session id.
	GrantFlag, ResumeCommand string
}

var (
	claudeStream = &Dialect{
		Agent: "claude", Title: "Claude Code", ShowsLoad: true, ShowsDenials: true,
		ToolNameLength: len("TaskCreate"), GrantFlag: "--allowedTools", ResumeCommand: "claude --resume",
	}
	qwenStream = &Dialect{
		Agent: "qwen", Title: "Qwen Code", ShowsLoad: true, ShowsDenials: true,
		ToolNameLength: len("run_shell_command"), GrantFlag: "--allowed-tools", ResumeCommand: "qwen --resume",
	}
	geminiStream = &Dialect{Agent: "gemini", Title: "Gemini CLI", ToolNameLength: len("run_shell_command"), ResumeCommand: "gemini --resume"}
	codexStream  = &Dialect{Agent: "codex", Title: "Codex", ToolNameLength: len("command_execution"), ResumeCommand: "codex exec resume"}

	claudeSaved = claudeStream.attended(true)
	qwenSaved   = qwenStream.attended(true)
	qwenDual    = qwenStream.attended(false)

	// eitherStream is for a record that Claude or Qwen may have written.
	eitherStream = new(Dialect)
)

func (d Dialect) attended(saved bool) *Dialect {
	d.Attended, d.Saved, d.ShowsLoad = true, saved, false
	return &d
}
