package parse

import (
	"cmp"
	"slices"
	"strings"

	"peephole/core/internal/ir"
	"peephole/core/internal/source"
	"peephole/core/trace"
)

// function reads a declaration or a definition. One with a broken line loses its
// body, so that the others can still be checked.
func (p *parser) function() {
	wasBroken, b := p.broken, newBody(&ir.Function{}, p.namesAhead())
	p.broken = false
	isDefinition := p.at("define")
	p.statement(func() { p.header(b) })
	if isDefinition && p.broken {
		p.skipBody()
	} else if isDefinition {
		p.functionBody(b)
	}
	if p.broken {
		b.function.Blocks = nil
	}
	p.broken = wasBroken
}

// namesAhead guesses how many names the function that starts here defines, since growing
// their table is slow. It looks no further than the next function, and so stays linear.
func (p *parser) namesAhead() int {
	if !p.at("define") {
		return 0
	}
	text, _, _ := strings.Cut(p.input.Text[p.tok.End:], "define")
	text, _, _ = strings.Cut(text, "\n}")
	return min(strings.Count(text, "\n"), source.MaxInstructions)
}

func (p *parser) functionBody(b *body) {
	f := b.function
	p.body = b
	for !p.accept("}") && !p.givenUp() {
		if p.tok.kind == endOfInput || p.at("define") || p.at("declare") {
			if p.previous.text == "..." { // The brace is among what was left out.
				break
			}
			p.report(f.Origin.Range, "the function `%s` has no closing `}`: add one after its last line", f)
			p.broken = true
			return
		}
		p.statement(p.bodyLine)
	}
	switch {
	case p.broken, p.givenUp():
	case b.elided || p.looksElided(b):
		p.noteElision(b, f.Origin.Range)
		if len(f.Blocks) == 0 {
			p.startBlock(token{Range: p.previous.Range})
		}
		p.elided = append(p.elided, b)
	case len(f.Blocks) == 0:
		p.report(f.Origin.Range, "the function `%s` is empty: it needs at least a `ret`", f)
	default:
		p.finishBody()
	}
}

// skipBody skips a function whose header is broken, as its lines cannot be checked.
func (p *parser) skipBody() {
	for p.tok.kind != endOfInput && !p.at("define") {
		if t := p.advance(); t.text == "}" && t.startsLine {
			return
		}
	}
}

func (p *parser) header(b *body) {
	f := b.function
	isDefinition := p.advance().text == "define"
	for !isDefinition && p.tok.kind == metadataName {
		f.Attachments = append(f.Attachments, p.attachment())
	}
	p.pointee = nil
	start := p.tok.Start
	f.ResultAttrs = p.attributes(beforeFunction)
	result := p.typ()
	p.checkAttributes(f.ResultAttrs, result, start)
	p.checkLinkage(f.ResultAttrs, isDefinition, start)
	if result.Kind == ir.FunctionKind || result == ir.Label || result == ir.MetadataType {
		p.fail(p.since(start), "a function cannot return `%s`", result)
	}
	name := p.expectKind(globalName, "the function's name, such as `@f`")
	f.Origin = p.origin(name.Range)
	f.Signature = p.parameters(b, result, isDefinition)
	if !isDefinition && lacksZeroFlag(name.text, len(f.Params)) {
		f.Params = append(f.Params, ir.NewParam(ir.Bool, ""))
		f.Signature = p.module.Function(result, []*ir.Type{f.Params[0].Type(), ir.Bool}, false)
	}
	p.pointee = nil
	f.Attrs = withImplied(p.attributes(afterFunction))
	if !isDefinition && debugIntrinsic(name.text) != "" {
		return // its calls become records
	}
	f.Global = p.defineGlobal(name, addrSpaceIn(f.Attrs, p.module.Layout.ProgramSpace))
	p.noteComdat(f.Global, f.Attrs)
	p.module.AddFunction(f)
	if isDefinition {
		for p.tok.kind == metadataName {
			f.Attachments = append(f.Attachments, p.attachment())
		}
		p.expect("{")
	}
}

func (p *parser) checkLinkage(attrs ir.Attrs, isDefinition bool, start int) {
	if len(attrs) == 0 || !slices.Contains(attributeWords[attrs[0].Name], linkage) {
		return
	}
	switch name := attrs[0].Name; {
	case name == "common", name == "appending", name == "extern_weak" && isDefinition:
		p.report(p.since(start), "this function cannot be `%s`: remove that", name)
	case !isDefinition && name != "external" && name != "extern_weak":
		p.report(p.since(start), "a function that is `%s` needs a body: remove that word, or `define` it", name)
	}
}

func (p *parser) parameters(b *body, result *ir.Type, isDefinition bool) *ir.Type {
	var types []*ir.Type
	variadic := false
	p.expect("(")
	p.list(")", func() {
		if variadic {
			p.fail(p.previous.Range, "`...` comes after all the other parameters")
		}
		if variadic = p.accept("..."); variadic {
			return
		}
		if next := p.peek().text; p.tok.kind == localName && p.namedTypes[p.tok.name()] == nil && (next == "," || next == ")") && isDefinition {
			p.fail(p.tok.Range, "a type is missing before %s, as in `i32 %s`", source.Quote(p.tok.text), p.tok.text)
		}
		param := ir.NewParam(p.valueType(), "")
		if t := param.Type(); t == ir.Label || t == ir.MetadataType && isDefinition {
			p.fail(p.previous.Range, "a parameter cannot have the type `%s`", t)
		}
		param.Attrs = p.valueAttributes(param.Type())
		var name token
		if p.tok.kind == localName {
			name = p.advance()
		}
		if isDefinition {
			p.define(b, param, name)
		}
		b.function.Params = append(b.function.Params, param)
		types = append(types, param.Type())
	})
	return p.module.Function(result, types, variadic)
}

// bodyLine reads a label, an instruction or a debug record.
func (p *parser) bodyLine() {
	switch {
	case p.tok.kind == label:
		p.startBlock(p.advance())
	case p.at("..."):
		p.elision()
	case p.at("uselistorder"):
		p.skipUseListOrder()
	default:
		p.instructionLine()
	}
}

func (p *parser) instructionLine() {
	b, start, previousEnd := p.body, p.tok.Start, p.previous.End
	var name token
	if p.tok.kind == localName {
		name = p.advance()
		p.expect("=")
	}
	if b.current == nil || b.current.IsEnded() {
		blockName := token{Range: p.tok.Range}
		// In a whole function LLVM counts the blocks, whatever the comments say.
		if b == p.bare || b.elided {
			blockName = cmp.Or(p.oldLabel(previousEnd, start), blockName)
		}
		p.startBlock(blockName)
	}
	in := p.instruction()
	if in.Op == ir.DebugRecord {
		p.records = append(p.records, in)
	} else {
		in.Attachments = p.attachments()
	}
	in.Origin = p.origin(p.since(start))
	if !p.atEndOfInstruction() {
		p.refuseForeignComment()
		p.fail(p.tok.Range, "`%s` is complete before this %s: remove it, or start a new line", in.Op, source.Quote(p.tok.text))
	}
	b.current.Insert(in, nil)
	switch {
	case in.Type() != ir.Void:
		p.define(b, in, name)
	case name.kind == localName:
		p.fail(name.Range, "this `%s` gives no value, so it cannot be named: remove %s", in.Op, source.Quote(name.text+" ="))
	}
	p.checkSize(in.Origin.Range)
}

func (p *parser) checkSize(at trace.Range) {
	if p.module.Size() > source.MaxInstructions && !p.overLimit {
		p.overLimit = true
		p.report(at, "the input makes more than the limit of %d instructions", source.MaxInstructions)
	}
}

func (p *parser) attachments() []ir.Attachment {
	var list []ir.Attachment
	for p.at(",") && p.peek().kind == metadataName {
		p.advance()
		list = append(list, p.attachment())
	}
	return list
}

// atEndOfInstruction allows for several instructions on one line.
func (p *parser) atEndOfInstruction() bool {
	_, isOpcode := ir.OpcodeNames[p.tok.text]
	return p.tok.startsLine || p.tok.kind == endOfInput || p.tok.kind == label || p.at("}") || p.at("...") ||
		isOpcode || tailMarkers[p.tok.text] || p.peek().text == "="
}
