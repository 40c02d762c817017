package builtin

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// maxPadding is how far past its end an array is extended here. Beyond that,
// gojq decides whether the index is too large.
const maxPadding = 1 << 10

var (
	nativeGet = delegate("getpath($a)")
	nativeSet = delegate("setpath($a; $b)")
)

func newEditor(any, []any) any { return new(value.Editor) }

// editorOf returns the first argument, which is null outside an accumulating loop.
func editorOf(args []any) *value.Editor {
	editor, _ := args[0].(*value.Editor)
	return editor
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
	if _, ok := args[1].([]any); !ok {
		return typeError{"expected an array for a path but got: %s", args[1]}
	}
	return assign(v, []any{args[0], args[1:2], args[2]})
}

// deleteMembers is del for paths that consist of one or more keys.
func deleteMembers(v any, args []any) any {
	var editor value.Editor
	result := v
	for _, p := range args[0].([]any) {
		path := p.([]any)
		if old := lookUp(v, path); isError(old) {
			return old
		}
		way, key := path[:len(path)-1], path[len(path)-1].(string)
		parent, _ := lookUp(result, way).(value.Object)
		if _, ok := parent[key]; ok {
			result = change(&editor, result, way, func(any) any { return editor.DeleteMember(parent, key) })
		}
	}
	return result
}

// release passes a value on to a place where it may be kept.
func release(v any, args []any) any {
	editorOf(args).Release(v)
	return v
}

// alternatives passes on an array of an expression's outputs. If there are
// several, each starts from the same state, which must then stay as it is.
func alternatives(v any, args []any) any {
	if len(v.([]any)) > 1 {
		editorOf(args).Freeze()
	}
	return v
}
