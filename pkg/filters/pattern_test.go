package filters

import (
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

func TestPattern(t *testing.T) {
	const (
		no = iota
		maybe
		some
		all
	)
	for _, test := range []struct {
		pattern, tool, subject string
		want                   int
	}{
		{"Bash", "run_shell_command", "ls", all},
		{"bash", "command_execution", "ls", all},
		{"Read", "Write", "a", no},
		{"Bash(git push*)", "Bash", "git push origin", all},
		{"Bash(git push:*)", "Bash", "git push", all},
		{"Bash(git push *)", "Bash", "git pushy", no},
		{"Bash(git push*)", "Bash", "cd x && git  'push'", some},
		{"Bash(git push*)", "Bash", "echo $(A=1 /usr/bin/git push)", some},
		{"Bash(git push*)", "Bash", "timeout 5 git push", all},
		{"Bash(git push*)", "Bash", `sudo bash -lc "true; git push"`, some},
		{"Bash(git push*)", "Bash", "git push; rm -r x", some},
		{"Bash(git push*)", "Bash", "echo 'git push' # git push", no},
		{"Bash(git push*)", "Bash", "if ( git push", maybe},
		{"Edit(src/*)", "replace", "src/a/b.go", all},
		{"Edit(*.env)", "file_change", "a.go\n.env", some},
		{"mcp__github", "mcp__github__create_issue", "", all},
		{"mcp__github__create*", "mcp_github_create_issue", "", all},
		{"mcp__git", "mcp__github__create_issue", "", no},
	} {
		p, err := ParsePattern(test.pattern)
		if err != nil {
			t.Fatal(err)
		}
		call := &runs.Call{Call: events.Call{Tool: test.tool, Kind: events.KindOf(test.tool), Subject: test.subject}, Target: test.subject}
		got := [...]bool{p.mayMatch(call), p.Matches(call), p.covers(call)}
		if want := [...]bool{test.want >= maybe, test.want >= some, test.want == all}; got != want {
			t.Errorf("%s on %s %q: may match, matches and covers are %v, want %v", test.pattern, test.tool, test.subject, got, want)
		}
	}
}
