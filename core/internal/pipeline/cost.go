package pipeline

import (
	"peephole/core/internal/rewrite"
	"peephole/core/trace"
)

// Cost prices the program before the first step and after the last, as a check would.
func (j *Job) Cost() (cost trace.Cost, err error) {
	p, err := j.freshProgram()
	if err != nil {
		return cost, err
	}
	cost.Unit, cost.Before = p.cost()
	if err = j.runPasses(p, &rewrite.Journal{}); err == nil {
		_, cost.After = p.cost()
	}
	return cost, err
}

func (p *dwarfProgram) cost() (unit string, total int) { return "operations", p.input.Expr.Len() }

func (p *irProgram) cost() (unit string, total int) {
	for f := range p.module.Definitions() {
		total += costOf(f)
	}
	return "cycles", total
}
