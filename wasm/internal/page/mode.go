//go:build js && wasm

package page

import (
	"strings"

	"peephole/core/trace"
	"peephole/wasm/internal/browser"
	"peephole/wasm/internal/checker"
	"peephole/web/link"
)

func (p *page) wireModes() {
	p.checker = checker.New(checker.Options{
		Prefix: "check-",
		Changed: func(work checker.Work) {
			p.session.Rewrite(work.Before, work.After)
			p.session.Look(link.View{Values: work.Values})
			p.saveSoon()
			p.setBusy(true)
		},
		Replacing: p.keepTyped,
		Answered:  func() { p.setBusy(false) },
	})
	browser.ByID("mode").Enable(true)
	browser.ByID("mode").OnClick(p.switchMode)
}

func (p *page) checking() bool { return p.session.State().Mode == link.Check }

// switchMode takes the input along. A first rewrite starts as a copy of it.
func (p *page) switchMode() {
	state := p.session.State()
	p.session.Branch()
	switch input := state.Request.Input; {
	case p.checking():
		p.session.Enter(link.Playground, state.After)
	case state.After != "" || strings.Contains(input, "@src") && strings.Contains(input, "@tgt"):
		p.session.Enter(link.Check, state.After)
	default:
		p.session.Enter(link.Check, input)
	}
	p.open()
}

func (p *page) showMode() {
	label := "Check my rewrite"
	if p.checking() {
		label = "Back to the steps"
	}
	browser.ByID("mode").SetTextContent(label)
	browser.ByID("present").Show(!p.checking())
	if p.checking() && presenting() {
		p.setPresenting(false)
	}
	browser.ByID("playground").Show(!p.checking())
	browser.ByID("checker").Show(p.checking())
}

func (p *page) openChecker() {
	state := p.session.State()
	options := state.Request.Options
	options.Append = ""
	p.forget()
	p.setBusy(true)
	p.checker.Open(checker.Work{
		CheckRequest: trace.CheckRequest{Before: state.Request.Input, After: state.After, Options: options},
		Values:       state.View.Values,
		MaxCost:      state.MaxCost,
	})
}
