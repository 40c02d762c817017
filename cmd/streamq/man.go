package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/streamq/streamq/internal/host"
)

const manHead = `.TH STREAMQ 1 "" "streamq %s"
.SH NAME
streamq \- show, judge and query the JSON of coding agents
.SH SYNOPSIS
.B streamq
[COMMAND] [FLAGS] [FILE...]
.br
.B streamq
[JQ FLAGS] FILTER [FILE...]
.SH DESCRIPTION
`

type manCommand struct{}

func (*manCommand) Help() string { return examples(`streamq man | man -l -`) }

// Run prints each command's own flags under it, and the shared ones once.
func (*manCommand) Run(w *host.World) error {
	var page strings.Builder
	model := newParser("").Model
	fmt.Fprintf(&page, manHead, roff(currentVersion()))
	writeProse(&page, model.Help)
	page.WriteString(".SH COMMANDS\n")
	shared := map[string][]*kong.Flag{}
	var titles []string
	for _, command := range model.Children {
		fmt.Fprintf(&page, ".SS %s\n", roff(command.Summary()))
		writeProse(&page, command.Help+"\n\n"+command.Detail)
		for _, flag := range command.Flags {
			if flag.Group == nil {
				writeFlag(&page, flag)
				continue
			}
			title := strings.ToUpper(strings.TrimSuffix(flag.Group.Title, ":"))
			if shared[title] == nil {
				titles = append(titles, title)
			}
			if !slices.ContainsFunc(shared[title], func(other *kong.Flag) bool { return other.Name == flag.Name }) {
				shared[title] = append(shared[title], flag)
			}
		}
	}
	for _, title := range titles {
		fmt.Fprintf(&page, ".SH %s\n", title)
		for _, flag := range shared[title] {
			writeFlag(&page, flag)
		}
	}
	page.WriteString(".SH SEE ALSO\n.BR jq (1)\n")
	_, err := io.WriteString(w.Stdout, page.String())
	return err
}

func writeProse(page *strings.Builder, text string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		if strings.HasPrefix(paragraph, " ") {
			fmt.Fprintf(page, ".PP\n.nf\n%s\n.fi\n", roff(paragraph))
		} else {
			fmt.Fprintf(page, ".PP\n%s\n", roff(paragraph))
		}
	}
}

func writeFlag(page *strings.Builder, flag *kong.Flag) {
	fmt.Fprintf(page, ".TP\n\\fB%s\\fR\n%s\n", roff(flag.String()), roff(flag.Help))
}

func roff(text string) string {
	return strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace(text)
}
