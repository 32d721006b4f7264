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
