package eval

import (
	"math"
	"math/big"

	"peephole/core/internal/dwarf"
)

// numbers is the domain of concrete values.
type numbers struct {
	World
	generic dwarf.Type
}

func (numbers) Constant(bits, high uint64, t dwarf.BaseType) (Value, error) {
	switch {
	case t.Bits == 0:
		return Value{}, ErrUnknown
	case isOddFloat(t.Type):
		return Value{}, ErrUnsupported
	}
	return newValue(bits, high, t.Type), nil
}

func (d numbers) Input(in Input, t dwarf.BaseType) (Value, error) {
	bits, err := d.ask(in, t.Type)
	if err != nil {
		return Value{}, err
	}
	return d.Constant(bits, 0, t)
}

func (d numbers) ask(in Input, as dwarf.Type) (uint64, error) {
	switch {
	case !in.AtEntry && in.Kind == Argument && in.Number < uint64(len(d.Args)):
		return d.Args[in.Number], nil
	case as.Bits > 0:
		return d.Ask(in, as), nil
	}
	return 0, ErrUnknown
}

func (d numbers) Load(in Input, space, address Value, t dwarf.BaseType) (Value, error) {
	if address.Type.Sign == dwarf.Float {
		return Value{}, ErrNotInteger
	}
	var halves [2]uint64
	for i, size := 0, in.Size; i < len(halves) && size > 0; i, size = i+1, size-8 {
		in.Space, in.Number, in.Size = space.Bits, d.generic.Wrap(address.Bits+8*uint64(i)), min(size, 8)
		bits, err := d.ask(in, t.Type)
		if err != nil {
			return Value{}, err
		}
		halves[i] = dwarf.Type{Bits: 8 * in.Size}.Wrap(bits)
	}
	return d.Constant(halves[0], halves[1], t)
}

func (numbers) Unary(code dwarf.Opcode, a Value) (Value, error) {
	switch {
	case a.Type.Sign == dwarf.Float:
		return floatUnary(code, a)
	case a.isWide():
		return wideUnary(code, a), nil
	}
	return Value{Bits: a.Type.Unary(code, a.Bits), Type: a.Type}, nil
}

func (d numbers) Binary(code dwarf.Opcode, a, b Value) (v Value, err error) {
	switch {
	case a.Type != b.Type:
		return v, ErrMixedTypes
	case a.Type.Sign == dwarf.Float:
		v, err = floatBinary(code, a, b)
	case a.isWide():
		v, err = wideBinary(code, a, b)
	default:
		v.Type = a.Type
		v.Bits, err = a.Type.Binary(code, a.Bits, b.Bits)
	}
	if code.IsComparison() {
		v.Type = d.generic
	}
	return v, err
}

// Convert extends an integer by the sign of the type that it leaves.
func (d numbers) Convert(a Value, to dwarf.BaseType) (Value, error) {
	if _, err := d.Constant(0, 0, to); err != nil {
		return Value{}, err
	}
	switch fromFloat, toFloat := a.Type.Sign == dwarf.Float, to.Sign == dwarf.Float; {
	case fromFloat && toFloat:
		return FloatValue(a.float(), to.Type), nil
	case fromFloat && (math.IsNaN(a.float()) || math.IsInf(a.float(), 0)):
		return Value{}, ErrUnsupported
	case fromFloat:
		whole, _ := big.NewFloat(a.float()).Int(nil)
		return fromBig(whole, to.Type), nil
	case toFloat:
		return integerToFloat(a.big(a.Type.Sign != dwarf.Unsigned), to.Type), nil
	case a.isWide() || to.Bits > 64:
		return fromBig(a.big(a.Type.Sign == dwarf.Signed), to.Type), nil
	case a.Type.Sign == dwarf.Signed:
		return newValue(uint64(a.Type.Int(a.Bits)), 0, to.Type), nil
	}
	return newValue(a.Bits, 0, to.Type), nil
}

func (d numbers) Reinterpret(a Value, as dwarf.BaseType) (Value, error) {
	if as.Bits > 0 && as.Bits != a.Type.Bits {
		return Value{}, ErrMixedTypes
	}
	return d.Constant(a.Bits, a.High, as)
}

func (numbers) TypeOf(a Value) dwarf.BaseType { return dwarf.BaseType{Type: a.Type} }
