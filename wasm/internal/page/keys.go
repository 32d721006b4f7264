//go:build js && wasm

package page

import "peephole/wasm/internal/browser"

// key handles the keys that work all over the page.
func (p *page) key(key browser.Key) {
	if key.Name == "Escape" {
		closePopup()
	}
	if key.Target().Matches("input:not([type=checkbox], [type=range]), textarea, select") {
		return // It is typing.
	}
	switch by := direction(key); {
	case key.Name == "?":
		showHelp()
	case by != 0 && !key.Shifted() && !p.checking() && !key.Target().Matches("[type=range]"):
		key.PreventDefault()
		p.seek(by)
	case root().QuerySelector("dialog[open]") == nil:
		p.presentingKey(key)
	}
}

// direction returns -1 for the left arrow, +1 for the right, and 0 for any other key.
func direction(key browser.Key) int {
	return map[string]int{"ArrowLeft": -1, "ArrowRight": 1}[key.Name]
}
