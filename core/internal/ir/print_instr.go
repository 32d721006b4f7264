package ir

import (
	"strconv"
	"strings"
)

// usualLine is in bytes.
const usualLine = 40

// A draft is a line that is being printed. It makes no string of each part.
type draft []byte

func (d draft) add(parts ...string) draft {
	for _, part := range parts {
		d = append(d, part...)
	}
	return d
}

// word adds a space and a word, unless that is empty.
func (d draft) word(word string) draft {
	if word == "" {
		return d
	}
	return d.add(" ", word)
}

func (d draft) value(v Value) draft {
	if in, ok := v.(*Instr); ok {
		return d.add("%", in.name)
	}
	return d.add(v.String())
}

func (d draft) typed(v Value) draft { return d.add(v.Type().text, " ").value(v) }

func typed(v Value) string { return string(draft(nil).typed(v)) }

func typedList(values []Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = typed(v)
	}
	return strings.Join(texts, ", ")
}

// Line returns the instruction as a line of its function.
func (in *Instr) Line() string {
	if in.Op == DebugRecord {
		return "    " + in.printRecord()
	}
	d := make(draft, 0, 2*usualLine).add("  ")
	if in.name != "" {
		d = d.value(in).add(" = ")
	}
	d = d.operation(in)
	if len(in.Attachments) > 0 {
		d = d.add(", ", joinAttachments(in.Attachments, ", "))
	}
	return string(d)
}

// Operation returns the instruction without its name and metadata: add i32 %a, 1.
func (in *Instr) Operation() string { return string(make(draft, 0, 2*usualLine).operation(in)) }

func (d draft) operation(in *Instr) draft {
	switch {
	case in.Syntax != nil:
		for i, u := range in.operands {
			d = d.add(in.Syntax[i]).value(u.value)
		}
		return d.add(in.Syntax[len(in.operands)])
	case in.Site != nil:
		return d.add(in.printCall())
	case in.Op == Unreachable:
		return d.opcode(in)
	}
	return d.opcode(in).add(" ").operands(in)
}

func (d draft) opcode(in *Instr) draft {
	return d.add(in.Op.String()).word(in.Flags.String()).word(string(in.Pred))
}

func (d draft) operands(in *Instr) draft {
	switch op := in.Op; {
	case op.IsBinary(), op == ICmp, op == FCmp:
		return d.typed(in.Operand(0)).add(", ").value(in.Operand(1))
	case op.IsCast():
		return d.typed(in.Operand(0)).add(" to ", in.typ.text)
	case op == Phi:
		d = d.add(in.typ.text)
		separator := " "
		for v, from := range in.Incoming() {
			d, separator = d.add(separator, "[ ").value(v).add(", %", from.name, " ]"), ", "
		}
		return d
	case op == Switch:
		operands := in.Operands()
		d = d.add(typedList(operands[:2]), " [")
		for i := 2; i < len(operands); i += 2 {
			d = d.word(typedList(operands[i : i+2]))
		}
		return d.word("]")
	case op == Ret && len(in.operands) == 0:
		return d.add("void")
	}
	return d.list(in)
}

// list prints the many instructions that are a list with commas.
func (d draft) list(in *Instr) draft {
	separator := ""
	if in.ElemType != nil {
		d, separator = d.add(in.ElemType.text), ", "
	} else if in.Op == Load {
		d, separator = d.add(in.typ.text), ", "
	}
	for _, u := range in.operands {
		d, separator = d.add(separator).typed(u.value), ", "
	}
	d = d.word(in.Ordering)
	for _, index := range in.Indices {
		d = d.add(", ", strconv.Itoa(index))
	}
	if in.Align != 0 {
		d = d.add(", align ", strconv.Itoa(in.Align))
	}
	if in.Op == Alloca && in.typ != Ptr {
		d = d.add(", addrspace(", strconv.Itoa(in.typ.AddrSpace), ")")
	}
	return d
}

func (in *Instr) printCall() string {
	site, rest := in.Site, in.Operands()[1:]
	args := make([]string, len(site.ArgAttrs))
	for i, attrs := range site.ArgAttrs {
		args[i] = Words(rest[i].Type().text, attrs.String(), rest[i].String())
		if site.AsMetadata[i] {
			args[i] = "metadata " + args[i]
		}
	}
	rest = rest[len(args):]
	shown := site.Signature.Elem
	if site.Signature.Variadic {
		shown = site.Signature
	}
	text := Words(site.Tail, in.Op.String(), in.Flags.String(), site.ResultAttrs.String(), shown.text,
		in.Operand(0).String()+"("+withEllipsis(strings.Join(args, ", "), site.ForwardsVarargs)+")", site.Attrs.String())
	if len(site.Bundles) > 0 {
		bundles := make([]string, len(site.Bundles))
		for i, b := range site.Bundles {
			bundles[i] = b.Tag + "(" + typedList(rest[:b.Operands]) + ")"
			rest = rest[b.Operands:]
		}
		text += " [ " + strings.Join(bundles, ", ") + " ]"
	}
	switch in.Op {
	case Invoke:
		text += " to " + typed(rest[0]) + " unwind " + typed(rest[1])
	case CallBr:
		text += " to " + typed(rest[0]) + " [" + typedList(rest[1:]) + "]"
	}
	return text
}

func (in *Instr) printRecord() string {
	rest := in.Operands()
	fields := make([]string, len(in.Record.Fields))
	for i, field := range in.Record.Fields {
		fields[i] = field.Metadata + typedList(rest[:field.Values])
		if field.IsList {
			fields[i] = "!DIArgList(" + fields[i] + ")"
		}
		rest = rest[field.Values:]
	}
	return "#dbg_" + in.Record.Kind + "(" + strings.Join(fields, ", ") + ")"
}

func (c *Expression) print() string {
	d := draft(nil).opcode(c.Instr).add(" (")
	if c.Instr.Op.IsCast() {
		return string(d.operands(c.Instr).add(")"))
	}
	return string(d.list(c.Instr).add(")"))
}
