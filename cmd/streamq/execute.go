package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/jqcmd"
	"github.com/streamq/streamq/pkg/render/safe"
)

// An exitCode is an error that has been reported already.
type exitCode int

const (
	exitPass      exitCode = 0
	exitFail      exitCode = 1
	exitTrouble   exitCode = 2  // streamq could not do its job
	exitRetryable exitCode = 75 // EX_TEMPFAIL
)

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// execute is the whole program, as a function of its arguments and its world.
func execute(ctx context.Context, argv []string, w *host.World) int {
	args := argv[1:]
	switch {
	case strings.TrimSuffix(filepath.Base(argv[0]), ".exe") == "jq":
		return executeJQ(ctx, w, args)
	case len(args) == 0 && host.IsTerminal(w.Stdin):
		args = []string{"--help"}
	case len(args) == 0:
		args = []string{"watch"}
	case args[0] == "jq":
		return executeJQ(ctx, w, args[1:])
	case slices.Contains(commandNames(), args[0]), args[0] == "--help", args[0] == "-h", args[0] == "--version":
	case isWatchFlag(args[0]):
		code := executeCommand(ctx, w, append([]string{"watch"}, args...))
		isCommand := func(arg string) bool { return slices.Contains(commandNames(), arg) }
		if i := slices.IndexFunc(args, isCommand); code == int(exitTrouble) && i >= 0 {
			fmt.Fprintf(w.Stderr, "streamq: for the command %[1]s, put it before the flags: streamq %[1]s …\n", args[i])
		}
		return code
	default:
		const compileError = 3
		code := executeJQ(ctx, w, args)
		if near := nearest(args[0], commandNames()); code == compileError && near != "" {
			fmt.Fprintf(w.Stderr, "streamq: did you mean streamq %s?\n", near)
		}
		return code
	}
	return executeCommand(ctx, w, args)
}

func executeCommand(ctx context.Context, w *host.World, args []string) int {
	err := runCommand(ctx, args, w)
	code, reported := errors.AsType[exitCode](err)
	if err != nil && !reported {
		fmt.Fprintln(w.Stderr, "streamq:", safe.Clean(err.Error()))
		code = exitTrouble
	}
	return int(code)
}

func executeJQ(ctx context.Context, w *host.World, args []string) int {
	return jqcmd.Main(ctx, args, w.Stdin, w.Stdout, w.Stderr, w.Environ)
}

// nearest returns the name that word is a slip of the fingers from, if any.
func nearest(word string, names []string) (best string) {
	least := min(len(word)/2, 2) + 1
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(word, name); distance < least {
			best, least = name, distance
		}
	}
	return best
}
