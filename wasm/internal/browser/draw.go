//go:build js && wasm

package browser

import (
	"syscall/js"

	"github.com/a-h/templ"

	"peephole/internal/view"
	"peephole/wasm/internal/markup"
)

// DrawParts draws each part in its lasting element.
func DrawParts(parts []view.Part) {
	for _, part := range parts {
		ByID(part.ID).Draw(part.Content)
	}
}

// Clear empties the element.
func (e *Element) Clear() {
	e.drawn, e.list = nil, nil
	e.Call("replaceChildren")
}

// Draw makes a component the element's content, and keeps the keyboard's place in it.
func (e *Element) Draw(component templ.Component) {
	if list, ok := component.(view.List); ok {
		e.keepingFocus(func() { e.patch(list) })
		return
	}
	html := Render(component)
	if e.drawn == nil || !e.drawn.reword(html) {
		e.drawn, e.list = &drawing{node: e.Value, html: html}, nil
		e.keepingFocus(func() { e.SetInnerHTML(html) })
	}
}

func (e *Element) keepingFocus(change func()) {
	document := js.Global().Get("document")
	focused := document.Get("activeElement")
	hadFocus := e.Call("contains", focused).Bool()
	change()
	if hadFocus && !focused.Get("isConnected").Bool() {
		heir := document.Call("getElementById", focused.Get("id"))
		if heir.IsNull() {
			heir = e.Value
		}
		heir.Call("focus", map[string]any{"preventScroll": true})
	}
}

// A drawing is some markup, and where in the page it stands.
type drawing struct {
	html string
	// node holds the markup, or if outer is set, is its one element.
	node  js.Value
	outer bool
	// texts are the nodes that have been reworded, which the next key is likely to change again.
	texts map[int]js.Value
}

// reword changes text nodes, and reports whether that is all it takes to show the given
// markup. The elements then keep their style and most of their layout.
func (d *drawing) reword(html string) bool {
	changes, ok := markup.Rewordings(d.html, html)
	if !ok {
		return false
	}
	for _, change := range changes {
		if !d.find(change) {
			return false
		}
	}
	for _, change := range changes {
		d.texts[change.Index].Set("data", change.New)
	}
	d.html = html
	return true
}

// find fails where the browser's parser has made another tree than the tags suggest.
func (d *drawing) find(change markup.Rewording) bool {
	if d.texts[change.Index].Truthy() {
		return true
	}
	node, path := d.node, change.Path
	if d.outer {
		path = path[1:]
	}
	for _, i := range path {
		if node = node.Get("childNodes").Index(i); !node.Truthy() {
			return false
		}
	}
	if stringOrEmpty(node.Get("data")) != change.Old {
		return false
	}
	if d.texts == nil {
		d.texts = map[int]js.Value{}
	}
	d.texts[change.Index] = node
	return true
}
