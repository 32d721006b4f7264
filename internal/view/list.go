package view

import (
	"context"
	"io"

	"github.com/a-h/templ"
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

// A comparableItem is an item of a list, with the value that it draws.
type comparableItem[T any] struct {
	templ.Component
	value T
	alike func(T, T) bool
}

func (item comparableItem[T]) repeats(earlier templ.Component) bool {
	other, ok := earlier.(comparableItem[T])
	return ok && item.alike(item.value, other.value)
}

// Repeats reports whether an item is known, without running its template, to look
// like one that the same list had earlier.
func Repeats(item, earlier templ.Component) bool {
	known, ok := item.(interface{ repeats(templ.Component) bool })
	return ok && known.repeats(earlier)
}
