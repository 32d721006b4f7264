package engine

import (
	"encoding/binary"
	"slices"

	"peephole/core/trace"
)

// packedTokens holds the tokens of a frame, row by row. As JSON they would be
// most of a reply, and reading them the longest part of a keystroke.
type packedTokens []byte

// pack takes the tokens out of a frame.
func pack(frame *trace.Frame) (p packedTokens) {
	for _, side := range []*[]trace.Row{&frame.Before, &frame.After} {
		*side = slices.Clone(*side) // The engine may have kept the rows.
		for i, row := range *side {
			p.put(len(row.Tokens))
			for _, token := range row.Tokens {
				p.putToken(token)
			}
			(*side)[i].Tokens = nil
		}
	}
	return p
}

// unpack puts the tokens back.
func (p packedTokens) unpack(frame *trace.Frame) {
	for _, side := range [][]trace.Row{frame.Before, frame.After} {
		for i := range side {
			count := p.take()
			side[i].Tokens = slices.Grow(side[i].Tokens, count)
			for range count {
				side[i].Tokens = append(side[i].Tokens, p.takeToken())
			}
		}
	}
}

var kinds = []trace.SpanKind{
	trace.Plain, trace.Keyword, trace.TypeName, trace.Name, trace.Number, trace.Quoted, trace.Metadata, trace.Comment, trace.Punctuation,
}

func (p *packedTokens) putToken(t trace.Token) {
	spotlit := 0
	if t.Spotlit {
		spotlit = 1
	}
	p.put(t.Start, t.End, max(slices.Index(kinds, t.Kind), 0), spotlit, len(t.From))
	for _, from := range t.From {
		p.put(int(from.Row), from.Index)
	}
}

func (p *packedTokens) takeToken() (t trace.Token) {
	t.Start, t.End, t.Kind, t.Spotlit = p.take(), p.take(), kinds[p.take()], p.take() == 1
	for range p.take() {
		t.From = append(t.From, trace.TokenRef{Row: trace.LineID(p.take()), Index: p.take()})
	}
	return t
}

func (p *packedTokens) put(numbers ...int) {
	for _, n := range numbers {
		*p = binary.AppendVarint(*p, int64(n))
	}
}

func (p *packedTokens) take() int {
	n, length := binary.Varint(*p)
	*p = (*p)[length:]
	return int(n)
}
