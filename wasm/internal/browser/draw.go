//go:build js && wasm

package browser

import (
	"github.com/a-h/templ"

	"peephole/internal/view"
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
	if e.drawn != nil && e.drawn.html == html {
		return
	}
	e.keepingFocus(func() {
		if e.drawn == nil || !e.drawn.amend(html, mostSplices) {
			e.drawn, e.list = &drawing{html, &node{Value: e.Value}}, nil
			e.SetInnerHTML(html)
		}
	})
}

func (e *Element) keepingFocus(change func()) {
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
