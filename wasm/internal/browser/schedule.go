//go:build js && wasm

package browser

import (
	"sync"
	"syscall/js"
)

// once returns a callback that frees itself when it is called.
func once(run func()) (callback js.Func) {
	callback = Callback(func(js.Value) {
		callback.Release()
		run()
	})
	return callback
}

// Later runs a function in a task of its own. Go's timers may share the current one.
func Later(run func()) { js.Global().Call("setTimeout", once(run)) }

// BeforeNextFrame runs a function before the page is painted, in a task of its own if there is time for one.
func BeforeNextFrame(run func()) {
	run = sync.OnceFunc(run)
	Later(run)
	js.Global().Call("requestAnimationFrame", once(run))
}

// AfterNextFrame runs a function in a task of its own, once the page has been painted.
func AfterNextFrame(run func()) {
	js.Global().Call("requestAnimationFrame", once(func() { Later(run) }))
}

// A Sequel is the rest of a change to the page. It waits until the first part has
// been painted, so that neither drawing nor painting is one long task.
type Sequel struct{ rest func() }

// Set finishes the last change, and makes a function the rest of this one.
func (s *Sequel) Set(rest func()) {
	s.Finish()
	s.rest = rest
	AfterNextFrame(s.Finish)
}

// Finish does the rest now, if it is still to do.
func (s *Sequel) Finish() {
	if rest := s.rest; rest != nil {
		s.rest = nil
		rest()
	}
}
