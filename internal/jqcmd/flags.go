package jqcmd

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/filters/jq"
)

// flags is a command line, taken apart.
type flags struct {
	job     jq.Job
	options jq.Options
	// words are the filter and then the files.
	words []string
	// fileVariables are filled in once the whole command line is known to be good.
	fileVariables []fileVariable

	fromFile, exitStatus, skipInvalid bool
	color, monochrome                 bool
	help, version                     bool
	// positional turns a word after the filter into JSON, if it is not a file.
	positional func(string) []byte
}

type fileVariable struct {
	index int // in options.Named
	path  string
	raw   bool
}

// longNames gives the option that a letter stands for.
var longNames = [128]string{
	'n': "null-input", 'R': "raw-input", 's': "slurp", 'c': "compact-output", 'r': "raw-output",
	'j': "join-output", 'a': "ascii-output", 'S': "sort-keys", 'C': "color-output", 'M': "monochrome-output",
	'e': "exit-status", 'f': "from-file", 'L': "library-path", 'h': "help", 'V': "version", 'b': "binary",
}

// parseFlags follows jq, not the usual conventions: options stand anywhere, some
// take two values, and a word such as -1 is a filter.
func parseFlags(args []string) (*flags, error) {
	f := &flags{}
	f.job.Format = jq.Format{Pretty: true, Indent: "  "}
	for optionsEnded := false; len(args) > 0; {
		arg := args[0]
		args = args[1:]
		var err error
		switch {
		case optionsEnded || !isOption(arg):
			f.word(arg)
		case arg == "--":
			optionsEnded = true
		case arg[1] == '-':
			args, err = f.option(arg[2:], args)
		default:
			args, err = f.letters(arg[1:], args)
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

func isOption(arg string) bool {
	if len(arg) < 2 || arg[0] != '-' {
		return false
	}
	c := arg[1]
	return c == '-' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func (f *flags) word(arg string) {
	if f.positional != nil && len(f.words) > 0 {
		f.options.Positional = append(f.options.Positional, f.positional(arg))
	} else {
		f.words = append(f.words, arg)
	}
}

func (f *flags) letters(letters string, args []string) (rest []string, err error) {
	for i, letter := range letters {
		if int(letter) >= len(longNames) || longNames[letter] == "" {
			return nil, fmt.Errorf("unknown option -%c", letter)
		}
		if attached := letters[i+1:]; letter == 'L' && attached != "" {
			return f.option(longNames[letter], append([]string{attached}, args...))
		}
		args, err = f.option(longNames[letter], args)
		if err != nil {
			return nil, err
		}
	}
	return args, nil
}

// option applies a long option, and returns the arguments that it leaves.
func (f *flags) option(name string, args []string) (rest []string, err error) {
	if size, ok := strings.CutPrefix(name, "max-record="); ok {
		name, args = "max-record", append([]string{size}, args...)
	}
	switch name {
	case "indent", "library-path", "max-record":
		if len(args) < 1 {
			return nil, fmt.Errorf("--%s needs a value", name)
		}
		return args[1:], f.setting(name, args[0])
	case "arg", "argjson", "rawfile", "slurpfile":
		if len(args) < 2 {
			return nil, fmt.Errorf("--%s needs a name and a value", name)
		}
		f.variable(name, args[0], args[1])
		return args[2:], nil
	}
	return args, f.toggle(name)
}

func (f *flags) toggle(name string) error {
	format := &f.job.Format
	switches := map[string]*bool{
		"null-input": &f.job.NullInput, "raw-input": &f.job.Lines, "slurp": &f.job.Slurp, "stream": &f.job.Stream,
		"skip-invalid": &f.skipInvalid, "raw-output": &format.Raw, "ascii-output": &format.ASCII,
		"sort-keys": &format.SortKeys, "color-output": &f.color, "monochrome-output": &f.monochrome,
		"unbuffered": &f.job.Unbuffered, "exit-status": &f.exitStatus, "from-file": &f.fromFile,
		"help": &f.help, "version": &f.version,
	}
	switch name {
	case "compact-output":
		format.Pretty = false
	case "tab":
		format.Pretty, format.Indent = true, "\t"
	case "join-output":
		format.Raw = true
		if format.Separator != jq.NUL {
			format.Separator = jq.NoSeparator
		}
	case "raw-output0":
		format.Raw, format.Separator = true, jq.NUL
	case "seq":
		f.job.Seq, format.Seq = true, true
	case "args":
		f.positional = quote
	case "jsonargs":
		f.positional = func(text string) []byte { return []byte(text) }
	case "binary": // line endings are never translated
	default:
		if switches[name] == nil {
			return fmt.Errorf("unknown option --%s", name)
		}
		*switches[name] = true
	}
	return nil
}

func (f *flags) setting(name, text string) (err error) {
	switch name {
	case "library-path":
		f.options.ModulePaths = append(f.options.ModulePaths, text)
	case "max-record":
		f.job.MaxRecord, err = input.ParseSize(text)
		if err != nil {
			return fmt.Errorf("--max-record: %w", err)
		}
	case "indent":
		n, err := strconv.Atoi(text)
		if err != nil || n < -1 || n > 7 {
			return fmt.Errorf("--indent takes a number from -1 to 7, not %q", text)
		}
		if n < 0 {
			return f.toggle("tab")
		}
		f.job.Format.Pretty, f.job.Format.Indent = true, strings.Repeat(" ", n)
	}
	return nil
}

func (f *flags) variable(option, name, text string) {
	variable := jq.Variable{Name: name}
	switch option {
	case "arg":
		variable.JSON = quote(text)
	case "argjson":
		variable.JSON = []byte(text)
	default:
		f.fileVariables = append(f.fileVariables, fileVariable{len(f.options.Named), text, option == "rawfile"})
	}
	f.options.Named = append(f.options.Named, variable)
}

// quote returns text as a JSON string. It leaves invalid UTF-8 to the engine, which
// repairs it as jq does, and encoding/json does not.
func quote(text string) []byte {
	const hex = "0123456789abcdef"
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for _, c := range []byte(text) {
		switch {
		case c < ' ':
			quoted = append(quoted, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		case c == '"' || c == '\\':
			quoted = append(quoted, '\\', c)
		default:
			quoted = append(quoted, c)
		}
	}
	return append(quoted, '"')
}
