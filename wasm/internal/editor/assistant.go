//go:build js && wasm

package editor

import (
	"strconv"
	"strings"
	"syscall/js"

	"honnef.co/go/js/dom/v2"

	"peephole/core"
	"peephole/core/trace"
	"peephole/internal/view"
	"peephole/wasm/internal/browser"
)

// An assistant explains the word at the caret, and offers to finish one that is being typed.
type assistant struct {
	panel  *browser.Element
	editor *Editor
	help   trace.Assistance
	chosen int
	// caret is where the help was asked for, in units of UTF-16.
	caret int
}

// Assist makes the element with the given ID help whichever of the editors has the caret.
func Assist(id string, editors ...*Editor) {
	a := &assistant{panel: browser.ByID(id), editor: editors[0]}
	for _, e := range editors {
		e.area.On("input", func(event dom.Event) {
			kind := event.Underlying().Get("inputType").String()
			a.update(e, kind == "insertText" || kind == "insertCompositionText" || strings.HasPrefix(kind, "deleteContent"))
		})
		e.area.OnKey(a.key)
		e.area.On("blur", func(dom.Event) { a.close() })
		for _, name := range []string{"selectionchange", "keyup", "click"} {
			e.area.On(name, func(dom.Event) {
				if e != a.editor || e.area.Get("selectionEnd").Int() != a.caret {
					a.update(e, false)
				}
			})
		}
	}
	// The editor must keep the focus, or the list would close before the click.
	a.panel.On("mousedown", func(event dom.Event) {
		if i, ok := browser.Number(event.Target(), "data-completion"); ok {
			event.PreventDefault()
			a.accept(i)
		}
	})
	a.update(a.editor, a.editor.area.Matches(":focus"))
}

// update offers completions only while typing, and not for a whole word, so
// that Tab and the arrows otherwise keep their meaning.
func (a *assistant) update(e *Editor, typing bool) {
	a.editor, a.caret, a.help, a.chosen = e, e.area.Get("selectionEnd").Int(), trace.Assistance{}, 0
	if a.panel.Call("checkVisibility").Bool() {
		a.help = core.Assist(e.text.Content, e.text.Offset(a.caret))
	}
	if !typing || a.help.Explanation != "" {
		a.help.Completions = nil
	}
	a.draw()
}

func (a *assistant) close() {
	a.help.Completions = nil
	a.draw()
}

func (a *assistant) draw() {
	a.panel.Draw(view.Assistance(a.help, a.chosen))
	area := a.editor.area
	if len(a.help.Completions) == 0 {
		area.RemoveAttribute("aria-controls")
		area.RemoveAttribute("aria-activedescendant")
		return
	}
	option := "completion-" + strconv.Itoa(a.chosen)
	area.SetAttribute("aria-autocomplete", "list")
	area.SetAttribute("aria-controls", "completions")
	area.SetAttribute("aria-activedescendant", option)
	browser.Find("completions").Set("scrollLeft", browser.Find(option).Get("offsetLeft").Int()-60)
}

func (a *assistant) key(key browser.Key) {
	count := len(a.help.Completions)
	if count == 0 || key.Shifted() {
		return
	}
	switch key.Name {
	case "ArrowDown":
		a.chosen = (a.chosen + 1) % count
		a.draw()
	case "ArrowUp":
		a.chosen = (a.chosen + count - 1) % count
		a.draw()
	case "Tab":
		a.accept(a.chosen)
	case "Escape":
		a.close()
	default:
		return
	}
	key.PreventDefault()
}

// accept types the completion over the word, so that undo takes it back.
func (a *assistant) accept(i int) {
	text, word := a.editor.text, a.help.Word
	a.editor.area.Call("setSelectionRange", text.Units(word.Start), text.Units(word.End))
	js.Global().Get("document").Call("execCommand", "insertText", false, a.help.Completions[i].Text)
	a.close()
}
