package view

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

	"peephole/core/trace"
)

// listing has one item for each row, in order.
func listing(rows []trace.Row, prefix, side string, zoom int) List {
	return listOf(listingFrame(zoom), rows, func(row trace.Row) templ.Component {
		return comparableItem[trace.Row]{listingRow(row, prefix, side), row, lookAlike}
	})
}

// givesValue reports whether a row should leave room for a value beside it.
func givesValue(row trace.Row) bool {
	text := strings.TrimSpace(row.Text)
	return strings.HasPrefix(text, "%") || strings.HasPrefix(text, "DW_OP")
}

func lookAlike(x, y trace.Row) bool {
	return x.ID == y.ID && x.Changed == y.Changed && x.Noted == y.Noted && x.Folded == y.Folded && x.Text == y.Text &&
		slices.EqualFunc(x.Tokens, y.Tokens, func(s, t trace.Token) bool { return s.Span == t.Span && s.Spotlit == t.Spotlit })
}
