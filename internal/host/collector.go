package host

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// minGrowth is how much may be allocated between two collections, however
	// little is live. With Go's own minimum a busy command would collect all the time.
	minGrowth = 16 << 20
	// goMinHeap is what Go takes a smaller live heap to be.
	goMinHeap = 4 << 20
	// minPercent is how much a large heap may grow, which keeps a filter near jq's size.
	minPercent = 70
)

// PaceCollector suits the garbage collector to a heap that is mostly a few buffers,
// and only sometimes large.
func PaceCollector() { setPace(0) }

func setPace(live uint64) {
	debug.SetGCPercent(int(max(minPercent, 100*minGrowth/max(live, goMinHeap))))
	// The next collection finds this pointer unreachable.
	runtime.AddCleanup(new(*byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		setPace(sample[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}
