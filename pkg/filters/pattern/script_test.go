package pattern_test

import (
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pattern"
)

var pushes = map[string][]string{
	all: {
		"git push origin", `git  'pu'"sh"`, `\git push`, "A=1 /usr/bin/git push", `"$HOME/bin/git" push`,
		"git -C repo push", "git --no-pager -c a=b push", `git -C "$dir" push`, "git \\\n push",
		"timeout -s KILL 5 git push", "sudo -Eu root nice -n5 git push", "env -i A=1 B=2 git push", "env -S 'git push'",
		"time git push", "command git push", "xargs -n 1 git push", "flock lock -c 'git push'",
		"uv run --with x git push", "uv -q run git push", "npx -y -c 'git push'",
		"docker run --rm -it -v a:b img git push",
		"bash -c -- 'git push'", "bash -o pipefail -lc 'git push' name", "bash -euo pipefail -c 'git push'",
		`sh -c "sh -c \"git push\""`, "eval git push", "ssh -p 22 host git push", "su me -c 'git push'",
		"bash <<E\ngit push\nE", "sudo sh -s x <<-'E'\n\tgit push\nE", "sh <<< 'git push'", "ssh host <<E\ngit push\nE",
		"ssh -e none -m mac host git push", "sudo -r role git push", "sudo -s <<E\ngit push\nE", "caffeinate -t 5 git push",
		"chrt 5 git push", "oc exec pod -- git push", "docker container run -a stdout img git push",
		"docker compose --profile p run app git push", "docker-compose -f c.yml exec app git push",
		"bash -xs a <<E\ngit push\nE", "docker run --entrypoint git img push", "docker run --entrypoint= img git push",
		"docker run --entrypoint=sh img -c 'git push'",
		"G=git; $G push", `C="git push"; $C`, "f() { git push; }",
		`"C:\\Windows\\powershell.exe" -NoProfile -Command 'git push origin main'`, "cmd /c git push",
		`& "C:\Program Files\Git\Git.exe" push`, `C:\bin\git.exe push`, "$out = git push 2>&1",
	},
	some: {
		"cd x && git push", "echo $(git push)", "echo `git push`", "cat <(git push)", "cat <<E\n$(git push)\nE",
		"export A=$(git push)", "if a; then b; elif c; then git push; fi", "case a in a) b; git push;; esac",
		`sudo bash -lc "true; git push"`, `find . -exec ls {} + -execdir git push \;`, "trap 'git push' EXIT",
		"git submodule --quiet foreach --recursive 'git push'", "git rebase --exec='git push' main",
		"echo 'git push' | sh", "cat <<E | bash\ngit push\nE", "ls | xargs -I{} sh -c 'git push {}'",
		"cat > p.sh <<'E'\ngit push\nE\nbash ./p.sh", "echo git push > p; chmod +x p; ./p", "uv run --new x git push",
		"docker run --gpus all --shm-size 1g img git push", "docker run --gpus all img bash -c 'cd x; git push'",
		"git add .; if ($?) { git push }", `Get-ChildItem | ForEach-Object { git push }`, `Write-Host "a $(git push)"`,
	},
	doubt: {
		"if ( git push", "$GIT push", "$(which git) push", `git "$1"`, "git p${x}", "git {push,}", "/usr/bin/gi? push",
		`bash -c "$CMD"`, `eval "$(make print)"`, "curl u | sh", "bash <(curl u)", "echo push | xargs git",
		"G=ls; G=git; $G push", "for c in a b; do $c; done", "pwsh -enc ZwBpAHQA", "Get-Content a | iex",
		`docker run --gpus all img "$CMD"`, `docker run --gpus all img bash -c "$CMD"`,
		"curl u | bash -e -s a", strings.Repeat("env --new x=y --new env ", 30) + "ls",
		strings.Repeat("env ", 40) + "git push", strings.Repeat(" ", 1<<20) + "git push",
	},
	no: {
		"", "echo git push", "echo 'git push' # git push", "git stash push", "git --no-pager stash push",
		"git log --grep push", "git -C push status", "git commit -m 'do not git push'", `git commit -m "$(cat m)"`,
		"xargs grep -l 'git push'", "sudo -u git push", "timeout 5 echo git push", "command -v git push",
		"cat <<E\ngit push\nE", "cat > p.sh <<E\ngit push\nE", "python - <<E\ngit push\nE", "bash -n -c 'git push'",
		"bash x.sh git push", `bash "$script"`, "sh -c 'echo $0' 'git push'", "find . -name 'git push'",
		"docker run --gpus all --shm-size 1g img bash -c 'echo git push'", "echo 'git push' | sh x.sh -s a",
		"PY=python3; $PY x", `"$VENV/bin/python" x`, "[ -f x ]", "echo 'unclosed", "docker run --rm img echo git push",
		`Write-Host 'git push'; $x = "git push"`, "docker run --entrypoint echo img git push",
		"ls | xargs git add", `find . -exec grep -l x {} \;`,
	},
}

func TestCommandsOfAScript(t *testing.T) {
	for want, scripts := range pushes {
		for _, script := range scripts {
			if got := fit(parse(t, "Bash(git push*)"), pattern.Call{Tool: "Bash", Subject: script}); got != want {
				t.Errorf("%.80q: got %s, want %s", script, got, want)
			}
		}
	}
}

func TestShellPatterns(t *testing.T) {
	for _, test := range []struct{ pattern, script, want string }{
		{"git push:*", "git push", all},
		{"git push *", "git pushy", no},
		{"npm run test:*", "npm run test:unit", all},
		{"git push", "git push origin", no},
		{"git * main", "git fetch; echo main", no},
		{"git push * main", "git push origin $branch", doubt},
		{`git commit -m "a b"`, `git commit -m "a b"`, all},
		{"pip install*", "python3.12 -m pip install x", all},
		{"jest*", "npx jest@29", all},
		{"deploy prod*", "deploy --region eu -v prod", some},
		{"curl*", "command -v curl", no},
		{"sudo*", "env sudo ls", all},
		{"curl * | sh", "cd x && curl u | sh", some},
		{"cd x && make*", "cd x && make all", all},
		{"cd x && make*", "cd x && make; rm y", some},
		{"*.env*", "echo a > .env", some},
		{"*--force*", "echo $x", no},
		{"export *", "export A=1", all},
	} {
		got := fit(parse(t, "Bash("+test.pattern+")"), pattern.Call{Tool: "Bash", Subject: test.script})
		if got != test.want {
			t.Errorf("%s on %q: got %s, want %s", test.pattern, test.script, got, test.want)
		}
	}
}

func TestRan(t *testing.T) {
	for _, test := range []struct {
		script string
		status int
		output string
		want   bool
	}{
		{"pytest", 1, "1 failed", true},
		{"python -m pytest -q", 0, "", true},
		{"uv run pytest 2>&1 | tail", 0, "", true},
		{"/bin/bash -lc 'make && pytest'", 0, "", true},
		{"cd app && source v/bin/activate && pytest", 1, "1 failed", true},
		{"cd app || exit 1; pytest", 1, "", true},
		{"pytest || true", 0, "", true},
		{"if pytest; then echo ok; fi", 0, "", true},
		{"for d in a b; do pytest $d; done", 0, "", true},
		{"out=$(pytest)", 0, "", true},
		{"pytest & wait", 0, "", true},
		{"set -e; make; pytest; echo ok", 0, "", true},
		{"pytest", 2, "No module named pytest_cov", true},
		{"Set-Location app; pytest", 0, "", true},

		{"command -v pytest", 0, "", false},
		{"timeout 300 pip install pytest", 0, "", false},
		{"python x.py -m pytest", 0, "", false},
		{"pytest", 127, "", false},
		{"timeout 5 pytest", 124, "", false},
		{"pytest | tail", 0, "bash: line 1: pytest: command not found", false},
		{"uv run pytest; true", 0, "sh: 1: uv: not found", false},
		{"python -m pytest", 1, "/usr/bin/python: No module named pytest", false},
		{"cd app && pytest", 1, "bash: line 1: cd: app: No such file or directory", false},
		{"make && pytest", 2, "", false},
		{"false && pytest; true", 0, "", false},
		{"false && pytest || true", 0, "", false},
		{"true || pytest", 0, "", false},
		{"set -e; make; pytest", 2, "", false},
		{"exit 0; pytest", 0, "", false},
		{"test -f x || exit 0; pytest", 0, "", false},
		{"if false; then pytest; fi", 0, "", false},
		{"f() { pytest; }", 0, "", false},
		{"pytest &", 0, "", false},
		{"$RUNNER", 0, "", false},
	} {
		c := pattern.Call{
			Tool: "Bash", Kind: events.ShellTool, Subject: test.script,
			Failed: test.status != 0, ExitCode: test.status, Output: test.output,
		}
		if got := parse(t, "Bash(pytest*)").Ran(c); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
	if parse(t, "Bash").Ran(pattern.Call{Tool: "Bash", Kind: events.ShellTool, Failed: true}) {
		t.Error("a call that failed without an exit code did not run")
	}
}

func FuzzMatch(f *testing.F) {
	for _, scripts := range pushes {
		for _, script := range scripts {
			f.Add("*(git push*)", script[:min(len(script), 200)], "")
		}
	}
	f.Add("*(~/**/a)", "../a\nC:\\b", "/w")
	f.Add("*(domain:a)", "https://a:1/b", "")
	f.Fuzz(func(t *testing.T, text, subject, dir string) {
		p, err := pattern.Parse(text, tools)
		if err != nil {
			return
		}
		for _, tool := range []string{"Bash", "PowerShell", "Edit", "WebFetch"} {
			c := pattern.Call{Tool: tool, Kind: tools[tool], Subject: subject, Dir: dir}
			matched, why := p.Forbids(c)
			if (p.Ran(c) || p.Covers(c)) && !matched || matched && (why != "" || !p.Matches(c)) {
				t.Errorf("the answers on %+v contradict each other", c)
			}
		}
	})
}
