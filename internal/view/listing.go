package view

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

	"peephole/core/trace"
)

// listing has one item for each row, in order.
func listing(rows []trace.Row, prefix, side string, zoom int) List {
	return listOf(listingFrame(zoom), rows, func(row trace.Row) templ.Component { return rowItem{listingRow(row, prefix, side), row} })
}

// givesValue reports whether a row should leave room for a value beside it.
func givesValue(row trace.Row) bool {
	text := strings.TrimSpace(row.Text)
	return strings.HasPrefix(text, "%") || strings.HasPrefix(text, "DW_OP")
}

// A rowItem is an item of a listing, with the row that it draws.
type rowItem struct {
	templ.Component
	row trace.Row
}

// Repeats reports whether an item is known, without running its template, to look
// like one that the same list had earlier.
func Repeats(item, earlier templ.Component) bool {
	a, isRow := item.(rowItem)
	b, wasRow := earlier.(rowItem)
	x, y := a.row, b.row
	return isRow && wasRow && x.ID == y.ID && x.Changed == y.Changed && x.Noted == y.Noted && x.Folded == y.Folded && x.Text == y.Text &&
		slices.EqualFunc(x.Tokens, y.Tokens, func(s, t trace.Token) bool { return s.Span == t.Span && s.Spotlit == t.Spotlit })
}
