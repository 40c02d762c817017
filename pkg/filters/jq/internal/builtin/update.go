package builtin

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

var nativeDelete = delegate("delpaths($a)")

// An update is the operator |= under way. It yields the old value at each path
// in turn; the filter answers with store, or with nothing to have it deleted.
type update struct {
	editor  *value.Editor
	root    any
	paths   []any // the first is the current one, once started
	started bool
	stored  bool
	dropped []any
}

// beginUpdate takes an editor, or null for one of its own, and the paths.
func beginUpdate(v any, args []any) any {
	u := &update{editor: editorOf(args), root: v, paths: args[1].([]any)}
	if u.editor == nil && len(u.paths) > 1 {
		u.editor = new(value.Editor)
	}
	return u
}

func oldValues(_ any, args []any) gojq.Iter { return args[0].(*update) }

func (u *update) Next() (any, bool) {
	if u.started && len(u.paths) > 0 {
		if !u.stored {
			u.dropped = append(u.dropped, u.paths[0])
		}
		u.paths = u.paths[1:]
	}
	if u.started, u.stored = true, false; len(u.paths) == 0 {
		return nil, false
	}
	old := lookUp(u.root, u.paths[0].([]any))
	u.editor.Release(old)
	return old, true
}

func store(v any, args []any) any {
	u := args[0].(*update)
	u.root, u.stored = change(u.editor, u.root, u.paths[0].([]any), func(any) any { return v }), true
	return u.root
}

// endUpdate deletes last, so that the indices of the other paths stay as they were.
func endUpdate(_ any, args []any) any {
	u := args[0].(*update)
	if len(u.dropped) == 0 {
		return u.root
	}
	u.editor.Release(u.root)
	return nativeDelete(u.root, u.dropped, nil)
}

func lookUp(v any, path []any) any {
	for i, step := range path {
		object, isObject := v.(value.Object)
		array, isArray := v.([]any)
		if key, ok := step.(string); ok && (isObject || v == nil) {
			v = object[key]
		} else if index, ok := step.(int); ok && isArray && index >= 0 {
			v = at(array, index)
		} else {
			return nativeGet(v, path[i:], nil)
		}
	}
	return v
}
