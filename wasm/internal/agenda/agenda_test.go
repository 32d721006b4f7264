package agenda

import (
	"slices"
	"strings"
	"testing"

	"peephole/internal/view"
	"peephole/wasm/internal/engine"
)

// watching returns an agenda at the second of four entries, of which the third changes no code.
func watching() *Agenda {
	a := &Agenda{}
	a.Watch(view.Scene{Position: 2, Changes: []int{2}, Steps: view.Window[view.Heading]{
		Items: []view.Heading{{Changes: []int{1}}, {Changes: []int{2}}, {}, {Changes: []int{4, 5}}},
	}})
	return a
}

// drain returns the step of each task, which is 0 for one that is no proof.
func drain(a *Agenda, reply engine.Reply) (steps []int) {
	for task, ok := a.Next(); ok; task, ok = a.Next() {
		steps = append(steps, task.Step)
		a.Finish(reply)
	}
	return steps
}

func TestOrder(t *testing.T) {
	a := watching()
	a.Want(engine.Task{Kind: engine.Try})
	a.Want(engine.Task{Kind: engine.Try})
	if got, want := drain(a, engine.Reply{}), []int{0, 2, 4, 5, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheListWaitsWhileTheUserSteps(t *testing.T) {
	a := watching()
	a.Want(engine.Task{Kind: engine.Try})
	a.Leave()
	if got := drain(a, engine.Reply{}); got != nil || !a.Busy() {
		t.Errorf("between two steps it does %v, and is busy: %t", got, a.Busy())
	}
	a.onScreen = []int{4}
	if got := drain(a, engine.Reply{}); !slices.Equal(got, []int{4}) {
		t.Errorf("during a step it proves %v", got)
	}
	a.Settle()
	if got := drain(a, engine.Reply{}); !slices.Equal(got, []int{5, 1, 2}) || a.Busy() {
		t.Errorf("after a step it proves %v, and is busy: %t", got, a.Busy())
	}
}

func TestSupersededTask(t *testing.T) {
	a := watching()
	a.Want(engine.Task{Kind: engine.Try})
	a.Next()
	a.Want(engine.Task{Kind: engine.Try})
	if _, ok := a.Next(); ok {
		t.Error("a busy worker got a second task")
	}
	_, oldWanted := a.Finish(engine.Reply{})
	a.Next()
	if _, newWanted := a.Finish(engine.Reply{}); oldWanted || !newWanted {
		t.Errorf("the old answer is wanted: %t, the new: %t", oldWanted, newWanted)
	}
}

func TestFailureIsNotRepeatedForTheWholeList(t *testing.T) {
	a := watching()
	steps := drain(a, engine.Reply{Failure: "out of stack"})
	if v := a.Proofs[2].Verdict; !slices.Equal(steps, []int{2}) || v.Status != "" || !strings.Contains(v.Reason, "out of stack") {
		t.Errorf("tried %v, with the verdict %+v", steps, v)
	}
}
