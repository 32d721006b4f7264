package ir

import "peephole/core/trace"

// A Table holds a T for each instruction of one function, and is quicker than a map.
// The lines of a function that was just read have consecutive IDs, which index a slice.
type Table[T any] struct {
	first  trace.LineID
	near   []T
	others map[trace.LineID]T
}

// NewTable returns a table with room for about the given number of instructions.
func NewTable[T any](f *Function, instrs int) Table[T] {
	first := f.Blocks[0].ID
	return Table[T]{first, make([]T, len(f.Blocks)+instrs), map[trace.LineID]T{}}
}

// Get returns the zero T for an instruction that has no entry.
func (t *Table[T]) Get(in *Instr) T {
	if i := uint(in.ID - t.first); i < uint(len(t.near)) {
		return t.near[i]
	}
	return t.others[in.ID]
}

// Set gives an instruction its entry.
func (t *Table[T]) Set(in *Instr, value T) {
	if i := uint(in.ID - t.first); i < uint(len(t.near)) {
		t.near[i] = value
	} else {
		t.others[in.ID] = value
	}
}
