package packing

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

type Place struct {
	Line int32
	Name string
}

type sample struct {
	Place
	Flag    bool
	Count   int
	Pair    [2]int8
	Rows    [][]Place
	Nothing []struct{}
	Maybe   *Place
	ByName  map[string][]int
}

func TestRandomValuesComeBack(t *testing.T) {
	comesBack := func(s sample) bool { return reflect.DeepEqual(Unpack[sample](Pack(s)), s) }
	if err := quick.Check(comesBack, &quick.Config{Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestEmptyIsNotNil(t *testing.T) {
	for _, want := range []sample{
		{},
		{Rows: [][]Place{nil, {}, {{}}}, Maybe: &Place{}, ByName: map[string][]int{}},
		{Place: Place{-1, "\x00\xff"}, Pair: [2]int8{0, -128}, ByName: map[string][]int{"": nil}},
	} {
		if got := Unpack[sample](Pack(want)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestOtherKindsAreRefused(t *testing.T) {
	defer func() {
		if got, want := recover(), "a float64 cannot be packed"; got != want {
			t.Errorf("got %v, want the panic %q", got, want)
		}
	}()
	Pack([]float64{1})
}
