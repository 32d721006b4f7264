package pipeline

import (
	"runtime"
	"testing"

	"peephole/core/trace"
)

// The page's engine outlives a panic, and so would a pass that was left paused.
func TestAPanicStopsTheReplay(t *testing.T) {
	job, err := New(trace.Request{Input: "-(a - b) * c"})
	if err != nil {
		t.Fatal(err)
	}
	before := runtime.NumGoroutine()
	defer func() {
		if cause := recover(); cause != "in use" || runtime.NumGoroutine() > before {
			t.Errorf("recovered %v, with %d goroutines after %d", cause, runtime.NumGoroutine(), before)
		}
	}()
	t.Error(job.at(1, func(*replay) error { panic("in use") }))
}
