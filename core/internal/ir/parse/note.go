package parse

import (
	"fmt"
	"maps"
	"math/big"

	"peephole/core/internal/ir"
	"peephole/core/internal/source"
	"peephole/core/trace"
)

// note tells the user of an adjustment. After a few of one kind, more would be noise.
func (p *parser) note(rule trace.RuleID, at trace.Range, title, format string, args ...any) {
	const mostOfAKind = 3
	if p.noted[rule]++; p.noted[rule] <= mostOfAKind {
		p.notes = append(p.notes, source.Note{Rule: rule, Line: p.input.Line(at.Start), Title: title, Reason: fmt.Sprintf(format, args...)})
	}
}

func listed(names []string) string { return source.List(names, 3, source.Quote) }

func suggest(word string, known map[string]bool) string {
	return source.DidYouMean(word, maps.Keys(known))
}

func (p *parser) noteTypedPointer(start int) {
	if at := p.since(start); p.noted[source.UpgradedPointer] == 0 {
		p.note(source.UpgradedPointer, at, "Read typed pointers as `ptr`",
			"%s is how LLVM wrote a pointer before version 15. Today every pointer is a `ptr`, "+
				"and each load, store and address says which type it works on.", source.Quote(p.input.Text[at.Start:at.End]))
	}
}

// noteWrapping tells of a decimal number that fits its type neither signed nor unsigned.
func (p *parser) noteWrapping(written token, read ir.Value) {
	c, ok := read.(ir.Int)
	if !ok || c.Width() > 4*len(written.text) {
		return
	}
	n, ok := new(big.Int).SetString(written.text, 10)
	if ok && (n.BitLen() > c.Width() || n.Sign() < 0 && n.Not(n).BitLen() >= c.Width()) {
		p.note(source.WrappedConstant, written.Range, "Wrapped a constant that does not fit",
			"%s does not fit in `%s`, so only its low bits are kept, as in LLVM. That makes it `%s`.", source.Quote(written.text), c.Type(), c)
	}
}
