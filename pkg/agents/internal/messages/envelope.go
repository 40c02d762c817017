// Package messages reads the stream that several agents share: the messages of
// Anthropic's API, each in an envelope with a type and a session_id.
//
// It holds only what they all mean alike. Each agent adds its own fields and wordings.
package messages

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Claim says whether a record is of the shared stream. It never claims one as its own.
func Claim(r *events.Record) events.Claim {
	claim := events.Claim{Fit: events.Shared, Session: r.Get("session_id")}
	switch r.Type {
	case "stream_event":
		return claim
	case "assistant", "user":
	case "system":
		if r.Get("subtype").Is("init") {
			claim.Place = events.Opening
		}
	case "result":
		if !r.Get("subtype").Exists() && (r.Get("status").Exists() || r.Get("agentId").Exists()) {
			return events.Claim{}
		}
		claim.Place = events.Closing
	case "keep_alive", "control_request", "control_response", "control_cancel_request":
		claim.Fit = events.Aside
	default:
		if r.Type == "" || !claim.Session.Exists() {
			return events.Claim{}
		}
		claim.Fit = events.Unfamiliar
	}
	// Saved sessions have the same types, and this key beside or in place of the other.
	if r.Get("sessionId").Exists() {
		return events.Claim{}
	}
	return claim
}

// Begin reads the envelope's time and parent.
func Begin(r *events.Record, out *events.Sink) {
	out.Time = field.Time(field.First(r.Value, "timestamp", "written_at"))
	out.ParentCall = out.Word(r.Get("parent_tool_use_id"))
}

// Other takes a record of a type that the agent's own dialect has no use for.
func Other(r *events.Record, out *events.Sink) {
	if Claim(r).Fit == events.Unfamiliar {
		out.Unknown(r.Value)
	} else {
		out.Ignore(r.Value)
	}
}

// Init adds the event for an init, and returns its setup.
func Init(r *events.Record, out *events.Sink) *events.Setup {
	setup := &events.Setup{
		Model:        r.Get("model").Text(),
		Dir:          r.Get("cwd").Text(),
		PluginErrors: loadErrors(r.Get("plugin_errors")),
		ServerErrors: loadErrors(r.Get("mcp_server_errors")),
	}
	for tool := range r.Get("tools").Elements() {
		setup.Schema = setup.Schema || out.Dialect.Tools[string(tool.Quoted())].Kind == events.PayloadTool
	}
	for plugin := range r.Get("plugins").Elements() {
		setup.Plugins = append(setup.Plugins, field.Either(plugin.Get("name"), plugin).Text())
	}
	for entry := range r.Get("mcp_servers").Elements() {
		status := entry.Get("status").Text()
		server := events.Server{Name: entry.Get("name").Text(), Status: status, State: field.ServerState(status)}
		setup.Servers = append(setup.Servers, server)
	}
	out.Add(events.Init).Setup = setup
	return setup
}

// loadErrors takes anything but an empty list as an error, whatever its shape.
func loadErrors(list ndjson.Value) (errs []events.LoadError) {
	for entry := range list.Elements() {
		name := field.First(entry, "plugin", "name").Text()
		errs = append(errs, events.LoadError{Name: name, Message: field.Message(entry)})
	}
	for name, entry := range list.Members() {
		errs = append(errs, events.LoadError{Name: string(name), Message: field.Message(entry)})
	}
	if text := list.Text(); text != "" {
		errs = append(errs, events.LoadError{Message: text})
	}
	return errs
}
