// Package markup compares two pieces of HTML that templ has written. There every
// "<" and ">" belongs to a tag, since text and attributes have theirs escaped.
package markup

import (
	"slices"
	"strings"
)

// A Rewording is a change to one text node.
type Rewording struct {
	// Index counts the tags and texts before it.
	Index int
	// Path leads to the node, by the index of a child at each level.
	Path     []int
	Old, New string
}

// Rewordings returns what turns old into fresh, if they have the same tags and
// text in the same places.
func Rewordings(old, fresh string) (changes []Rewording, ok bool) {
	if old == fresh {
		return nil, true
	}
	path := []int{0}
	for index := 0; old != "" || fresh != ""; index++ {
		var a, b string
		a, old = cut(old)
		b, fresh = cut(fresh)
		if a != b {
			if !isText(a) || !isText(b) {
				return nil, false
			}
			changes = append(changes, Rewording{index, slices.Clone(path), unescaper.Replace(a), unescaper.Replace(b)})
		}
		switch {
		case strings.HasPrefix(a, "</"):
			path = path[:max(len(path)-1, 1)]
			path[len(path)-1]++
		case isText(a), strings.HasPrefix(a, "<input"): // the one element in use that has no end tag
			path[len(path)-1]++
		default:
			path = append(path, 0)
		}
	}
	return changes, true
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
