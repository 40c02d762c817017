package agent

import (
	"slices"
	"strings"
)

// A wrapper is a program that runs a command. Its lists are separated by spaces.
//
// The shell package has a table of such programs too. That one reads a command that
// has run, and counts every reading; this one must find the one place to edit.
type wrapper struct {
	names string
	// verbs, if there are any, are the subcommands that run something.
	verbs string
	// valued are the options that take a value. Where that is most of them, bare are the others.
	valued, bare string
	// chdir are the options whose value is the directory to run in.
	chdir string
	// operands is how many words stand between the options and the command.
	operands int
	takes    commandForm
	// dropsEnv is true if variables must be handed on with env. That is not done
	// behind sudo, which may be set to allow the agent alone.
	dropsEnv, isRemote bool
}

// commandForm is how a wrapper is given its command.
type commandForm int

const (
	plainWords  commandForm = iota
	aScript                 // in one word after -c; else plain words
	scriptWords             // words that are joined and read by a shell
	anImage                 // an image or a container, then plain words
	afterDashes             // plain words after "--"
)

var wrappers = []wrapper{
	{names: "env", valued: "-u --unset -C --chdir", chdir: "-C --chdir", dropsEnv: true},
	{names: "sudo doas", valued: "-u --user -g --group -D --chdir -p --prompt -C -T", chdir: "-D --chdir"},
	{names: "timeout gtimeout", valued: "-s --signal -k --kill-after", operands: 1},
	{names: "nice ionice", valued: "-n -c --adjustment --class"},
	{names: "stdbuf", valued: "-i -o -e"},
	{names: "time", valued: "-f --format -o --output"},
	{names: "caffeinate", valued: "-t -w"},
	{names: "flock", valued: "-w --timeout -E", operands: 1},
	{names: "taskset chrt", operands: 1},
	{names: "exec command nohup setsid unbuffer firejail node python python3"},
	{names: "npx bunx pnpx", valued: "-p --package --registry --cache"},
	{names: "npm pnpm yarn bun", verbs: "exec x dlx", valued: "-p --package -C --dir --prefix", chdir: "-C --dir"},
	{
		names: "uv poetry pipenv pixi", verbs: "run", chdir: "--directory",
		valued: "--with --python -p --env-file --directory --project --package --group --extra",
	},
	{names: "direnv", verbs: "exec", operands: 1},
	{names: "sh bash dash zsh ksh", valued: "-o -O --rcfile", takes: aScript},
	{
		names: "ssh", operands: 1, takes: scriptWords, isRemote: true,
		valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -R -S -W -w",
	},
	{
		names: "docker podman nerdctl docker-compose", verbs: "run exec", chdir: "-w --workdir", takes: anImage,
		bare: "-i -t -d -T -P -q --interactive --tty --no-tty --no-TTY --detach --rm --init --privileged " +
			"--read-only --quiet --publish-all --no-deps --service-ports --build --remove-orphans --no-healthcheck " +
			"--sig-proxy --replace",
		isRemote: true,
	},
	{names: "kubectl oc", takes: afterDashes, dropsEnv: true, isRemote: true},
}

func wrapperOf(program string) (wrapper, bool) {
	for _, w := range wrappers {
		if listed(w.names, programName(program)) {
			return w, true
		}
	}
	return wrapper{}, false
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// split returns where the command starts in the wrapper's words, which is past
// their end if there is none, and the options before it with their values.
func (w wrapper) split(words []string) (start int, options map[string]string) {
	start = 1
	if w.verbs != "" || w.takes == afterDashes {
		i := slices.IndexFunc(words, func(word string) bool {
			return listed(w.verbs, word) || w.takes == afterDashes && word == "--"
		})
		if i < 0 {
			return len(words), nil
		}
		start = i + 1
	}
	options = make(map[string]string)
	for operands := w.operands; start < len(words); start++ {
		switch word := words[start]; {
		case word == "--":
		case strings.HasPrefix(word, "-"):
			if name := w.readOption(word, options); name != "" && start+1 < len(words) {
				start++
				options[name] = words[start]
			}
		case operands > 0:
			operands--
		default:
			return start, options
		}
	}
	return start, options
}

// readOption notes the options in a word, such as --user=me or -it. It returns
// the one whose value is the next word, if any.
func (w wrapper) readOption(word string, options map[string]string) string {
	if strings.HasPrefix(word, "--") {
		name, value, hasValue := strings.Cut(word, "=")
		options[name] = value
		if !hasValue && w.takesValue(name) {
			return name
		}
		return ""
	}
	for i := 1; i < len(word); i++ {
		name := "-" + word[i:i+1]
		options[name] = word[i+1:]
		if !w.takesValue(name) {
			continue
		}
		if options[name] == "" {
			return name
		}
		break
	}
	return ""
}

func (w wrapper) takesValue(option string) bool {
	if w.bare != "" {
		return !listed(w.bare, option)
	}
	return listed(w.valued, option)
}
