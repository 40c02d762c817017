package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/streamq/streamq/internal/host"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCommand) Help() string {
	return examples(`source <(streamq completion bash)`, `streamq completion zsh > "${fpath[1]}/_streamq"`,
		`streamq completion fish > ~/.config/fish/completions/streamq.fish`)
}

func (c *completionCommand) Run(w *host.World) error {
	var script strings.Builder
	commands := newParser("").Model.Children
	switch c.Shell {
	case "bash":
		completeBash(&script, commands)
	case "zsh":
		completeZsh(&script, commands)
	case "fish":
		completeFish(&script, commands)
	}
	_, err := io.WriteString(w.Stdout, script.String())
	return err
}

// choices returns the words that a value may be, if they are known.
func choices(v *kong.Value) string {
	if v.Flag == nil || v.Flag.PlaceHolder != "CHECK" {
		return strings.ReplaceAll(v.Enum, ",", " ")
	}
	return strings.Join(checkNames(), " ")
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

const (
	bashHead = `_streamq() {
  local word=${COMP_WORDS[COMP_CWORD]} words=
  case "${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]}" in
`
	bashTail = `  esac
  ((COMP_CWORD == 1)) && words='%s'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _streamq streamq
`
)

func completeBash(out *strings.Builder, commands []*kong.Node) {
	out.WriteString(bashHead)
	for _, command := range commands {
		flags := []string{"--help"}
		for _, flag := range command.Flags {
			flags = append(flags, "--"+flag.Name)
			if choices(flag.Value) != "" {
				fmt.Fprintf(out, "    '%s --%s') words='%s' ;;\n", command.Name, flag.Name, choices(flag.Value))
			}
		}
		for _, argument := range command.Positional {
			if choices(argument) != "" {
				fmt.Fprintf(out, "    '%s %[1]s') words='%s' ;;\n", command.Name, choices(argument))
			}
		}
		fmt.Fprintf(out, "    '%s '*) [[ $word == -* ]] && words='%s' ;;\n", command.Name, strings.Join(flags, " "))
	}
	fmt.Fprintf(out, bashTail, strings.Join(commandNames(), " "))
}

const (
	zshHead = `#compdef streamq
_streamq() {
  if ((CURRENT == 2)); then
    local -a commands=(
`
	zshMiddle = `    )
    _describe command commands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
`
	zshTail = `    *) _files ;;
  esac
}
if [[ $funcstack[1] == _streamq ]]; then _streamq "$@"; else compdef _streamq streamq; fi
`
)

func completeZsh(out *strings.Builder, commands []*kong.Node) {
	action := func(v *kong.Value) string {
		if choices(v) != "" {
			return "(" + choices(v) + ")"
		}
		return "_files"
	}
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`)
	out.WriteString(zshHead)
	for _, command := range commands {
		fmt.Fprintf(out, "      %s\n", quoted(command.Name+":"+command.Help))
	}
	out.WriteString(zshMiddle)
	for _, command := range commands {
		fmt.Fprintf(out, "    %s) _arguments -S", command.Name)
		for _, flag := range command.Flags {
			spec := "*--" + flag.Name + "=[" + escape.Replace(flag.Help) + "]:value:" + action(flag.Value)
			if flag.IsBool() {
				spec = "--" + flag.Name + "[" + escape.Replace(flag.Help) + "]"
			}
			fmt.Fprintf(out, " \\\n      %s", quoted(spec))
		}
		rest := "_files"
		for _, argument := range command.Positional {
			rest = action(argument)
		}
		fmt.Fprintf(out, " '*:argument:%s' ;;\n", rest)
	}
	out.WriteString(zshTail)
}

func completeFish(out *strings.Builder, commands []*kong.Node) {
	for _, command := range commands {
		fmt.Fprintf(out, "complete -c streamq -n __fish_use_subcommand -f -a %s -d %s\n", command.Name, quoted(command.Help))
		lead := "complete -c streamq -n '__fish_seen_subcommand_from " + command.Name + "'"
		for _, flag := range command.Flags {
			value := " -r"
			if flag.IsBool() {
				value = ""
			} else if choices(flag.Value) != "" {
				value = " -x -a " + quoted(choices(flag.Value))
			}
			fmt.Fprintf(out, "%s -l %s%s -d %s\n", lead, flag.Name, value, quoted(flag.Help))
		}
		for _, argument := range command.Positional {
			if choices(argument) != "" {
				fmt.Fprintf(out, "%s -f -a %s\n", lead, quoted(choices(argument)))
			}
		}
	}
}
