package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/pkg/filters"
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
	map[string]func(*strings.Builder, []*kong.Node){"bash": completeBash, "zsh": completeZsh, "fish": completeFish}[c.Shell](&script, newParser("").Model.Children)
	_, err := io.WriteString(w.Stdout, script.String())
	return err
}

// choices returns the words that a value may be, if they are known.
func choices(v *kong.Value) string {
	if v.Flag == nil || v.Flag.PlaceHolder != "CHECK" {
		return strings.ReplaceAll(v.Enum, ",", " ")
	}
	return strings.Trim(fmt.Sprint(filters.Checks()), "[]")
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func completeBash(out *strings.Builder, commands []*kong.Node) {
	var names []string
	out.WriteString("_streamq() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case \"${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]}\" in\n")
	for _, command := range commands {
		names = append(names, command.Name)
		flags := []string{"--help"}
		for _, flag := range command.Flags {
			if flags = append(flags, "--"+flag.Name); choices(flag.Value) != "" {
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
	fmt.Fprintf(out, "  esac\n  ((COMP_CWORD == 1)) && words='%s'\n", strings.Join(names, " "))
	out.WriteString("  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _streamq streamq\n")
}

func completeZsh(out *strings.Builder, commands []*kong.Node) {
	action := func(v *kong.Value) string {
		if choices(v) != "" {
			return "(" + choices(v) + ")"
		}
		return "_files"
	}
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`)
	out.WriteString("#compdef streamq\n_streamq() {\n  if ((CURRENT == 2)); then\n    local -a commands=(\n")
	for _, command := range commands {
		fmt.Fprintf(out, "      %s\n", quoted(command.Name+":"+command.Help))
	}
	out.WriteString("    )\n    _describe command commands\n    return\n  fi\n  shift words\n  ((CURRENT--))\n  case $words[1] in\n")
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
	out.WriteString("    *) _files ;;\n  esac\n}\nif [[ $funcstack[1] == _streamq ]]; then _streamq \"$@\"; else compdef _streamq streamq; fi\n")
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
