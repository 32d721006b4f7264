//go:build js && wasm

package page

import (
	"peephole/core/trace"
	"peephole/internal/view"
	"peephole/wasm/internal/browser"
	"peephole/wasm/internal/engine"
	"peephole/wasm/internal/gallery"
	"peephole/wasm/internal/pointer"
)

func (p *page) wireFigures() {
	p.gallery = gallery.New(browser.ByID("figure"), browser.ByID("stage"))
	p.pointer = pointer.New(browser.ByID("playground"), p.gloss)
	browser.ByID("outline").OnPick("data-remark", func(remark int) {
		if !p.outdated {
			p.agenda.Want(engine.Task{Kind: engine.Draw, Focus: p.focus, Remark: remark})
			p.work()
		}
	})
}

// illustrate shows the figures that came with the scene, or else asks the second worker for them.
func (p *page) illustrate(way course) {
	p.pointer.Forget()
	p.agenda.Drop(engine.Draw)
	browser.ByID("figure").SetClassIf("waiting", p.scene.Undrawn)
	if p.scene.Undrawn {
		p.agenda.Want(engine.Task{Kind: engine.Draw, Focus: p.scene.Focus()})
	} else {
		p.showFigures(p.scene.Figures, way == backwards || p.cause == stepped && p.scene.Observation)
	}
}

func (p *page) showFigures(figures []trace.Figure, moving bool) {
	browser.ByID("figure").SetClassIf("waiting", false)
	p.gallery.Show(figures, moving)
	sources := map[trace.LineID]int{}
	for _, figure := range figures {
		for _, run := range figure.Stacks {
			for _, state := range run.States {
				sources[state.Row] = state.Line
			}
		}
	}
	p.pointer.SetSources(sources)
}

func (p *page) replayFigure() {
	if !browser.ByID("figure").Class().Contains("waiting") { // or it would be that of another step
		p.gallery.Replay()
	}
}

// gloss explains the line that is pointed at.
func (p *page) gloss(line pointer.Line) {
	p.agenda.Drop(engine.Gloss)
	isIR := p.scene.Language == trace.IR && (line.Row != 0 || !p.scene.Reading.Expressions)
	if line == (pointer.Line{}) || p.outdated || !isIR {
		browser.ByID("gloss").Clear()
		return
	}
	steps := map[pointer.Side]int{pointer.Before: max(p.scene.Number-1, 0), pointer.After: p.scene.Last}
	request := trace.GlossRequest{Step: steps[line.Side], Row: line.Row, Line: line.Number}
	p.agenda.Want(engine.Task{Kind: engine.Gloss, Line: request})
	p.work()
}

func showGloss(gloss trace.Gloss) { browser.ByID("gloss").Draw(view.Gloss(gloss)) }
