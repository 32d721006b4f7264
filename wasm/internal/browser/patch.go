//go:build js && wasm

package browser

import (
	"slices"
	"strings"
	"syscall/js"

	"github.com/a-h/templ"

	"peephole/internal/view"
)

// A drawnList is what was last drawn of a [view.List].
type drawnList struct {
	frame  string
	parent js.Value
	items  []drawnItem
}

type drawnItem struct {
	drawing
	component templ.Component
}

func (item drawnItem) element() js.Value { return item.node.child(0).Value }

// patch replaces only the items that differ. The others keep their layout, which
// takes the browser far longer than comparing them does.
func (e *Element) patch(list view.List) {
	frame := Render(view.List{Frame: list.Frame})
	if e.list == nil || e.list.frame != frame {
		e.SetInnerHTML(frame)
		e.drawn, e.list = nil, &drawnList{frame: frame, parent: e.Value}
		if list.Frame != nil {
			e.list.parent = e.Get("firstElementChild")
		}
	}
	old, fresh := e.list.items, []drawnItem(nil)
	e.list.items = make([]drawnItem, 0, len(list.Items))
	for _, item := range list.Items {
		i, html := match(old, item)
		if i < 0 {
			fresh = append(fresh, drawnItem{drawing{html: html}, item})
			continue
		}
		remove(old[:i])
		e.list.add(fresh)
		e.list.items, old, fresh = append(e.list.items, drawnItem{old[i].drawing, item}), old[i+1:], nil
	}
	remove(old)
	e.list.add(fresh)
}

// match returns the index of an old item that shows the new one or can be made to, or else -1 and its markup.
func match(old []drawnItem, item templ.Component) (index int, html string) {
	if len(old) > 0 && view.Repeats(item, old[0].component) {
		return 0, ""
	}
	html = Render(item)
	index = slices.IndexFunc(old, func(d drawnItem) bool { return d.html == html })
	if index < 0 && len(old) > 0 && old[0].amend(html, 0) { // New items are parsed together.
		return 0, ""
	}
	return index, html
}

// add inserts items after the last that is settled. It does so in one call, since each starts a parser.
func (l *drawnList) add(items []drawnItem) {
	if len(items) == 0 {
		return
	}
	anchor, place, next := l.parent, "afterbegin", "firstElementChild"
	if len(l.items) > 0 {
		anchor, place, next = l.items[len(l.items)-1].element(), "afterend", "nextElementSibling"
	}
	var html strings.Builder
	for _, item := range items {
		html.WriteString(item.html)
	}
	anchor.Call("insertAdjacentHTML", place, html.String())
	for _, item := range items {
		anchor, next = anchor.Get(next), "nextElementSibling"
		item.node = holderOf(anchor)
		l.items = append(l.items, item)
	}
}

func remove(items []drawnItem) {
	for _, item := range items {
		item.element().Call("remove")
	}
}
