package listing

import (
	"slices"
	"strings"

	"peephole/core/trace"
)

// Structure tells frames which parts of a program matter less. Either field may be nil.
type Structure struct {
	Functions map[string]Extent
	// Clutter returns, in order, the parts of a line that it can be read without.
	Clutter func(line string) []trace.Range
}

// An Extent is a stretch of lines whose two ends no step removes.
type Extent struct{ First, Last trace.LineID }

// within returns the lines of the extent, or all of them if it is not among them.
func (e Extent) within(lines []Line) []Line {
	first := slices.IndexFunc(lines, func(line Line) bool { return line.ID == e.First })
	last := slices.IndexFunc(lines, func(line Line) bool { return line.ID == e.Last })
	if first < 0 || last < first {
		return lines
	}
	return lines[first : last+1]
}

// narrow keeps the lines of the extent, and any others that are changed.
func (e Extent) narrow(lines []Line, changed lineSet) []Line {
	kept := slices.Clone(changed)
	for _, line := range e.within(lines) {
		kept[line.ID] = true
	}
	return slices.DeleteFunc(lines, func(line Line) bool { return !kept[line.ID] })
}

// abridge takes the clutter out of a frame's text, and reports whether there was
// any. What the change alters or spotlights is not clutter.
func (s Structure) abridge(frame *trace.Frame, change *Change) (abridged bool) {
	if s.Clutter == nil {
		return false
	}
	before, after := slices.Clone(frame.Before), slices.Clone(frame.After)
	for _, side := range [][2][]trace.Row{{frame.Before, after}, {frame.After, before}} {
		for i := range side[0] {
			row := &side[0][i]
			clutter := s.Clutter(row.Text)
			if len(clutter) == 0 {
				continue
			}
			otherSide := row.Text
			if twin := rowOf(side[1], row.ID); twin.Text != "" {
				otherSide = twin.Text
			}
			unaltered := s.clutterTexts(otherSide)
			for _, r := range slices.Backward(clutter) {
				piece := row.Text[r.Start:r.End]
				if unaltered[piece] > 0 && !change.spotlightsAny(row.ID, piece) {
					unaltered[piece]--
					row.Text, abridged = row.Text[:r.Start]+row.Text[r.End:], true
				}
			}
		}
	}
	return abridged
}

func (s Structure) clutterTexts(line string) map[string]int {
	counts := map[string]int{}
	for _, r := range s.Clutter(line) {
		counts[line[r.Start:r.End]]++
	}
	return counts
}

func (c *Change) spotlightsAny(line trace.LineID, words string) bool {
	return slices.ContainsFunc(c.spotlights, func(w Word) bool {
		return w.Line == line && slices.Contains(strings.Fields(words), w.Text)
	})
}
