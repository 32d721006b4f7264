package pipeline

import "peephole/core/trace"

// Values runs the program on both sides of a step, which must exist or be 0.
func (j *Job) Values(request trace.ValuesRequest) (values trace.Values, err error) {
	err = j.at(max(request.Step-1, 0), func(r *replay) error {
		values.Before = r.program.try(request.Function, request.Inputs)
		if request.Step == 0 {
			values.After = values.Before
			return nil
		}
		err := r.reach(request.Step)
		values.After = r.program.try(request.Function, request.Inputs)
		return err
	})
	return values, err
}
