// Package agenda decides what the second worker does next. It does all that may
// be slow, one task at a time: first what the user has asked for, then the proof
// of the step on screen, and once nothing moves those of the other steps in the list.
package agenda

import (
	"slices"

	"peephole/internal/view"
	"peephole/wasm/internal/engine"
)

// An Agenda is the work on one request. The zero Agenda has nothing to do.
type Agenda struct {
	Proofs view.Proofs

	wanted []engine.Task
	// onScreen and listed are the steps that need a proof.
	onScreen, listed []int
	// current is the task that the worker has, unless it is idle.
	current *engine.Task
	// superseded says that nobody wants the answer to the current task.
	superseded bool
	// wary is set by a failure, which might repeat for every step in the list.
	wary bool
	// moving lasts from Leave until Settle.
	moving bool
}

// Want adds a task, in place of any other of its kind.
func (a *Agenda) Want(task engine.Task) {
	a.Drop(task.Kind)
	if task.Kind == engine.Draw { // Its absence is noticed most.
		a.wanted = slices.Insert(a.wanted, 0, task)
	} else {
		a.wanted = append(a.wanted, task)
	}
}

// Drop withdraws the task of a kind, even if it has begun.
func (a *Agenda) Drop(kind engine.Kind) {
	a.wanted = slices.DeleteFunc(a.wanted, func(task engine.Task) bool { return task.Kind == kind })
	a.superseded = a.superseded || a.current != nil && a.current.Kind == kind
}

// Watch says which steps are in view.
func (a *Agenda) Watch(scene view.Scene) {
	a.onScreen, a.listed = scene.Changes, nil
	// The steps ahead come first, since that is where the user is going.
	here := min(max(scene.Position-scene.Steps.Skipped, 0), len(scene.Steps.Items))
	for _, heading := range slices.Concat(scene.Steps.Items[here:], scene.Steps.Items[:here]) {
		a.listed = append(a.listed, heading.Changes...)
	}
}

// Leave gives up the work on the step on screen. Until [Agenda.Settle] it holds back the
// list's proofs too: one can take a second, and the next step's figure would wait for it.
func (a *Agenda) Leave() {
	a.Drop(engine.Draw)
	a.Drop(engine.Try)
	a.onScreen, a.moving = nil, true
}

// Settle says that the user has stayed at a step.
func (a *Agenda) Settle() { a.moving = false }

// Next returns the task to give the worker, unless it is busy or all is done.
func (a *Agenda) Next() (task engine.Task, ok bool) {
	steps := a.onScreen
	if !a.wary && !a.moving {
		steps = slices.Concat(steps, a.listed)
	}
	switch unproved := slices.IndexFunc(steps, a.Proofs.Lack); {
	case a.current != nil:
		return engine.Task{}, false
	case len(a.wanted) > 0:
		task, a.wanted = a.wanted[0], a.wanted[1:]
	case unproved >= 0:
		task = engine.Task{Kind: engine.Prove, Step: steps[unproved]}
	default:
		return engine.Task{}, false
	}
	a.current, a.superseded = &task, false
	return task, true
}

// Finish takes the worker's reply, and returns its task if that is still wanted.
func (a *Agenda) Finish(reply engine.Reply) (task engine.Task, wanted bool) {
	if a.current == nil {
		return engine.Task{}, false
	}
	task, a.current = *a.current, nil
	a.wary = a.wary || reply.Failure != ""
	if task.Kind == engine.Prove {
		if reply.Failure != "" {
			reply.Proof.Verdict.Reason = "The prover failed on this step, and was restarted (" + reply.Failure + ")."
		}
		if a.Proofs == nil {
			a.Proofs = view.Proofs{}
		}
		a.Proofs[task.Step] = reply.Proof
	}
	return task, !a.superseded
}

// Busy reports whether the worker has a task, or one is held back.
func (a *Agenda) Busy() bool {
	return a.current != nil || a.moving && slices.ContainsFunc(a.listed, a.Proofs.Lack)
}
