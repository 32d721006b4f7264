package parse

import (
	"maps"
	"slices"
	"strconv"

	"peephole/core/internal/ir"
	"peephole/core/internal/source"
	"peephole/core/trace"
)

// A body is a function while it is read, with the names that it has so far.
type body struct {
	function *ir.Function
	current  *ir.Block
	defined  map[string]ir.Local
	// pending holds a stand-in for each name that is used but not yet defined.
	pending map[string]reference
	// nextNumber names the next value or block that is given no name.
	nextNumber int
	// elided says that lines are left out.
	elided bool
}

type reference struct {
	standIn  ir.Local
	firstUse trace.Range
}

func newBody(f *ir.Function, names int) *body {
	return &body{function: f, defined: make(map[string]ir.Local, names), pending: map[string]reference{}}
}

func (b *body) knows(name string) bool {
	return b.defined[name] != nil || b.pending[name].standIn != nil
}

// useLocal returns the value or block with the given name, which must have the type t.
func (p *parser) useLocal(name token, t *ir.Type) ir.Value {
	b := p.body
	v := b.defined[name.name()]
	if v == nil {
		v = b.pending[name.name()].standIn
	}
	switch {
	case v == nil && t == ir.Label:
		v = ir.NewBlock(name.name())
	case v == nil:
		v = ir.NewParam(t, name.name())
	case v.Type() != t:
		p.reportMismatch(name.Range, v, t)
		return ir.Poison{Of: t}
	default:
		return v
	}
	b.pending[name.name()] = reference{v, name.Range}
	return v
}

func (p *parser) reportMismatch(at trace.Range, v ir.Value, wanted *ir.Type) {
	p.broken = p.broken || wanted == ir.Label
	advice := ""
	if have := v.Type(); have.Kind == ir.IntKind && wanted.Kind == ir.IntKind {
		advice = ": change the type, or convert it with `trunc`"
		if have.Bits < wanted.Bits {
			advice = ": change the type, or convert it with `zext` or `sext`"
		}
	}
	p.report(at, "`%s` has the type `%s`, but is used here as `%s`%s", v, v.Type(), wanted, advice)
}

// define gives v the name in the token, or the next number if the token is empty.
func (p *parser) define(b *body, v ir.Local, nameToken token) {
	name := b.takeName(nameToken)
	v.SetName(name)
	if b.defined[name] != nil {
		p.report(nameToken.Range, "`%s` is defined twice: a name is given only once, so call this one something else", v)
		p.broken = p.broken || v.Type() == ir.Label
		return
	}
	b.defined[name] = v
	if ref, ok := b.pending[name]; ok {
		p.resolve(b, ref, v)
	}
}

func (b *body) takeName(t token) string {
	if name := t.name(); name != "" {
		if ir.IsNumbered(name) {
			number, _ := strconv.ParseInt(name, 10, 32)
			b.nextNumber = max(b.nextNumber, int(number)+1)
		}
		return name
	}
	b.nextNumber++
	return strconv.Itoa(b.nextNumber - 1)
}

// resolve points the uses of a stand-in at the real thing.
func (p *parser) resolve(b *body, ref reference, v ir.Local) {
	delete(b.pending, ref.standIn.Name())
	if ref.standIn.Type() != v.Type() {
		p.reportMismatch(ref.firstUse, v, ref.standIn.Type())
		return
	}
	for u := range ir.AllUses(ref.standIn) {
		u.Set(v)
	}
}

// startBlock starts a block with the label in the token, which may be empty.
func (p *parser) startBlock(name token) {
	b := p.body
	b.current = ir.NewBlock("")
	b.current.Origin = p.origin(name.Range)
	b.function.AddBlock(b.current)
	if name.text == "" && b.current.Index == 0 {
		// Its number is only claimed in settleEntry, as people often give it to a value.
		b.current.SetName(b.takeName(name))
		b.current.Unlabelled = true
		return
	}
	p.define(b, b.current, name)
}

// finishBody checks that every name is defined, and makes the numbers acceptable to LLVM.
func (p *parser) finishBody() {
	b := p.body
	p.settleEntry()
	for _, ref := range b.unresolved() {
		names := func(yield func(string) bool) {
			for name, v := range b.defined {
				if v.Type() == ref.standIn.Type() && !yield("%"+name) {
					return
				}
			}
		}
		p.report(ref.firstUse, "`%s` is not defined%s", ref.standIn, source.DidYouMean(ref.standIn.String(), names))
		if p.broken = p.broken || ref.standIn.Type() == ir.Label; p.givenUp() {
			return
		}
	}
	quoteNumbersOutOfOrder(b.function)
}

// unresolved returns the names that were never defined, in the order of their first use.
func (b *body) unresolved() []reference {
	return slices.SortedFunc(maps.Values(b.pending), func(x, y reference) int { return x.firstUse.Start - y.firstUse.Start })
}

// settleEntry names an entry block that has no label. A phi may call it by its
// number, or %entry.
func (p *parser) settleEntry() {
	b := p.body
	entry := b.function.Blocks[0]
	if !entry.Unlabelled {
		return
	}
	for _, name := range []string{entry.Name(), "entry"} {
		if ref, ok := b.pending[name]; ok && ref.standIn.Type() == ir.Label {
			p.resolve(b, ref, entry)
			entry.Unlabelled = name != "entry"
			entry.SetName(name)
		}
	}
	if entry.Unlabelled && !b.entryCanKeepNumber() {
		entry.Unlabelled = false
		entry.SetName(b.function.FreshName("entry"))
	}
}

// entryCanKeepNumber reports whether LLVM, reading an entry block without a
// label, would give it the number that it has here.
func (b *body) entryCanKeepNumber() bool {
	number := 0
	for _, param := range b.function.Params {
		if n, err := strconv.Atoi(param.Name()); err == nil && n >= number {
			number = n + 1
		}
	}
	name := b.function.Blocks[0].Name()
	return name == strconv.Itoa(number) && !b.knows(name)
}

// quoteNumbersOutOfOrder turns %7 into %"7" where LLVM would refuse it for
// following a higher number.
func quoteNumbersOutOfOrder(f *ir.Function) {
	next := uint64(0)
	for v := range f.Locals() {
		if !ir.IsNumbered(v.Name()) {
			continue
		}
		if number, err := strconv.ParseUint(v.Name(), 10, 31); err == nil && number >= next {
			next = number + 1
		} else {
			v.SetName(f.FreshName(v.Name()))
		}
	}
}
