//go:build js && wasm

package browser

import (
	"syscall/js"

	"peephole/wasm/internal/markup"
)

// mostSplices is where drawing afresh becomes quicker, since each splice starts a parser.
const mostSplices = 8

// A drawing is some markup, and where in the page it stands.
type drawing struct {
	html string
	// node holds the markup, or if outer is set, is its one element.
	node  js.Value
	outer bool
	// texts are the nodes that have been reworded, which the next key is likely to change again.
	texts map[int]js.Value
}

// amend shows the given markup by changing only what differs, and reports whether it
// could. The other elements keep their style and most of their layout.
func (d *drawing) amend(html string, splices int) bool {
	changes, ok := markup.Compare(d.html, html)
	if !ok || len(changes.Splices) > splices {
		return false
	}
	// The browser's parser may have made another tree than the tags suggest, so all is found first.
	for _, rewording := range changes.Rewordings {
		if !d.findText(rewording) {
			return false
		}
	}
	parents := make([]js.Value, len(changes.Splices))
	for i, splice := range changes.Splices {
		if parents[i], ok = d.findParent(splice); !ok {
			return false
		}
	}

	for _, rewording := range changes.Rewordings {
		d.texts[rewording.Index].Set("data", rewording.New)
	}
	for i, splice := range changes.Splices {
		for range splice.Removed {
			parents[i].Get("lastChild").Call("remove")
		}
		parents[i].Call("insertAdjacentHTML", "beforeend", splice.Added)
		d.texts = nil // Their indexes have moved.
	}
	d.html = html
	return true
}

func (d *drawing) findText(rewording markup.Rewording) bool {
	if d.texts[rewording.Index].Truthy() {
		return true
	}
	node := d.follow(rewording.Path)
	if !node.Truthy() || stringOrEmpty(node.Get("data")) != rewording.Old {
		return false
	}
	if d.texts == nil {
		d.texts = map[int]js.Value{}
	}
	d.texts[rewording.Index] = node
	return true
}

func (d *drawing) findParent(splice markup.Splice) (parent js.Value, ok bool) {
	last := len(splice.Path) - 1
	parent = d.follow(splice.Path[:last])
	return parent, parent.Truthy() && parent.Get("childNodes").Length() == splice.Path[last]+splice.Removed
}

// follow returns undefined if the path leads nowhere.
func (d *drawing) follow(path []int) js.Value {
	if d.outer {
		path = path[1:]
	}
	node := d.node
	for _, i := range path {
		if node = node.Get("childNodes").Index(i); !node.Truthy() {
			break
		}
	}
	return node
}
