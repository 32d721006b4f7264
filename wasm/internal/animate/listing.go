//go:build js && wasm

package animate

import (
	"syscall/js"

	"peephole/wasm/internal/browser"
	"peephole/wasm/internal/motion"
)

// A listing finds and measures the places of a pane.
type listing struct {
	*browser.Element
	rows js.Value
	// tokens holds those of each row that has been asked for, since every call into the page is slow.
	tokens    map[int]js.Value
	left, top float64
}

func listingOf(pane *browser.Element) listing {
	element := browser.Wrap(pane.Get("firstElementChild"))
	return listing{Element: element, rows: element.Get("children"), tokens: map[int]js.Value{}}
}

// located makes the listing's corner the origin of its boxes.
func (l listing) located() listing {
	corner := l.GetBoundingClientRect()
	l.left, l.top = corner.Left(), corner.Top()
	return l
}

func (l listing) element(place motion.Place, kind motion.Kind) *browser.Element {
	switch {
	case kind == motion.Mark || kind == motion.Unmark:
		return browser.Wrap(l.rows.Index(place.Row).Get("firstElementChild"))
	case place.Token == motion.WholeRow:
		return browser.Wrap(l.rows.Index(place.Row))
	case !l.tokens[place.Row].Truthy():
		l.tokens[place.Row] = l.rows.Index(place.Row).Get("lastElementChild").Get("children")
	}
	return browser.Wrap(l.tokens[place.Row].Index(place.Token))
}

func (l listing) box(element *browser.Element) motion.Box {
	r := element.GetBoundingClientRect()
	return motion.Box{X: r.Left() - l.left, Y: r.Top() - l.top, Width: r.Width(), Height: r.Height()}
}
