package builtin

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// maxPadding is how far past its end an array is extended here. Beyond that,
// gojq decides whether the index is too large.
const maxPadding = 1 << 10

var (
	nativeGet    = delegate("getpath($a)")
	nativeSet    = delegate("setpath($a; $b)")
	nativeDelete = delegate("delpaths($a)")
)

// An edit is one assignment, or all those of one accumulating loop. The
// functions below take it as their first argument.
type edit struct {
	value.Editor
	dropped []any // paths for which an update had no output
}

func newEdit(any, []any) any { return new(edit) }

// editorOf returns nil for null, which stands for an edit of a single path.
func editorOf(args []any) *value.Editor {
	if e, ok := args[0].(*edit); ok {
		return &e.Editor
	}
	return nil
}

// change returns v with the value at path replaced by what f makes of it.
func change(editor *value.Editor, v any, path []any, f func(old any) any) any {
	if len(path) == 0 {
		return f(v)
	}
	object, isObject := v.(value.Object)
	array, isArray := v.([]any)
	switch step := path[0].(type) {
	case string:
		if isObject || v == nil {
			member := change(editor, object[step], path[1:], f)
			if isError(member) {
				return member
			}
			return editor.SetMember(object, step, member)
		}
	case int:
		if (isArray || v == nil) && step >= 0 && step < len(array)+maxPadding {
			element := change(editor, at(array, step), path[1:], f)
			if isError(element) {
				return element
			}
			return editor.SetElement(array, step, element)
		}
	}
	editor.Release(v)
	child := nativeGet(v, path[:1], nil)
	if !isError(child) {
		child = change(nil, child, path[1:], f)
	}
	if isError(child) {
		return child
	}
	return nativeSet(v, path[:1], child)
}

func at(array []any, i int) any {
	if i < len(array) {
		return array[i]
	}
	return nil
}

// changeAll applies change to each of the paths in the second argument.
func changeAll(v any, args []any, f func(editor *value.Editor, old any) any) any {
	editor, paths := editorOf(args), args[1].([]any)
	editor.Release(args[2])
	if editor == nil && len(paths) > 1 {
		editor = new(value.Editor)
	}
	for _, path := range paths {
		if v = change(editor, v, path.([]any), func(old any) any { return f(editor, old) }); isError(v) {
			break
		}
	}
	return v
}

// assign is the operator =, and takes the paths and the value.
func assign(v any, args []any) any {
	return changeAll(v, args, func(*value.Editor, any) any { return args[2] })
}

// grow is the operator +=.
func grow(v any, args []any) any {
	return changeAll(v, args, func(editor *value.Editor, old any) any { return plus(editor, old, args[2]) })
}

func setPath(v any, args []any) any {
	path, ok := args[0].([]any)
	if !ok {
		return typeError{"expected an array for a path but got: %s", args[0]}
	}
	return change(nil, v, path, func(any) any { return args[1] })
}

// release passes a value on to a place where it may be kept.
func release(v any, args []any) any {
	editorOf(args).Release(v)
	return v
}

// put, drop and finish are the parts of the operator |=.
func put(v any, args []any) any {
	return change(editorOf(args), v, args[1].([]any), func(any) any { return args[2] })
}

func drop(v any, args []any) any {
	e := args[0].(*edit)
	e.dropped = append(e.dropped, args[1])
	return v
}

// finish deletes last, so that the indices of the other paths stay as they were.
func finish(v any, args []any) any {
	e := args[0].(*edit)
	if len(e.dropped) == 0 {
		return v
	}
	dropped := e.dropped
	e.dropped = nil
	e.Release(v)
	return nativeDelete(v, dropped, nil)
}

// alternatives passes on an array of an expression's outputs. If there are
// several, each starts from the same state, which must then stay as it is.
func alternatives(v any, args []any) any {
	if len(v.([]any)) > 1 {
		editorOf(args).Freeze()
	}
	return v
}
