package pattern_test

import (
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pattern"
)

var tools = map[string]events.ToolKind{
	"Bash": events.ShellTool, "run_shell_command": events.ShellTool, "PowerShell": events.ShellTool,
	"Monitor": events.ShellTool, "Read": events.ReadTool, "Write": events.WriteTool, "Edit": events.EditTool,
	"NotebookEdit": events.EditTool, "notebook_edit": events.EditTool, "file_change": events.EditTool,
	"WebFetch": events.FetchTool, "Agent": events.AgentTool, "LS": events.ListTool, "Skill": events.OtherTool,
	"github-search": events.MCPTool, "github_search": events.OtherTool,
}

// How a call fits a pattern.
const (
	no    = "no"
	doubt = "doubt"
	some  = "some"
	all   = "all"
)

func parse(t *testing.T, text string) pattern.Pattern {
	t.Helper()
	p, err := pattern.Parse(text, tools)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func fit(p pattern.Pattern, c pattern.Call) string {
	c.Kind = tools[c.Tool]
	switch matched, why := p.Forbids(c); {
	case p.Covers(c) && matched:
		return all
	case matched:
		return some
	case why != "":
		return doubt
	default:
		return no
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"": "not a tool pattern", "Bash(rm": "not a tool pattern", "Bash()": "not a tool pattern",
		"Bash,Edit": "not a tool pattern", "Bash|Edit": "not a tool pattern", "Bash (ls)": "not a tool pattern",
		"Bsh": "did you mean Bash?", "Bahs(ls)": "did you mean Bash?", "web_fetc": "did you mean WebFetch?",
		"bash": "", "Bsh*": "", "deploy": "", "ps": "", "mcp__bash": "", "Skill": "",
	} {
		_, err := pattern.Parse(text, tools)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestToolsPathsAndDomains(t *testing.T) {
	for _, test := range []struct{ pattern, tool, subject, dir, want string }{
		{"bash", "run_shell_command", "ls", "", all},
		{"Bash", "Monitor", "ls", "", all},
		{"Monitor", "Bash", "ls", "", no},
		{"NotebookEdit", "notebook_edit", "a", "", all},
		{"NotebookEdit", "Edit", "a", "", no},
		{"Edit", "Write", "a", "", all},
		{"Write", "Edit", "a", "", no},
		{"Web*", "WebFetch", "a", "", all},
		{"Skill", "github_search", "", "", no},
		{"mcp__github", "mcp__github__create_issue", "", "", all},
		{"mcp__github__create*", "mcp_github_create_issue", "", "", all},
		{"mcp__github", "github-search", "", "", all},
		{"mcp__github__search", "github_search", "", "", all},
		{"mcp__*", "mcp_a_b", "", "", all},
		{"mcp__*", "Skill", "", "", no},
		{"mcp__git", "mcp__git_hub__create", "", "", no},

		{"Edit(src/*)", "Write", "/w/src/a/b.go", "/w", all},
		{"Edit(src/*)", "Edit", "/w/docs/../src/a.go", "/w/", all},
		{"Edit(src/*)", "Edit", "/w/src/../a.go", "/w", no},
		{"Edit(src/*)", "Edit", "/w/lib/src/a.go", "/w", no},
		{"Edit(src/*)", "Edit", `C:\w\src\a.go`, `C:\w`, all},
		{"Edit(src/*)", "Edit", "./src/a.go", "", all},
		{"Edit(src/*)", "Edit", "/w/src/a.go", "", doubt},
		{"Edit(src/*)", "Edit", "/w/docs/a.md", "", no},
		{"Edit(src/*)", "Edit", "", "/w", doubt},
		{"Edit(*/src/*)", "Edit", "/w/src/a.go", "", all},
		{"Edit(*/src/*)", "Edit", "src/a.go", "", all},
		{"Edit(./src/**/*.go)", "Edit", "/w/src/a.go", "/w", all},
		{"Edit(**/a/**/b.go)", "Edit", "a/x/b.go", "", all},
		{"Edit(/src/**)", "Edit", "/w/src/a.go", "/w", all},
		{"Edit(src/)", "Edit", "/w/src/a.go", "/w", all},
		{"Edit(src)", "Edit", "/src/w/a.go", "/src/w", no},
		{"Edit(/etc/*)", "Edit", "../etc/hosts", "/w", all},
		{"Edit(//etc/*)", "Edit", "/w/etc/hosts", "/w", no},
		{"Edit(//etc/*)", "Edit", "hosts", "", doubt},
		{"Edit(//etc/hosts)", "Edit", "a.go", "", no},
		{"Edit(../*)", "Edit", "/w2/a", "/w", all},
		{"Read(~/.ssh/*)", "Read", "/home/dev/.ssh/id", "/w", all},
		{"Read(.env)", "Read", "/w/app/.env", "", all},
		{"Read(./.env)", "Read", "/w/app/.env", "/w", no},
		{"Edit(*.env)", "file_change", "a.go\n.env", "", some},

		{"WebFetch(domain:example.com)", "WebFetch", "https://u:p@EXAMPLE.com.:8443/%zz", "", all},
		{"WebFetch(domain:example.com)", "WebFetch", "example.com/a", "", all},
		{"WebFetch(domain:example.com)", "WebFetch", "https://example.com@evil.test/example.com", "", no},
		{"WebFetch(domain:example.com)", "WebFetch", "https://example.com.evil.test", "", no},
		{"WebFetch(domain:*.example.com)", "WebFetch", "https://docs.example.com", "", all},
		{"WebFetch(domain:example.com)", "WebFetch", "Compare https://a.test and (https://example.com).", "", some},
		{"WebFetch(domain:example.com)", "WebFetch", "fetch the docs", "", doubt},
		{"WebFetch(https://example.com/*)", "WebFetch", "https://example.com/a", "", all},
	} {
		c := pattern.Call{Tool: test.tool, Subject: test.subject, Dir: test.dir}
		if got := fit(parse(t, test.pattern), c); got != test.want {
			t.Errorf("%s on %+v: got %s, want %s", test.pattern, c, got, test.want)
		}
	}
}

func TestOtherFactsOfACall(t *testing.T) {
	for _, test := range []struct {
		pattern string
		call    pattern.Call
		want    string
	}{
		{"Write(a)", pattern.Call{Tool: "file_change", Subject: "a", Creates: true}, all},
		{"Agent(Explore)", pattern.Call{Tool: "Agent", Subject: "Look around", AgentType: "Explore"}, all},
		{"Bash(ls)", pattern.Call{Tool: "Bash", Unseen: true}, doubt},
		{"Bash(*)", pattern.Call{Tool: "Bash", Unseen: true}, all},
		{"Bash(git push*)", pattern.Call{Tool: "PowerShell", Subject: "git commit -m `\"a; git push"}, some},
	} {
		if got := fit(parse(t, test.pattern), test.call); got != test.want {
			t.Errorf("%s on %+v: got %s, want %s", test.pattern, test.call, got, test.want)
		}
	}

	p := parse(t, "Edit(src/*)")
	c := pattern.Call{Tool: "Edit", Kind: events.EditTool, Subject: "/w/src/a.go"}
	if !p.Matches(c) || p.Ran(c) {
		t.Error("without a directory, a likely path is listed but proves nothing")
	}
}
