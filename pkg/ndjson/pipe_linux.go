package ndjson

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// growPipe lets a fast writer stay several batches ahead: a pipe holds 64 kB
// unless asked, and 1 MB is the most that anyone may ask for.
func growPipe(r io.Reader) {
	file, ok := r.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		// A refusal, or a file that is no pipe, costs only speed.
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
