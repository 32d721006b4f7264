package pipeline

import (
	"maps"

	"peephole/core/trace"
)

// Values runs the program on both sides of a step, which must exist or be 0.
func (j *Job) Values(request trace.ValuesRequest) (values trace.Values, err error) {
	err = j.at(max(request.Step-1, 0), func(r *replay) error {
		values.Before = r.try(request.Function, request.Inputs)
		err := r.reach(request.Step)
		values.After = r.try(request.Function, request.Inputs)
		return err
	})
	return values, err
}

// A trial is a run of the program as it is after a step.
type trial struct {
	step     int
	function string
	inputs   map[string]string
	run      trace.Run
}

// try remembers its last run, since one step's After is the next one's Before.
func (r *replay) try(function string, inputs map[string]string) trace.Run {
	if t := r.tried; t == nil || t.step != r.step() || t.function != function || !maps.Equal(t.inputs, inputs) {
		r.tried = &trial{r.step(), function, maps.Clone(inputs), r.program.try(function, inputs)}
	}
	return r.tried.run
}
