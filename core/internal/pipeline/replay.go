package pipeline

import (
	"math"

	"peephole/core/internal/rewrite"
)

// allSteps is more steps than any run has.
const allSteps = math.MaxInt

func (j *Job) runPasses(p program, journal *rewrite.Journal) error {
	for _, pass := range j.passes {
		journal.Pass = pass.id
		if err := p.run(pass.id, journal); err != nil {
			return err
		}
	}
	return nil
}

// replay runs the passes without writing anything down. It shows visit the
// program before the first step, as step 0, and after each step up to last.
// It returns the number of steps made, which is below last only if that is all.
func (j *Job) replay(last int, visit func(step int, p program)) (p program, steps int, err error) {
	if p, err = j.freshProgram(); err != nil {
		return nil, 0, err
	}
	journal := &rewrite.Journal{}
	err = j.runUntil(last, p, journal, func(step int) { visit(step, p) })
	return p, journal.Count(), err
}

// farEnough is the panic that leaves a pass in mid-run, so that no pass has to know how to stop.
type farEnough struct{}

// runUntil visits step 0 and each step up to last, and makes no more.
func (j *Job) runUntil(last int, p program, journal *rewrite.Journal, visit func(step int)) error {
	defer func() {
		if cause := recover(); cause != nil && cause != (farEnough{}) {
			panic(cause)
		}
	}()
	journal.AfterStep = func(step int) {
		if visit(step); step >= last {
			panic(farEnough{})
		}
	}
	journal.AfterStep(0)
	return j.runPasses(p, journal)
}
