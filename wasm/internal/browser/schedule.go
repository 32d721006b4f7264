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

// BeforeNextFrame runs a function before the page is painted, in a task of its own if the browser lets one go first.
func BeforeNextFrame(run func()) {
	run = sync.OnceFunc(run)
	if scheduler := js.Global().Get("scheduler"); scheduler.Truthy() {
		scheduler.Call("postTask", once(run), map[string]any{"priority": "user-blocking"})
	}
	js.Global().Call("requestAnimationFrame", once(run))
}

// LayOut lays the page out now, which takes that work off the task that paints it.
func LayOut() { document.Get("body").Get("offsetHeight") }

// AfterNextFrame runs a function in a task of its own, once the page has been painted.
func AfterNextFrame(run func()) {
	js.Global().Call("requestAnimationFrame", once(func() { Later(run) }))
}

// A Sequel is the rest of a change to the page, in parts.
type Sequel struct {
	rest    []func()
	waiting bool
}

// Set finishes the last change, and makes the given parts the rest of this one.
func (s *Sequel) Set(parts []func()) {
	s.Finish()
	s.rest = parts
}

// Pending reports whether there is anything still to do.
func (s *Sequel) Pending() bool { return len(s.rest) > 0 }

// Finish does now whatever is still to do.
func (s *Sequel) Finish() {
	for s.Pending() {
		s.advance()
	}
}

// Spread does one part after each frame, so that neither drawing nor painting is one long task.
func (s *Sequel) Spread() {
	if s.waiting || !s.Pending() {
		return
	}
	s.waiting = true
	BeforeNextFrame(LayOut)
	AfterNextFrame(func() {
		if s.waiting = false; s.Pending() {
			s.advance()
			s.Spread()
		}
	})
}

func (s *Sequel) advance() {
	next := s.rest[0]
	s.rest = s.rest[1:]
	next()
}
