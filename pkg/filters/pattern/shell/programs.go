package shell

import (
	"strings"
	"sync"
)

// A runner is a program that runs what its arguments name. Its lists are of words.
type runner struct {
	takes    operand
	operands int    // of its own, before that: a duration, a host, an image
	valued   string // options that take a value
	switches string // long options that take none; of any other, both readings count
	inert    string // options with which it runs nothing
	script   string // options after which it takes a script
	hiding   string // options after which it takes a script that cannot be read
	needs    string // an option without which it runs no command
	program  string // a valued option that names the program, so that the command is only its arguments
	starts   string // if not empty, only what follows one of these words is run

	assignments bool // NAME=value may come first
	stdin       bool // without an operand, it runs its stdin
	fills       bool // it adds arguments, or puts them in place of {}
	conditional bool // it does work of its own, and may run nothing
	powerShell  bool

	prefix []word // the value of program, once that has been read
}

// An operand is how a runner is told what to run.
type operand int

const (
	aCommand operand = iota // a program and its arguments
	aLine                   // words that it joins into a script
	aScript                 // one word that is a script
	aFile                   // a script's file and its arguments
)

const (
	sudoOptions      = "-u -g -h -p -C -D -R -r -T -t -U --user --group"
	sshOptions       = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -R -S -W -w"
	containerOptions = "-a -c -e -v -w -u -p -l -h -m --env --env-file --volume --workdir --user --name " +
		"--network --mount --publish --platform --entrypoint --label --memory --cpus"
	composeOptions = "-f -p --file --project-name --project-directory --profile --env-file"
	uvOptions      = "-p -w --python --with --from --project --directory --package --group --extra --env-file " +
		"--with-requirements --index"
)

// runners are listed by their names, with any subcommands.
var runners = sync.OnceValue(func() map[string]runner {
	byName := map[string]runner{}
	for names, r := range map[string]runner{
		"builtin, busybox, nohup, setsid, unbuffer, chronic, firejail, Start-Process": {},

		"command":               {inert: "-v -V"},
		"caffeinate":            {valued: "-t -w"},
		"exec":                  {valued: "-a"},
		"env, cross-env":        {valued: "-u -C --unset --chdir", script: "-S --split-string", assignments: true},
		"sudo, doas":            {valued: sudoOptions, inert: "-l -v -e", assignments: true, stdin: true},
		"su, runuser":           {starts: "-c -lc --command", takes: aScript},
		"nice, ionice":          {valued: "-n -c --adjustment"},
		"stdbuf":                {valued: "-i -o -e"},
		"time":                  {valued: "-f -o --format --output"},
		"timeout, gtimeout":     {operands: 1, valued: "-s -k --signal --kill-after", switches: "--foreground"},
		"chroot, taskset, chrt": {operands: 1},
		"flock":                 {operands: 1, valued: "-w -E", script: "-c --command"},
		"strace, ltrace":        {valued: "-e -o -p -s"},
		"xvfb-run":              {valued: "-n -s -f -e"},
		"xargs":                 {valued: "-a -d -E -I -L -n -P -s", fills: true},
		"parallel":              {takes: aLine, valued: "-j -n -N --jobs"},
		"watch":                 {takes: aLine, valued: "-n --interval"},
		"find":                  {starts: "-exec -execdir -ok -okdir", fills: true, conditional: true},
		"fd":                    {starts: "-x -X --exec --exec-batch", fills: true, conditional: true},
		"ssh":                   {takes: aLine, operands: 1, valued: sshOptions, stdin: true},

		"sh, bash, zsh, dash, ksh, ash, fish": {
			takes: aFile, valued: "-o -O --rcfile --init-file", inert: "-n --version", script: "-c", stdin: true,
		},
		"source, .": {takes: aFile, stdin: true},
		"eval":      {takes: aLine},
		"trap":      {takes: aScript, conditional: true},
		"powershell, pwsh": {
			takes: aLine, valued: "-executionpolicy -ep -workingdirectory -windowstyle -outputformat -inputformat",
			script: "-command -c", hiding: "-encodedcommand -enc -ec -e", stdin: true, powerShell: true,
		},
		"Invoke-Expression, iex": {takes: aLine, stdin: true, powerShell: true},
		"cmd":                    {takes: aLine, starts: "/c /C /k /K", powerShell: true},

		"git submodule foreach": {takes: aLine, conditional: true},
		"git bisect run":        {conditional: true},
		"git rebase":            {takes: aScript, starts: "-x --exec", conditional: true},

		"python, py, coverage run":  {needs: "-m", valued: "-W -X --source --rcfile", inert: "-c"},
		"uv run, uv tool run, uvx":  {valued: uvOptions, switches: "--frozen --locked --no-sync --quiet"},
		"conda run, micromamba run": {valued: "-n -p --name --prefix --cwd"},
		"npx, npm exec, npm x":      {valued: "-p -w --package --workspace", switches: "--yes", script: "-c --call"},

		"poetry run, pipenv run, pdm run, hatch run, pipx run, pixi run, rye run, bundle exec": {},
		"pnpm exec, pnpm dlx, pnpx, yarn exec, yarn dlx, bunx, bun x, go tool":                 {},

		"direnv exec, rustup run":                          {operands: 1},
		"mise exec, mise x, dotenv, kubectl exec, oc exec": {starts: "--"},
		"nix develop, nix shell":                           {starts: "-c --command"},
		"nix-shell":                                        {takes: aScript, starts: "--run --command"},
	} {
		for name := range strings.SplitSeq(names, ", ") {
			byName[name] = r
		}
	}
	container := runner{operands: 1, valued: containerOptions, program: "--entrypoint"}
	container.switches = "--rm --init --interactive --tty --privileged"
	for _, program := range []string{"docker", "podman", "nerdctl"} {
		for _, form := range []string{"", " container", " compose", "-compose"} {
			byName[program+form+" run"] = container
			byName[program+form+" exec"] = container
		}
	}
	return byName
})

// findRunner returns the runner that a command starts with, and the words after its name.
func findRunner(name string, arguments []word) (r runner, rest []word, ok bool) {
	const maxSubcommands = 2
	for range maxSubcommands {
		if _, ok := runners()[name]; ok || len(arguments) == 0 {
			break
		}
		name += " " + arguments[0].Text
		arguments = arguments[1:]
		if name == "git submodule" || strings.HasSuffix(name, " compose") {
			arguments = skipOptions(arguments, composeOptions)
		}
	}
	r, ok = runners()[name]
	return r, arguments, ok
}

// optionsBeforeSubcommand returns, for a program with subcommands, the options that
// may stand before one and take a value.
func optionsBeforeSubcommand(program string) (valued string, ok bool) {
	switch program {
	case "git":
		return "-C -c --git-dir --work-tree --namespace --config-env", true
	case "docker-compose", "podman-compose":
		return composeOptions, true
	case "docker", "podman", "nerdctl":
		return "-H -c -l --host --context --config --log-level", true
	case "kubectl", "oc", "helm":
		return "-n -s -v --namespace --context --kube-context --kubeconfig --cluster --user --server --as", true
	case "npm", "yarn", "bun":
		return "-C -w --prefix --workspace --cwd --registry --loglevel --userconfig", true
	case "pnpm":
		return "-C -F --dir --filter --registry", true
	case "uv", "poetry", "pip":
		return "-C -P --directory --project --python --cache-dir --config-file --proxy", true
	case "go", "cargo", "make":
		return "-C -Z -f --config --color --directory --file", true
	case "gh":
		return "-R --repo", true
	case "aws":
		return "--profile --region --output --endpoint-url --query", true
	default:
		return "", false
	}
}
