package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

var programs = []string{"bot", "@acme/bot-cli"}

func words(t *testing.T, line string) []string {
	t.Helper()
	fields, err := shell.Fields(line, func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestRewrite(t *testing.T) {
	// Each line is the command after rewriting, which adds what is in «».
	for assume, lines := range map[bool][]string{
		false: {
			`«V=1 »bot «--json »hi`,
			`«V=1 »A=1 /opt/Bot.exe «--json »hi`,
			`env -u bot «env V=1 »A=1 bot «--json »hi`,
			`env -i «env V=1 »bot «--json »hi`,
			`«V=1 »timeout -s INT 30 nice -n5 bot «--json »hi`,
			`«V=1 »sudo -u bot bot «--json »hi`,
			`«V=1 »npx -y @acme/bot-cli@1.2 «--json »hi`,
			`«V=1 »npm exec -- bot «--json »hi`,
			`«V=1 »vault exec dev -- bot «--json »hi`,
			`docker run --rm -iv a:/bot --name bot «-e V=1 »bot bot «--json »hi`,
			`docker compose -f c.yml exec -T «-e V=1 »bot timeout 9 bot «--json »hi`,
			`kubectl exec bot -- «env V=1 »bot «--json »hi`,
			`ssh -p 22 bot 'cd x && «V=1 »bot «--json »"a b"'`,
			`bash -euo pipefail -c 'git diff | A=1 «V=1 »bot «--json »"$(cat p)" ~/x 2>&1 | tee log' name`,
			`sh -c '«V=1 »bot «--json »one; «V=1 »exec bot «--json »two <in'`,
			`sh -c 'x=$(bot hi); bot hi >file; bot hi | wc; bot <in hi; echo bot'`,
			`bash -c 'bot hi &>>file; bot hi >|file'`,
			`sh -c '«V=1 »bot «--json »"*" * \$x $x'`,
			`«V=1 »uv run --project app bot «--json »hi`,
			`sh -c 'bot "'`,
			`timeout 5 cat bot`,
			`docker run bot hi`,
			`./wrapper bot hi`,
			`env`,
		},
		true: {
			`«V=1 »./wrapper «--json »-p hi`,
			`«V=1 »./oc «--json »run hi`,
			`«V=1 »./wrapper prod bot «--json »-p hi`,
			`«V=1 »./wrapper «--json »-p bot`,
			`«V=1 »timeout 5 bash wrapper.sh «--json »-p hi`,
			`docker run «-e V=1 »image «--json »-p hi`,
			`ssh host 'cd x; «V=1 »./wrapper «--json »hi'`,
			`sh -c 'make; ./wrapper hi'`,
			`sh -c 'make; «V=1 »bot «--json »hi'`,
		},
	} {
		for _, line := range lines {
			var before, after strings.Builder
			for i, part := range strings.Split(strings.ReplaceAll(line, "»", "«"), "«") {
				after.WriteString(part)
				if i%2 == 0 {
					before.WriteString(part)
				}
			}
			got := Finder{Programs: programs, Assume: assume}.Rewrite(words(t, before.String()), func(call *Call) {
				call.Args = slices.Insert(call.Args, 0, "--json")
				call.Env = []string{"V=1"}
			})
			if want := words(t, after.String()); !slices.Equal(got, want) {
				t.Errorf("\n got %q\nwant %q", got, want)
			}
		}
	}
}

func TestAddedWordsAreQuotedForARemoteShell(t *testing.T) {
	got := Finder{Programs: programs}.Rewrite(words(t, "ssh host bot hi"), func(call *Call) {
		call.Args = []string{"Go on; it's $late."}
	})
	if want := []string{"bot", "Go on; it's $late."}; len(got) != 3 || !slices.Equal(words(t, got[2]), want) {
		t.Errorf("got %q", got)
	}
}

func TestCallsKnowTheirDirectory(t *testing.T) {
	for line, want := range map[string]string{
		`bot`:                          "/here",
		`env -C sub bot`:               "/here/sub",
		`sh -c 'cd ../there && bot'`:   "/there",
		`sh -c 'cd "$X" && bot'`:       "",
		`ssh host bot`:                 "",
		`ssh host 'cd /srv; bot'`:      "/srv",
		`docker run -w /src image bot`: "/src",
	} {
		var calls []Call
		Finder{Programs: programs, Dir: "/here"}.Rewrite(words(t, line), func(call *Call) { calls = append(calls, *call) })
		if len(calls) != 1 || filepath.ToSlash(calls[0].Dir) != want {
			t.Errorf("%s: got %+v, want %q", line, calls, want)
		}
	}
}

// A command that is not edited comes back as it was.
func FuzzRewrite(f *testing.F) {
	f.Add("sh\n-c\ncd x; bot \"$a\" <<E | tee", false)
	f.Add("docker\nrun\n-w\n/\nimage\nssh\nhost\nbot", true)
	f.Fuzz(func(t *testing.T, lines string, assume bool) {
		command := strings.Split(lines, "\n")
		finder := Finder{Programs: programs, Assume: assume}
		if got := finder.Rewrite(command, func(*Call) {}); !slices.Equal(got, command) {
			t.Errorf("got %q from %q", got, command)
		}
		finder.Rewrite(command, func(call *Call) { call.Args = append(call.Args, "a b") })
	})
}
