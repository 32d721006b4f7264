//go:build js && wasm

package browser

import (
	"slices"
	"strings"
	"syscall/js"

	"peephole/internal/view"
	"peephole/wasm/internal/markup"
)

// A drawnList is what was last drawn of a [view.List].
type drawnList struct {
	frame  string
	parent js.Value
	items  []drawnItem
}

type drawnItem struct {
	html  string
	element js.Value
}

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
	old, fresh := e.list.items, []string(nil)
	e.list.items = nil
	for _, item := range list.Items {
		html := Render(item)
		i := slices.IndexFunc(old, func(d drawnItem) bool { return d.html == html })
		if i < 0 && len(old) > 0 && reword(old[0].element, 1, old[0].html, html) {
			i, old[0].html = 0, html
		}
		if i < 0 {
			fresh = append(fresh, html)
			continue
		}
		remove(old[:i])
		e.list.add(fresh)
		e.list.items, old, fresh = append(e.list.items, old[i]), old[i+1:], nil
	}
	remove(old)
	e.list.add(fresh)
}

// ClearItems leaves only the frame of the list that was last drawn.
func (e *Element) ClearItems() {
	if e.list != nil && len(e.list.items) > 0 {
		e.list.parent.Call("replaceChildren")
		e.list.items = nil
	}
}

// add inserts items after the last that is settled. It does so in one call, since each starts a parser.
func (l *drawnList) add(items []string) {
	if len(items) == 0 {
		return
	}
	anchor, place, next := l.parent, "afterbegin", "firstElementChild"
	if len(l.items) > 0 {
		anchor, place, next = l.items[len(l.items)-1].element, "afterend", "nextElementSibling"
	}
	anchor.Call("insertAdjacentHTML", place, strings.Join(items, ""))
	for _, html := range items {
		anchor, next = anchor.Get(next), "nextElementSibling"
		l.items = append(l.items, drawnItem{html, anchor})
	}
}

func remove(items []drawnItem) {
	for _, item := range items {
		item.element.Call("remove")
	}
}

// reword changes the text nodes of a drawing, and reports whether that was all it took. Its elements
// then keep their style and most of their layout. The node stands at the given depth of the markup.
func reword(node js.Value, depth int, old, fresh string) bool {
	if old == fresh {
		return true
	}
	changes, ok := markup.Rewordings(old, fresh)
	texts := make([]js.Value, len(changes))
	for i, change := range changes {
		// The browser's parser may have made another tree than the tags suggest.
		if texts[i] = descend(node, change.Path[depth:]); !texts[i].Truthy() || stringOrEmpty(texts[i].Get("data")) != change.Old {
			return false
		}
	}
	for i, change := range changes {
		texts[i].Set("data", change.New)
	}
	return ok
}

func descend(node js.Value, path []int) js.Value {
	for _, i := range path {
		if node.Truthy() {
			node = node.Get("childNodes").Index(i)
		}
	}
	return node
}
