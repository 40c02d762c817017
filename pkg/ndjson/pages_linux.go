package ndjson

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// askForHugePages makes the first use of much memory several times faster, as
// the kernel then hands it out in pieces of 2 MB and not of 4 kB.
func askForHugePages(memory []byte) {
	// The advice must start on a page. A refusal costs only speed.
	page := uintptr(os.Getpagesize())
	start := -uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % page
	_ = unix.Madvise(memory[start:], unix.MADV_HUGEPAGE)
}
