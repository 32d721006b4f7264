package ir_test

import (
	"testing"

	"peephole/core/internal/ir"
)

func TestTableHoldsInstructionsOfAnyAge(t *testing.T) {
	module, f := ir.NewModule(), &ir.Function{Global: &ir.Global{}}
	module.AddFunction(f)
	b := ir.NewBlock("entry")
	f.AddBlock(b)
	var all []*ir.Instr
	for range 10 {
		all = append(all, ir.NewNeg(ir.SmallInt(ir.IntType(8), 1)))
		b.Insert(all[len(all)-1], nil)
	}
	table := ir.NewTable[int](f, 4)
	for i, in := range all {
		if got := table.Get(in); got != 0 {
			t.Errorf("instruction %d has %d before it is set", i, got)
		}
		table.Set(in, i+1)
	}
	for i, in := range all {
		if got := table.Get(in); got != i+1 {
			t.Errorf("instruction %d has %d, want %d", i, got, i+1)
		}
	}
}
