package motion

import (
	"slices"

	"peephole/core/trace"
)

// isDense reports whether so much of a listing changes that no eye could follow its tokens.
func isDense(rows []trace.Row) bool {
	const mostMoving = 100
	tokens := 0
	for _, row := range rows {
		if row.Changed {
			tokens += len(row.Tokens)
		}
	}
	return tokens > mostMoving
}

// screenful returns the rows that a large step shows, from just above its first change.
func screenful(rows []trace.Row) (first, end int) {
	const context, height = 4, 30
	first = max(slices.IndexFunc(rows, func(row trace.Row) bool { return row.Changed })-context, 0)
	return first, min(first+height, len(rows))
}

// Opening returns the rows that must be drawn before a step can start to move.
// Those of a large step that lie below the screen can follow.
func Opening(step trace.Frame) trace.Frame {
	step.Before, step.After = opening(step.Before), opening(step.After)
	return step
}

// OpensInPart reports whether [Opening] leaves rows to follow.
func OpensInPart(step trace.Frame) bool {
	return len(opening(step.Before)) < len(step.Before) || len(opening(step.After)) < len(step.After)
}

func opening(rows []trace.Row) []trace.Row {
	if !isDense(rows) {
		return rows
	}
	_, end := screenful(rows)
	return rows[:end]
}

// byRows plans a large step without its tokens: rows that stay in view glide, and the others arrive whole.
func (p *planner) byRows() []Move {
	first, end := screenful(p.to.rows)
	drawn := len(opening(p.from.rows))
	var moves []Move
	for i := first; i < end; i++ {
		move := Move{Kind: Arrive, To: Place{i, WholeRow}}
		if old, ok := p.from.byID[p.to.rows[i].ID]; ok && old < drawn {
			move.Kind, move.From = Glide, Place{old, WholeRow}
		}
		moves = append(moves, move)
	}
	return moves
}
