//go:build js && wasm

package page

import (
	"strconv"

	"peephole/internal/view"
	"peephole/wasm/internal/animate"
	"peephole/wasm/internal/browser"
	"peephole/wasm/internal/motion"
)

// A course says how After gets from what it shows to a new scene.
type course int

const (
	atOnce course = iota
	forwards
	backwards
)

func (p *page) courseTo(scene view.Scene) course {
	isPrevious := scene.Function == p.scene.Function && (scene.Last == p.scene.Number-1 || p.focus.By == -1)
	switch {
	case p.held:
	case p.cause == stepped && !p.outdated && isPrevious:
		return backwards
	case scene.Number > 0 && (p.cause == stepped || p.cause == arrived && p.scene.Language != ""):
		return forwards
	}
	return atOnce
}

// planListings returns the work that turns the listings on screen into those of a scene, in parts.
func (p *page) planListings(scene view.Scene) []func() {
	before, after := browser.ByID("before"), browser.ByID("after")
	way, oldRows := p.courseTo(scene), len(p.scene.Frame.After)
	var moves []motion.Move
	var morph animate.Morph
	switch way {
	case backwards:
		moves = motion.Backward(p.scene.Frame, scene.Frame)
		morph = animate.Prepare(moves, after)
	case forwards:
		moves = motion.Forward(scene.Frame)
		animate.Stop(after) // The next motion starts where this one would end.
	case atOnce:
	}

	opening, remainder := scene, []func(){}
	if p.cause == stepped && motion.OpensInPart(scene.Frame) {
		opening.Frame = motion.Opening(scene.Frame)
		remainder = []func(){func() { before.Draw(scene.Before("")) }, func() { after.Draw(scene.After("")) }}
	}
	drawBefore := func() {
		setRows(max(scene.Rows(), oldRows))
		before.Draw(opening.Before(""))
		if way == forwards {
			morph = animate.Prepare(moves, before)
		}
	}
	drawAfter := func() {
		animate.Stop(after)
		after.Draw(opening.After(""))
		animate.Ready(moves, after)
		setRows(scene.Rows())
		p.bringOn(way) // This measures the page, so any later change would cost a second layout.
		morph.Play(after)
		if way == forwards {
			p.replayFigure()
		}
	}
	return append([]func(){drawBefore, drawAfter}, remainder...)
}

func setRows(rows int) { browser.ByID("panes").SetStyle("--rows", strconv.Itoa(rows)) }

func (p *page) drawPanes() { browser.DrawParts(p.scene.PaneParts("")) }

// replay makes After look like Before, and turns it into itself again.
func (p *page) replay() {
	p.sequel.Finish()
	if p.scene.Number > 0 {
		animate.Between(motion.Forward(p.scene.Frame), browser.ByID("before"), browser.ByID("after"))
		p.replayFigure()
	}
}
