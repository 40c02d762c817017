package jq

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/calendar"
	"github.com/streamq/streamq/pkg/filters/jq/internal/eval"
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// Options are what a filter can see besides its input. The zero value is ready to use.
type Options struct {
	// Named become variables and $ARGS.named. Of two with one name, the first counts.
	Named []Variable
	// Positional are the JSON texts of $ARGS.positional.
	Positional [][]byte
	// Environ holds the "key=value" entries of $ENV. TZ among them sets the local zone.
	Environ []string
	// ModulePaths are the folders that import and include search.
	ModulePaths []string
	// Definitions is jq source whose functions the filter can call.
	Definitions string
}

// A Variable is a name, without the dollar sign, and the JSON text of its value.
type Variable struct {
	Name string
	JSON []byte
}

// A Program is a compiled filter. It is safe for concurrent use.
type Program struct {
	tree *tree.Program
	code *eval.Program
	zone func() *time.Location
}

// Compile checks and compiles a filter. A mistake in it is a [*CompileError].
func Compile(filter string, options Options) (*Program, error) {
	variables, err := globals(options)
	if err != nil {
		return nil, err
	}
	resolved, mistake := tree.Resolve(filter, tree.Options{
		Globals: variables, ModulePaths: options.ModulePaths, Definitions: options.Definitions,
	})
	if mistake != nil {
		return nil, (*CompileError)(mistake)
	}
	zone := sync.OnceValue(func() *time.Location {
		if tz, ok := variables["$ENV"].Get("TZ"); ok && tz.Kind() == value.StringKind {
			return calendar.Zone(tz.Text())
		}
		return time.Local
	})
	return &Program{tree: resolved, code: eval.Compile(resolved.Root), zone: zone}, nil
}

func globals(options Options) (map[string]value.Value, error) {
	variables := map[string]value.Value{}
	named := value.NewDraft(len(options.Named))
	for _, variable := range options.Named {
		v, ok := value.ParseShared(variable.JSON)
		if !ok {
			return nil, fmt.Errorf("the value of $%s is not valid JSON", variable.Name)
		}
		if _, repeated := variables["$"+variable.Name]; !repeated {
			variables["$"+variable.Name] = v
			named.Set(value.ValidText(variable.Name), v)
		}
	}
	positional := value.NewArray(len(options.Positional))
	for i, text := range options.Positional {
		v, ok := value.ParseShared(text)
		if !ok {
			return nil, fmt.Errorf("positional argument %d is not valid JSON", i+1)
		}
		positional.Add(v)
	}
	environ := value.NewDraft(len(options.Environ))
	for _, entry := range options.Environ {
		if key, text, ok := strings.Cut(value.ValidText(entry), "="); ok {
			environ.Set(key, value.String(text))
		}
	}
	variables["$ARGS"] = value.NewLayout("positional", "named").Object(positional.Value(), value.Shared(named.Value()))
	variables["$ENV"] = value.Shared(environ.Value())
	return variables, nil
}

// newMachine returns a machine that has no inputs, and nowhere to write.
func (p *Program) newMachine(cancelled *atomic.Bool) *eval.Machine {
	m := p.code.NewMachine()
	m.Cancelled, m.Zone, m.Stderr = cancelled, p.zone, io.Discard
	m.Input = func() (value.Value, bool) { return value.Null, false }
	m.Position = func() (string, int) { return "", 0 }
	return m
}

// watch sets cancelled when ctx ends, until stop is called.
func watch(ctx context.Context, cancelled *atomic.Bool) (stop func() bool) {
	cancelled.Store(ctx.Err() != nil)
	return context.AfterFunc(ctx, func() { cancelled.Store(true) })
}

// explain turns a machine's error into one for callers, which holds on to no value.
func explain(ctx context.Context, err error) error {
	if halt, ok := errors.AsType[*builtin.Halt](err); ok {
		return (*HaltError)(halt)
	}
	if thrown, ok := errors.AsType[*value.Error](err); ok {
		return errors.New(strings.Clone(thrown.Error()))
	}
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
