package markup

import (
	"reflect"
	"testing"

	"github.com/a-h/templ"
)

func TestRewordingsLeadToTheirNodes(t *testing.T) {
	const hostile = `<b>&amp;"'&lt;`
	old := `one<p class="x"><input id="a"><code>@f</code> in <i></i>two</p>three`
	fresh := `one<p class="x"><input id="a"><code>` + templ.EscapeString(hostile) + `</code> in <i></i>2</p>3`
	want := []Rewording{{4, []int{1, 1, 0}, "@f", hostile}, {9, []int{1, 4}, "two", "2"}, {11, []int{2}, "three", "3"}}
	if got, ok := Rewordings(old, fresh); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %t; want %v", got, ok, want)
	}
}

func TestOnlyTextIsReworded(t *testing.T) {
	const old = `<p class="x">a<i>b</i></p>`
	for _, fresh := range []string{
		"", "a", old + "c", old + "<p></p>", `<p class="y">a<i>b</i></p>`, `<p class="x">a<i></i></p>`, `<p class="x"><i>b</i>a</p>`, "<p",
	} {
		if got, ok := Rewordings(old, fresh); ok {
			t.Errorf("%q is taken for a rewording: %v", fresh, got)
		}
		if got, ok := Rewordings(fresh, old); ok {
			t.Errorf("%q is taken to be reworded: %v", fresh, got)
		}
	}
}
