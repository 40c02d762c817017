package builtin

import (
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	// maxPatterns bounds the cache of a filter that takes patterns from its input.
	maxPatterns = 256
	// matchTimeout ends a search that backtracks without end, as jq's retry limit does.
	matchTimeout = 20 * time.Second
	// maxBacktracking is in words, and lets a group repeat some million times.
	maxBacktracking = 1 << 25
)

type patternKey struct{ source, flags string }

// A pattern is a compiled regular expression with its flags.
type pattern struct {
	*regexp2.Regexp
	global, skipEmpty bool
	names             []any // of the groups from 1 on; nil for one without
}

// search reads the subject, and the pattern and flags that follow the host.
// Without flags, the pattern can be an array of both.
func search(v any, args []any) (string, *pattern, error) {
	subject, ok := v.(string)
	if !ok {
		return "", nil, typeError{"%s cannot be matched, as it is not a string", v}
	}
	given := args[1:]
	if pair, ok := given[0].([]any); ok && len(given) == 1 {
		given = pair
	}
	var key patternKey
	source, flags := at(given, 0), at(given, 1)
	if key.source, ok = source.(string); !ok {
		return "", nil, typeError{"a regular expression must be a string, not %s", source}
	}
	if key.flags, ok = flags.(string); !ok && flags != nil {
		return "", nil, typeError{"the flags of a regular expression must be a string, not %s", flags}
	}
	h := hostOf(args)
	if p := h.patterns[key]; p != nil {
		return subject, p, nil
	}
	// The strings may be borrowed from a record.
	key = patternKey{strings.Clone(key.source), strings.Clone(key.flags)}
	p, err := compilePattern(key)
	if err != nil {
		return "", nil, err
	}
	if h.patterns == nil || len(h.patterns) == maxPatterns {
		h.patterns = map[patternKey]*pattern{}
	}
	h.patterns[key] = p
	return subject, p, nil
}

func compilePattern(key patternKey) (*pattern, error) {
	p, options := new(pattern), regexp2.None
	for _, flag := range key.flags {
		switch flag {
		case 'g':
			p.global = true
		case 'n':
			p.skipEmpty = true
		case 'i':
			options |= regexp2.IgnoreCase
		case 'x':
			options |= regexp2.IgnorePatternWhitespace
		case 'm', 'p':
			options |= regexp2.Singleline
		case 's': // anchors are for the whole string anyway
		default:
			return nil, fmt.Errorf("the flag %q of a regular expression is not supported", flag)
		}
	}
	var err error
	p.Regexp, err = regexp2.Compile(translate(key.source), options,
		regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
	if err != nil {
		return nil, fmt.Errorf("invalid regular expression: %w", err)
	}
	p.MatchTimeout = matchTimeout
	for _, name := range p.GetGroupNames()[1:] {
		if name == "" || name[0] <= '9' {
			p.names = append(p.names, nil)
		} else {
			p.names = append(p.names, name)
		}
	}
	return p, nil
}

// translate spells out the POSIX classes and the escaped underscore, which
// regexp2 knows only in a mode that would confine \w and \d to ASCII.
func translate(source string) string {
	if !strings.Contains(source, "[:") && !strings.Contains(source, `\_`) {
		return source
	}
	return strings.NewReplacer(
		`\\`, `\\`, `\[`, `\[`, `\_`, `_`,
		"[:alpha:]", `\p{L}\p{M}`, "[:alnum:]", `\p{L}\p{M}\d`, "[:digit:]", `\d`, "[:xdigit:]", `0-9A-Fa-f`,
		"[:upper:]", `\p{Lu}`, "[:lower:]", `\p{Ll}`, "[:word:]", `\w`, "[:space:]", `\s`, "[:blank:]", `\p{Zs}\t`,
		"[:punct:]", "\\p{P}$+<=>\\^`|~", "[:cntrl:]", `\p{Cc}`, "[:ascii:]", `\x00-\x7f`,
		"[:graph:]", `\p{L}\p{M}\p{N}\p{P}\p{S}`, "[:print:]", `\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`,
	).Replace(source)
}
