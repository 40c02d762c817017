package jqcmd

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// minGarbage is how much may be allocated between two collections, however
	// little is live. Go's own minimum would have a busy filter collect all the time.
	minGarbage = 24 << 20
	// minPercent is the garbage that a large heap may have, relative to what is live.
	minPercent = 100
	// goMinHeap is what Go takes a smaller live heap to be.
	goMinHeap = 4 << 20
)

func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(minPercent, int(100*minGarbage/max(live[0].Value.Uint64(), goMinHeap))))
	afterCollection(paceCollector)
}

func afterCollection(f func()) {
	runtime.AddCleanup(new(*byte), func(f func()) { f() }, f)
}
