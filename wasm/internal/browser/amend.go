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
	w := d.walker()
	for _, rewording := range changes.Rewordings {
		if !d.findText(rewording, w) {
			return false
		}
	}
	parents := make([]js.Value, len(changes.Splices))
	for i, splice := range changes.Splices {
		if parents[i], ok = findParent(splice, w); !ok {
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

func (d *drawing) findText(rewording markup.Rewording, w *walker) bool {
	if d.texts[rewording.Index].Truthy() {
		return true
	}
	node := w.follow(rewording.Path)
	if !node.Truthy() || stringOrEmpty(node.Get("data")) != rewording.Old {
		return false
	}
	if d.texts == nil {
		d.texts = map[int]js.Value{}
	}
	d.texts[rewording.Index] = node
	return true
}

func findParent(splice markup.Splice, w *walker) (parent js.Value, ok bool) {
	last := len(splice.Path) - 1
	parent = w.follow(splice.Path[:last])
	return parent, parent.Truthy() && parent.Get("childNodes").Length() == splice.Path[last]+splice.Removed
}

// A walker follows paths, and starts each from where it parts with the last. Every call into the page is slow.
type walker struct {
	path []int
	// nodes holds the start, and then where each step of the path leads.
	nodes []js.Value
}

func (d *drawing) walker() *walker {
	if d.outer {
		return &walker{[]int{0}, []js.Value{js.Undefined(), d.node}}
	}
	return &walker{nil, []js.Value{d.node}}
}

// follow returns a false value if the path leads nowhere.
func (w *walker) follow(path []int) js.Value {
	shared := 0
	for shared < min(len(path), len(w.path)) && path[shared] == w.path[shared] {
		shared++
	}
	w.path, w.nodes = path, w.nodes[:shared+1]
	for _, i := range path[shared:] {
		w.nodes = append(w.nodes, child(w.nodes[len(w.nodes)-1], i))
	}
	return w.nodes[len(path)]
}

func child(parent js.Value, index int) js.Value {
	switch {
	case !parent.Truthy():
		return parent
	case index == 0:
		return parent.Get("firstChild")
	}
	return parent.Get("childNodes").Index(index)
}
