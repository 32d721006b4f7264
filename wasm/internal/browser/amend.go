//go:build js && wasm

package browser

import (
	"syscall/js"

	"peephole/wasm/internal/markup"
)

// mostSplices is where drawing afresh becomes quicker, since each splice starts a parser.
const mostSplices = 8

// A drawing is some markup, and the node of the page that holds it.
type drawing struct {
	html string
	node *node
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
		if !d.node.follow(rewording.Path).reads(rewording.Old) {
			return false
		}
	}
	for _, splice := range changes.Splices {
		if !d.node.follow(splice.Parent).hasChildren(splice.Kept + splice.Removed) {
			return false
		}
	}

	for _, rewording := range changes.Rewordings {
		d.node.follow(rewording.Path).reword(rewording.New)
	}
	for _, splice := range changes.Splices {
		d.node.follow(splice.Parent).splice(splice)
	}
	d.html = html
	return true
}

// A node remembers what has been looked up in it. Every call into the page is
// slow, and the next key is likely to change the same places again.
type node struct {
	js.Value
	children []*node
	text     string
}

// holderOf stands for the parent of an element, as if that were its only child.
func holderOf(element js.Value) *node { return &node{children: []*node{{Value: element}}} }

// follow gives a node with a false value if the path leads nowhere.
func (n *node) follow(path markup.Path) *node {
	for _, index := range path {
		n = n.child(index)
	}
	return n
}

func (n *node) child(index int) *node {
	for len(n.children) <= index {
		n.children = append(n.children, nil)
	}
	switch {
	case n.children[index] != nil:
	case !n.Truthy():
		return &node{}
	case index == 0:
		n.children[index] = &node{Value: n.Get("firstChild")}
	default:
		n.children[index] = &node{Value: n.Get("childNodes").Index(index)}
	}
	return n.children[index]
}

func (n *node) reads(text string) bool {
	if n.text == "" && n.Truthy() {
		n.text = stringOrEmpty(n.Get("data"))
	}
	return n.text == text
}

func (n *node) hasChildren(count int) bool {
	return n.Truthy() && n.Get("childNodes").Length() == count
}

func (n *node) reword(text string) {
	n.text = text
	n.Set("data", text)
}

func (n *node) splice(s markup.Splice) {
	for range s.Removed {
		n.Get("lastChild").Call("remove")
	}
	if s.Added != "" {
		n.Call("insertAdjacentHTML", "beforeend", s.Added)
	}
	n.children = n.children[:min(len(n.children), s.Kept)]
}
