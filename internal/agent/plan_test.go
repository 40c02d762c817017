package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
)

// bot takes its directory and its schema as its two arguments.
func bot() []*events.Agent {
	return []*events.Agent{{Launch: events.Launch{
		Programs: programs,
		Start: func(args []string, _ float64) events.Start {
			return events.Start{Args: args, Env: []string{"V=1"}, Dir: args[0], SchemaFile: args[1]}
		},
		Resume: func(_ []string, session, _ string) []string { return []string{"resume", session} },
	}}}
}

func TestPlanKnowsOnlyWhatHoldsHere(t *testing.T) {
	for line, want := range map[string]string{
		`bot sub s.json`:                     "/here/sub /here/s.json",
		`./unknown`:                          "/here ",
		`ssh host bot /srv /s.json`:          "/srv ",
		`docker run image bot sub s.json`:    " ",
		`sh -c 'bot a s.json; bot a t.json'`: "/here/a ",
		`sh -c 'bot a s.json; bot b s.json'`: " ",
	} {
		plan := Command{Words: words(t, line), Agents: bot(), Dir: "/here"}.Plan(0)
		if got := filepath.ToSlash(plan.Dir + " " + plan.SchemaFile); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestPlanLeavesTheUsersVariableAlone(t *testing.T) {
	for _, command := range []Command{
		{Words: words(t, "bot a b"), Environ: []string{"V=0"}},
		{Words: words(t, "env V=0 bot a b")},
	} {
		command.Agents = bot()
		if got := command.Plan(0).Words; !slices.Equal(got, command.Words) {
			t.Errorf("got %q", got)
		}
	}
}

func TestResuming(t *testing.T) {
	for line, want := range map[string]string{
		`timeout 9 bot a b`:       "timeout 9 bot resume ID",
		`docker exec box bot a b`: "docker exec box bot resume ID",
		`docker run box bot a b`:  "",
		`sh -c 'bot a; bot b'`:    "",
		`./unknown`:               "",
	} {
		resuming, ok := Command{Words: words(t, line), Agents: bot()}.Resuming("ID")
		if got := strings.Join(resuming.Words, " "); ok != (want != "") || ok && got != want {
			t.Errorf("%s: got %q, %v", line, got, ok)
		}
	}
}
