package filters

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// This file holds the checks on what an agent has loaded.

// showsServers is any sight that includes the servers.
const showsServers = events.ShowsLoad | events.ShowsServers

// needLoad notes that the check cannot be made, unless the run says what it loaded by one of the sights.
func (t trial) needLoad(sights events.Sight) {
	switch r := t.Run; {
	case t.isListedAsNotChecked():
	case r.Setup == nil, r.Dialect.Attended:
		t.cannotCheck("the input has no init event", "")
	case !r.Dialect.Shows.Has(sights):
		t.cannotCheck(r.Dialect.Title+" does not say what it loaded", "")
	}
}

// loaded returns the setup of an init that lists what was loaded, and else an empty one.
func (t trial) loaded(sights events.Sight) events.Setup {
	if t.atEnd() {
		t.needLoad(sights)
	}
	if t.saw(events.Init) && t.Run.Dialect.Shows.Has(sights) {
		return *t.Event.Setup
	}
	return events.Setup{}
}

func testPlugins(t trial) {
	if t.saw(events.PluginInstall) && t.Event.Notice.Trouble {
		notice := t.Event.Notice
		f := Finding{Message: "plugin " + notice.Name + " was not installed", Detail: notice.Text}
		f.Source, f.Line = t.Event.Source, t.Event.Line
		// An earlier copy may still load.
		t.record(f, t.level(true))
	}
	for _, err := range t.loaded(events.ShowsLoad).PluginErrors {
		t.findOnce(Finding{
			Message: "plugin " + err.Name + " did not load",
			Detail:  err.Message,
			Advice:  "Fix or remove the plugin, or accept this with --allow plugin-error.",
		})
	}
}

func testServerErrors(t trial) {
	const advice = "Check the server's command and settings, or accept this with --allow mcp-error."
	setup := t.loaded(showsServers)
	for _, err := range setup.ServerErrors {
		t.findOnce(Finding{Message: "MCP server " + err.Name + " was rejected", Detail: err.Message, Advice: advice})
	}
	t.findServers(setup.Servers, events.ServerFailed, advice)
}

func testServersNotReady(t trial) {
	const advice = "Its tools may be missing. Insist on it with --require-mcp."
	t.findServers(t.loaded(showsServers).Servers, events.ServerWaiting, advice)
}

func (t trial) findServers(servers []events.Server, state events.ServerState, advice string) {
	for _, server := range servers {
		if server.State == state {
			message := "MCP server " + server.Name + " has the status " + server.Status
			t.findOnce(Finding{Message: message, Detail: server.Error, Advice: advice})
		}
	}
}

func testRequireMCP(t trial) {
	servers := t.loaded(showsServers).Servers
	if t.atEnd() || !t.Run.Dialect.Shows.Has(showsServers) {
		return
	}
	for _, name := range t.policy.RequireServers {
		at := slices.IndexFunc(servers, func(s events.Server) bool { return s.Name == name })
		if at < 0 {
			const advice = "Add it to the agent's MCP settings."
			t.findOnce(Finding{Message: "MCP server " + name + " is not configured", Advice: advice})
		} else if servers[at].State != events.ServerReady {
			t.findOnce(Finding{Message: "MCP server " + name + " is not connected, but " + servers[at].Status})
		}
	}
}
