package view

import (
	"context"
	"io"
	"slices"

	"github.com/a-h/templ"

	"peephole/core/trace"
)

// A List is a component whose items the browser can replace one by one.
type List struct {
	// Frame, if there is one, is an element that takes the items as its children.
	Frame templ.Component
	// Each item is one element.
	Items []templ.Component
}

// Render draws the whole list.
func (l List) Render(ctx context.Context, w io.Writer) error {
	items := templ.Join(l.Items...)
	if l.Frame == nil {
		return items.Render(ctx, w)
	}
	return l.Frame.Render(templ.WithChildren(ctx, items), w)
}

func listOf[T any](frame templ.Component, values []T, item func(T) templ.Component) List {
	list := List{Frame: frame, Items: make([]templ.Component, len(values))}
	for i, value := range values {
		list.Items[i] = item(value)
	}
	return list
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
