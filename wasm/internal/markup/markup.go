// Package markup compares two pieces of HTML that templ has written. There every
// "<" and ">" belongs to a tag, since text and attributes have theirs escaped.
package markup

import (
	"slices"
	"strings"
)

// A Path leads to a node of the old markup, by the index of a child at each level.
type Path []int

// A Rewording is a change to one text node.
type Rewording struct {
	Path     Path
	Old, New string
}

// A Splice replaces the last children of a node. Either side may have none.
type Splice struct {
	Parent Path
	// Kept and Removed count the old children, and Added is the markup of the new ones.
	Kept, Removed int
	Added         string
}

// Changes turn one piece of markup into another. None of them moves the place of another.
type Changes struct {
	Rewordings []Rewording
	Splices    []Splice
}

// Compare keeps the children of each element up to the first that has another tag.
// It fails if it finds that the tags are not balanced.
func Compare(old, fresh string) (changes Changes, ok bool) {
	if old == fresh {
		return Changes{}, true
	}
	path := Path{0}
	for old != "" || fresh != "" {
		a, oldRest := cut(old)
		b, freshRest := cut(fresh)
		switch {
		case a == b:
		case isText(a) && isText(b):
			changes.Rewordings = append(changes.Rewordings, Rewording{slices.Clone(path), unescaper.Replace(a), unescaper.Replace(b)})
		default:
			removed, added := siblings(old), siblings(fresh)
			if removed.nodes+added.nodes == 0 {
				return Changes{}, false
			}
			last := len(path) - 1
			changes.Splices = append(changes.Splices, Splice{slices.Clone(path[:last]), path[last], removed.nodes, fresh[:added.bytes]})
			old, fresh = old[removed.bytes:], fresh[added.bytes:]
			continue
		}
		old, fresh = oldRest, freshRest
		switch nesting(a) {
		case opens:
			path = append(path, 0)
		case closes:
			path = path[:max(len(path)-1, 1)]
			path[len(path)-1]++
		default:
			path[len(path)-1]++
		}
	}
	return changes, len(path) == 1
}

// An extent is the size of some nodes: how many they are, and their markup.
type extent struct{ nodes, bytes int }

// siblings measures the nodes from the start of the markup to the end of their parent.
func siblings(markup string) (e extent) {
	for depth := 0; e.bytes < len(markup); {
		part, _ := cut(markup[e.bytes:])
		if depth += nesting(part); depth < 0 {
			break
		}
		if e.bytes += len(part); depth == 0 {
			e.nodes++
		}
	}
	return e
}

// What a part does to the depth of those that follow it.
const opens, closes = 1, -1

func nesting(part string) int {
	switch {
	case strings.HasPrefix(part, "</"):
		return closes
	case isText(part), strings.HasPrefix(part, "<input"): // the one element in use that has no end tag
		return 0
	}
	return opens
}

// cut takes a tag or a text off the start.
func cut(markup string) (first, rest string) {
	end := strings.IndexByte(markup, '<')
	if end == 0 {
		end = strings.IndexByte(markup, '>') + 1
	}
	if end <= 0 {
		end = len(markup)
	}
	return markup[:end], markup[end:]
}

func isText(part string) bool { return part != "" && part[0] != '<' }

// unescaper undoes templ's escaping. Package html would add its table of all entities to the download.
var unescaper = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&#39;", "'", "&#34;", `"`)
