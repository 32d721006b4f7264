package cli

import (
	"runtime"
	"syscall"
)

// askForHugePages spares a short run thousands of page faults, on a system that gives
// huge pages only on request. Once the marked room is collected, the heap grows into it.
func askForHugePages() {
	if syscall.Madvise(make([]byte, shortRun), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
