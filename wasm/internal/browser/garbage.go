//go:build js && wasm

package browser

import "runtime"

// kept is the size of the heap after the last tidying.
var kept uint64

// Tidy collects the garbage in a task of its own, once there is a little. Left to itself, Go
// collects all of it within whichever task fills the heap, which makes that a long one.
func Tidy() {
	const little = 2 << 20
	if heapSize() > kept+little {
		Later(func() {
			runtime.GC()
			kept = heapSize()
		})
	}
}

func heapSize() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
