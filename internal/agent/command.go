package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Check returns why [Start] could not start a command, as far as that can be known without trying.
func Check(command []string) error {
	_, err := newCommand(command, nil)
	return err
}

func newCommand(command, environ []string) (*exec.Cmd, error) {
	assignments := countAssignments(command)
	if assignments == len(command) {
		return nil, errors.New("name the agent to run, as in: streamq run -- AGENT PROMPT")
	}
	if environ == nil {
		environ = os.Environ()
	}
	environ = slices.Concat(environ, command[:assignments])
	program, args := command[assignments], command[assignments+1:]

	path, err := lookPath(program, command[:assignments])
	if err == nil && runtime.GOOS == "windows" {
		path, args, err = pastBatchFile(path, args)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", program, err)
	}
	cmd := exec.Command(path, args...)
	cmd.Env = environ
	return cmd, nil
}

// lookPath finds a program, on the PATH that the assignments give if they give one.
func lookPath(program string, assignments []string) (string, error) {
	for _, assignment := range slices.Backward(assignments) {
		folders, isPath := strings.CutPrefix(assignment, "PATH=")
		if !isPath || filepath.Base(program) != program {
			continue
		}
		for _, folder := range filepath.SplitList(folders) {
			folder, _ = filepath.Abs(folder) // If that fails, nothing is found there.
			if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
				return path, nil
			}
		}
		return "", exec.ErrNotFound
	}
	path, err := exec.LookPath(program)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", pathErr.Err
	}
	return path, errors.Unwrap(err)
}

// countAssignments returns how many of the first words are like A=1.
func countAssignments(words []string) int {
	for i, word := range words {
		if name, _, ok := strings.Cut(word, "="); !ok || !syntax.ValidName(name) {
			return i
		}
	}
	return len(words)
}

// pastBatchFile keeps arguments away from cmd.exe, which reads those of a batch
// file again, so that an & in a prompt would start a command. npm installs
// programs as such files; what one of these would start is started directly.
func pastBatchFile(path string, args []string) (string, []string, error) {
	if suffix := strings.ToLower(filepath.Ext(path)); suffix != ".cmd" && suffix != ".bat" {
		return path, args, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	folder := filepath.Dir(path)
	switch target := npmTarget(string(text)); {
	case strings.HasSuffix(target, ".exe"):
		return filepath.Join(folder, target), args, nil
	case target != "" && strings.Contains(string(text), `node.exe"`):
		node, err := exec.LookPath(filepath.Join(folder, "node.exe"))
		if err != nil {
			node, err = exec.LookPath("node")
		}
		return node, slices.Concat([]string{filepath.Join(folder, target)}, args), err
	}
	for _, arg := range args {
		if i := strings.IndexAny(arg, "\"%!^&|<>\r\n"); i >= 0 {
			return "", nil, fmt.Errorf("it is a batch file, which would act on the %q in an argument; "+
				"give that text on stdin, or name the program that the file starts", arg[i])
		}
	}
	return path, args, nil
}

// npmTarget returns the path in a batch file's `"%dp0%\PATH" %*`, or "".
func npmTarget(text string) string {
	const start = `"%dp0%\`
	i := strings.LastIndex(text, start)
	if i < 0 {
		return ""
	}
	target, rest, _ := strings.Cut(text[i+len(start):], `"`)
	if strings.TrimSpace(rest) != "%*" {
		return ""
	}
	return filepath.FromSlash(strings.ReplaceAll(target, `\`, "/"))
}
