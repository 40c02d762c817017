//go:build unix

package sources

import "syscall"

func identify(f *file) fileID {
	stat, ok := f.info.Sys().(*syscall.Stat_t)
	if !ok || stat.Ino == 0 {
		return fileID{path: f.path}
	}
	return fileID{device: uint64(stat.Dev), inode: stat.Ino} //nolint:unconvert // The type differs by system.
}
