//go:build !unix

package sources

import "path/filepath"

func identify(f *file) fileID {
	path := f.path
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return fileID{path: path}
}
