// Package packing turns plain data into bytes and back, for two copies of one
// program. Both know the type, so the bytes hold no names: only each number,
// and each length before what it counts. Of every kind, 0 is the zero value.
//
// In wasm, reading a scene as JSON would take a tenth of a keystroke.
package packing

import (
	"encoding/binary"
	"fmt"
	"reflect"
)

// Pack takes booleans, signed integers and strings, and whatever is made of them
// with exported fields and no interfaces. It panics on anything else.
func Pack[T any](value T) []byte {
	var w writer
	w.write(reflect.ValueOf(value))
	return w.data
}

// Unpack returns the value that [Pack] was given. It trusts that the bytes are of a T.
func Unpack[T any](data []byte) (value T) {
	r := reader{data: data, text: string(data)}
	r.fill(reflect.ValueOf(&value).Elem())
	return value
}

type writer struct{ data []byte }

func (w *writer) number(n int64) { w.data = binary.AppendVarint(w.data, n) }

func (w *writer) write(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // Fields would also describe each one.
			w.write(v.Field(i))
		}
	case v.CanInt():
		w.number(v.Int())
	case v.IsZero():
		w.number(0)
	case kind == reflect.Bool:
		w.number(1)
	case kind == reflect.Pointer:
		w.number(1)
		w.write(v.Elem())
	case kind == reflect.String:
		w.length(v)
		w.data = append(w.data, v.String()...)
	case kind == reflect.Slice, kind == reflect.Array:
		w.length(v)
		for i := range v.Len() {
			w.write(v.Index(i))
		}
	case kind == reflect.Map:
		w.length(v)
		for entry := v.MapRange(); entry.Next(); {
			w.write(entry.Key())
			w.write(entry.Value())
		}
	default:
		panic(fmt.Sprintf("a %s cannot be packed", v.Type()))
	}
}

// length writes one more, which tells empty from nil.
func (w *writer) length(v reflect.Value) { w.number(int64(v.Len()) + 1) }

type reader struct {
	data []byte
	// text is a copy of data, which all the strings share.
	text string
	at   int
}

func (r *reader) fill(v reflect.Value) {
	kind := v.Kind()
	if kind == reflect.Struct {
		for i := range v.NumField() { //nolint:modernize // Fields would also describe each one.
			r.fill(v.Field(i))
		}
		return
	}
	n, size := binary.Varint(r.data[r.at:])
	r.at += size
	if n == 0 {
		return
	}
	switch length := int(n - 1); kind {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		r.fill(v.Elem())
	case reflect.String:
		v.SetString(r.text[r.at : r.at+length])
		r.at += length
	case reflect.Slice, reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), length, length))
		}
		for i := range length {
			r.fill(v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range length {
			key := r.read(v.Type().Key())
			v.SetMapIndex(key, r.read(v.Type().Elem()))
		}
	default:
		v.SetInt(n)
	}
}

func (r *reader) read(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	r.fill(v)
	return v
}
