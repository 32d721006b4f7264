//go:build js && wasm

package page

import (
	"slices"
	"strconv"
	"time"

	"honnef.co/go/js/dom/v2"

	"peephole/core/trace"
	"peephole/internal/view"
	"peephole/wasm/internal/animate"
	"peephole/wasm/internal/browser"
	"peephole/wasm/internal/motion"
)

func (p *page) wireStage() {
	browser.ByID("again").OnClick(p.replay)
	browser.ByID("copy").OnClick(func() { p.ask(copying) })
	browse := func(id, attribute string, change func(int)) {
		browser.ByID(id).OnPick(attribute, func(n int) {
			if !p.outdated {
				change(n)
				p.ask(browsed)
			}
		})
	}
	browse("panes", "data-unfold", func(id int) { p.focus.Unfold = append(p.focus.Unfold, trace.LineID(id)) })
	browse("outline", "data-list-step", func(step int) { p.focus.ListedStep = step })
	browse("outline", "data-list-remark", func(remark int) { p.focus.ListedRemark = remark })
}

// show draws the parts of a scene, except After. The function that it returns adds that and the figure,
// scrolls and starts the motion. It measures the page, so any later change would cost a second layout.
func (p *page) show(scene view.Scene, parts []view.Part) (finish func()) {
	old, after := p.scene, browser.ByID("after")
	backwards := p.cause == stepped && !p.outdated && scene.Function == old.Function &&
		(scene.Last == old.Number-1 || p.focus.By == -1)
	moves, play := p.planMotion(scene, backwards)

	p.scene = scene
	late := slices.IndexFunc(parts, func(part view.Part) bool { return part.ID == "after" })
	browser.DrawParts(slices.Concat(parts[:late], parts[late+1:]))
	root().SetAttribute("data-traits", scene.Traits())
	p.showOptions()
	markEntry(old.Number, scene.Number)
	setRows(max(scene.Rows(), len(old.Frame.After)))
	p.outdateStudy()
	if p.cause == stepped {
		browser.ByID("announcement").SetTextContent(scene.Announcement())
	}
	return func() {
		animate.Stop(after)
		after.Draw(parts[late].Content)
		animate.Ready(moves, after)
		setRows(scene.Rows())
		p.bringOn(backwards)
		play()
	}
}

// planMotion returns the way from the listing on screen to that of a scene. Typing has none.
func (p *page) planMotion(scene view.Scene, backwards bool) (moves []motion.Move, play func()) {
	switch after := browser.ByID("after"); {
	case p.held:
	case backwards:
		moves = motion.Backward(p.scene.Frame, scene.Frame)
		undo := animate.Prepare(moves, after)
		return moves, func() { undo.Play(after) }
	case scene.Number > 0 && (p.cause == stepped || p.cause == arrived && p.scene.Language != ""):
		moves = motion.Forward(scene.Frame)
		return moves, func() {
			animate.Prepare(moves, browser.ByID("before")).Play(after)
			p.replayFigure()
		}
	}
	return nil, func() {}
}

// bringOn adds the figure and scrolls to the step, unless the user is busy within it.
func (p *page) bringOn(backwards bool) {
	if p.cause == browsed || p.cause == copying {
		return
	}
	p.illustrate(backwards)
	revealStep()
	if p.cause != stepped {
		return
	}
	bringStageIntoView()
	if motion.OpensInPart(p.scene.Frame) {
		browser.AfterNextFrame(p.drawPanes)
	}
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

func markEntry(old, current int) {
	if entry := browser.Find(view.EntryID(old)); entry.Truthy() {
		entry.RemoveAttribute("aria-current")
	}
	if entry := browser.Find(view.EntryID(current)); entry.Truthy() {
		entry.SetAttribute("aria-current", "step")
	}
}

// revealStep scrolls to the step in the list, and to its changed rows, with both panes alike.
func revealStep() {
	outline, before, after := browser.ByID("list"), browser.ByID("before-viewport"), browser.ByID("after-viewport")
	if current := outline.QuerySelector("[aria-current]"); current != nil {
		outline.Reveal(current, current)
	}
	for _, panes := range [][2]*browser.Element{{before, after}, {after, before}} {
		leader, follower := panes[0], panes[1]
		if changed := leader.QuerySelectorAll(".changed, .noted"); len(changed) > 0 {
			leader.Reveal(changed[0], changed[len(changed)-1])
			follower.Set("scrollTop", leader.Get("scrollTop"))
		}
	}
}

// bringStageIntoView is for one column, where the editor is above the step and the list below it.
func bringStageIntoView() {
	window, stage := dom.GetWindow(), browser.ByID("stage").GetBoundingClientRect()
	isCutOff := stage.Top() < 0 || browser.ByID("panes").GetBoundingClientRect().Bottom() > float64(window.InnerHeight())
	if isCutOff && !embedded() {
		window.ScrollBy(0, int(stage.Top()))
	}
}

// copyText answers on the button with the given ID.
func copyText(text, id string) {
	browser.Copy(text, func(copied bool) {
		if !copied {
			browser.Notify("The browser did not allow copying. Select the text and copy it yourself.")
			return
		}
		button := browser.ByID(id)
		button.SetTextContent("Copied")
		time.AfterFunc(2*time.Second, func() { button.SetTextContent("Copy") })
	})
}
