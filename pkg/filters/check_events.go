package filters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// This file holds the default checks that are made while a run goes on.

func (j *Judge) observeEvent(u *runs.Update) {
	switch r, e := u.Run, u.Event; e.Kind {
	case events.Noise, events.Damage, events.End:
		j.checkInput(r, e)
	case events.Init:
		if r.Dialect.ShowsLoad {
			j.checkLoad(r, e)
		}
	case events.ToolCall:
		j.checkNewCall(r, u.Call)
	case events.Hook:
		if e.Notice.Trouble {
			j.findAt(r, e, Finding{Check: HookFailed, Message: "hook " + e.Notice.Name + " failed", Detail: e.Text}, weight{})
		}
	case events.PluginInstall:
		if e.Notice.Trouble {
			j.findAt(r, e, Finding{Check: PluginError, Message: "plugin " + e.Notice.Name + " was not installed", Detail: e.Text}, weight{mild: true})
		}
	case events.Fallback:
		j.findAt(r, e, Finding{Check: ModelFallback, Message: fmt.Sprintf("the model changed from %s to %s", e.Text, e.Notice.Name)}, j.consequence(r))
	case events.Failure:
		if r != nil && r.Dialect.Attended && u.Agent == r.Main {
			j.findAt(r, e, Finding{Check: RunError, Message: "a request failed", Detail: e.Text}, weight{})
		}
	}
}

func (j *Judge) findAt(r *runs.Run, e *events.Event, f Finding, w weight) {
	f.Source, f.Line = e.Source, e.Line
	j.find(r, f, w)
}

func (j *Judge) checkLoad(r *runs.Run, e *events.Event) {
	state := j.open[r]
	once := func(f Finding) {
		if state.said == nil {
			state.said = map[string]bool{}
		}
		if key := string(f.Check) + f.Message + f.Detail; !state.said[key] {
			state.said[key] = true
			j.findAt(r, e, f, weight{})
		}
	}
	for _, err := range e.Setup.PluginErrors {
		once(Finding{
			Check: PluginError, Message: "plugin " + err.Name + " did not load", Detail: err.Message,
			Advice: "Mend or remove the plugin, or accept this with --allow plugin-error.",
		})
	}
	const serverAdvice = "Check the server's command and settings, or accept this with --allow mcp-error."
	for _, err := range e.Setup.ServerErrors {
		once(Finding{Check: MCPError, Message: "MCP server " + err.Name + " was rejected", Detail: err.Message, Advice: serverAdvice})
	}
	for _, server := range e.Setup.Servers {
		switch message := fmt.Sprintf("MCP server %s has the status %s", server.Name, server.Status); server.State {
		case events.ServerFailed:
			once(Finding{Check: MCPError, Message: message, Advice: serverAdvice})
		case events.ServerWaiting:
			once(Finding{Check: MCPNotReady, Message: message, Advice: "Its tools may be missing. Insist on it with --require-mcp."})
		}
	}
	for _, name := range j.rules.RequireServers {
		at := slices.IndexFunc(e.Setup.Servers, func(s events.Server) bool { return s.Name == name })
		if at < 0 {
			once(Finding{Check: RequireMCP, Message: "MCP server " + name + " is not configured", Advice: "Add it to the agent's MCP settings."})
		} else if server := e.Setup.Servers[at]; server.State != events.ServerReady {
			once(Finding{Check: RequireMCP, Message: fmt.Sprintf("MCP server %s is not connected, but %s", name, server.Status)})
		}
	}
}

func (j *Judge) checkDenial(r *runs.Run, c *runs.Call) {
	f := Finding{Check: Denied, Message: describeCall(c) + " was denied", Detail: c.Target, Source: c.Source, Line: c.Line}
	switch {
	case r.Dialect.Attended:
	case r.Dialect.GrantFlag == "":
		f.Advice = "Accept this with --allow denied."
	default:
		f.Advice = "Grant it with the agent's " + r.Dialect.GrantFlag + " " + c.Tool + ", or accept this with --allow denied."
	}
	allowed := slices.ContainsFunc(j.rules.allowedCalls, func(p Pattern) bool { return p.covers(c) })
	j.find(r, f, weight{allowed: allowed})
	if c.Hidden {
		j.checkForbidden(r, c)
	}
}

func describeCall(c *runs.Call) string {
	tool := cmp.Or(c.Tool, "a tool")
	if c.Agent.Parent == nil {
		return tool
	}
	return tool + " in subagent " + c.Agent.Label
}

func (j *Judge) checkEndedCall(r *runs.Run, c *runs.Call) {
	// The subagent's own finding covers the call that started it.
	if c.Outcome.Status == events.CallUnfinished && c.Subagent == nil {
		f := Finding{Check: CallUnfinished, Message: describeCall(c) + " never returned", Detail: c.Target, Source: c.Source, Line: c.Line}
		j.find(r, f, j.consequence(r))
	}
	j.noteRequired(r, c)
}

func (j *Judge) checkAgent(r *runs.Run, a *runs.Agent) {
	if a.Status == events.TaskFailed {
		j.find(r, Finding{Check: SubagentFailed, Message: "subagent " + a.Label + " failed", Detail: a.Summary, Line: a.Line}, j.consequence(r))
	}
}

func (j *Judge) checkTurn(r *runs.Run, e *events.Event) {
	report, state := e.Report, j.open[r]
	state.last = report.Ending
	f := Finding{Check: RunError, Message: "the run failed", Detail: report.Error}
	if r.Turns > 1 {
		f.Message = fmt.Sprintf("turn %d failed", r.Turns)
	}
	switch {
	case report.Ending == events.Succeeded:
		return
	case report.Ending == events.StoppedByHook:
		f.Check, f.Message, f.Advice = StoppedByHook, "a hook stopped the run", "See the hooks in the agent's settings."
	case report.Ending == events.LimitReached:
		f.Advice = "Raise the agent's limit, or give it a smaller task."
	case report.Transient:
		state.transient, f.Advice = true, "This is likely to pass: try again later."
	case strings.Contains(report.Error, "401") || strings.Contains(strings.ToLower(report.Error), "api key"):
		f.Advice = "Check the agent's credentials."
	default:
		f.Advice = "Mend the cause that the agent gives; trying again is unlikely to help."
	}
	j.findAt(r, e, f, weight{transient: report.Transient})
}
