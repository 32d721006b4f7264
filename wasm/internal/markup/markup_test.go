package markup

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/a-h/templ"
)

func TestRewordingsLeadToTheirNodes(t *testing.T) {
	const hostile = `<b>&amp;"'&lt;`
	old := `one<p class="x"><input id="a"><code>@f</code> in <i></i>two</p>three`
	fresh := `one<p class="x"><input id="a"><code>` + templ.EscapeString(hostile) + `</code> in <i></i>2</p>3`
	want := Changes{Rewordings: []Rewording{
		{Path{1, 1, 0}, "@f", hostile}, {Path{1, 4}, "two", "2"}, {Path{2}, "three", "3"},
	}}
	if got, ok := Compare(old, fresh); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %t; want %v", got, ok, want)
	}
}

func TestASpliceEndsWithItsParent(t *testing.T) {
	want := Changes{
		Splices:    []Splice{{Path{0}, 1, 2, `<i class="y">b</i>`}},
		Rewordings: []Rewording{{Path{1, 0}, "d", "e"}},
	}
	got, ok := Compare(`<p>a<i class="x">b</i>c</p><p>d</p>`, `<p>a<i class="y">b</i></p><p>e</p>`)
	if !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %t; want %v", got, ok, want)
	}
}

func TestUnbalancedTagsAreRefused(t *testing.T) {
	for _, fresh := range []string{"<p>a", "<p>a</i>", "<p>a</p></p>", "<p>a<br></p>"} {
		if got, ok := Compare("<p>a</p>", fresh); ok {
			t.Errorf("%q is taken to be %v", fresh, got)
		}
	}
}

// A node is an element with its children, or else just its markup.
type node struct {
	start, end string
	children   []*node
}

func (n *node) String() string {
	markup := n.start
	for _, child := range n.children {
		markup += child.String()
	}
	return markup + n.end
}

func (n *node) follow(path Path) *node {
	for _, i := range path {
		n = n.children[i]
	}
	return n
}

// grow has few choices, so that two trees have much in common.
func grow(random *rand.Rand, depth int) (nodes []*node) {
	choices := []node{{start: "a"}, {start: "b"}, {start: "<input>"}, {start: "<p>", end: "</p>"}, {start: "<p>", end: "</p>"}, {start: `<p id="x">`, end: "</p>"}}
	for range random.IntN(depth + 1) {
		n := choices[random.IntN(len(choices))]
		if isText(n.start) && len(nodes) > 0 && isText(nodes[len(nodes)-1].start) {
			continue
		}
		if n.end != "" {
			n.children = grow(random, depth-1)
		}
		nodes = append(nodes, &n)
	}
	return nodes
}

func TestChangesTurnOneTreeIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		tree := &node{children: grow(random, 4)}
		old, fresh := tree.String(), (&node{children: grow(random, 4)}).String()
		changes, ok := Compare(old, fresh)
		for _, r := range changes.Rewordings {
			ok = ok && tree.follow(r.Path).start == r.Old
			tree.follow(r.Path).start = r.New
		}
		for _, s := range changes.Splices {
			parent := tree.follow(s.Parent)
			ok = ok && len(parent.children) == s.Kept+s.Removed
			parent.children = append(slices.Clone(parent.children[:s.Kept]), &node{start: s.Added})
		}
		if !ok || tree.String() != fresh {
			t.Fatalf("%v turn %s into %s, not %s", changes, old, tree, fresh)
		}
	}
}
