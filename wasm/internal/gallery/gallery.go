//go:build js && wasm

// Package gallery shows the figures of a step or a remark, one at a time.
package gallery

import (
	"slices"
	"strconv"
	"strings"
	"syscall/js"

	"honnef.co/go/js/dom/v2"

	"peephole/core/trace"
	"peephole/internal/view"
	"peephole/wasm/internal/animate"
	"peephole/wasm/internal/browser"
)

// A Gallery is the figure's card.
type Gallery struct {
	card, stage *browser.Element
	view.Gallery
	// preferred is the title that the user last picked, which later steps keep if they can.
	preferred string
	// room is the size of the card that the figure was fitted to.
	room [2]float64
}

// New takes over the card, and arranges the stage around it.
func New(card, stage *browser.Element) *Gallery {
	g := &Gallery{card: card, stage: stage}
	g.card.OnPick("data-figure", func(i int) {
		if i < len(g.Figures) {
			g.Shown, g.preferred = i, g.Figures[i].Title
			g.morph()
		}
	})
	g.card.On("click", func(event dom.Event) {
		switch {
		case len(g.Figures) == 0:
		case event.Target().Closest("#figure-words") != nil:
			g.InWords = !g.InWords
			g.draw()
		case event.Target().Closest("#figure-enlarge") != nil:
			g.Enlarged = !g.Enlarged
			g.draw()
		case event.Target().Closest("#figure-save") != nil:
			g.save()
		}
	})
	resized := browser.Callback(func(js.Value) {
		if g.size() != g.room {
			g.fit()
		}
	})
	js.Global().Get("ResizeObserver").New(resized).Call("observe", g.card.Value)
	return g
}

func (g *Gallery) size() [2]float64 { return [2]float64{g.card.OffsetWidth(), g.card.OffsetHeight()} }

// Show replaces the figures. If it is to move, what they share with the old ones glides to its place.
func (g *Gallery) Show(figures []trace.Figure, moving bool) {
	g.Figures = figures
	g.Shown = max(slices.IndexFunc(figures, func(f trace.Figure) bool { return f.Title == g.preferred }), 0)
	if moving {
		g.morph()
	} else {
		g.draw()
	}
}

// Replay makes After look like Before and turns it into itself again, if the figure has both.
func (g *Gallery) Replay() {
	if sides := g.card.QuerySelectorAll(".panel:has(.moment) svg"); len(sides) == 2 {
		animate.Shapes(browser.Wrap(sides[0].Underlying())).MoveIn(browser.Wrap(sides[1].Underlying()))
	}
}

func (g *Gallery) morph() {
	old := g.lastPanel()
	var shapes animate.Layout
	if old != nil {
		shapes = animate.Shapes(old)
	}
	g.draw()
	if panel := g.lastPanel(); panel != nil && old != nil {
		shapes.MoveIn(panel)
	}
}

func (g *Gallery) lastPanel() *browser.Element {
	if panel := g.card.QuerySelector(".panels:not(.abreast, :has(.moment)), .panel:last-child svg"); panel != nil {
		return browser.Wrap(panel.Underlying())
	}
	return nil
}

func (g *Gallery) draw() {
	g.card.Draw(view.Figure(g.Gallery))
	g.stage.SetClass(g.StageClass())
	g.fit()
}

// fit scales the figure to its room, and then scrolls to what is marked.
func (g *Gallery) fit() {
	found := g.card.QuerySelector(".panels:not(.in-words)")
	if found == nil {
		return
	}
	// Each change of scale would lay out every shape again, and the panels know their size without them.
	g.card.SetClassIf("measuring", true)
	scale := scaleFor(browser.Wrap(found.Underlying()), browser.Find("figure-canvas"))
	g.card.SetStyle("--fit", strconv.FormatFloat(scale, 'f', 2, 64))
	g.card.SetClassIf("measuring", false)
	browser.BeforeNextFrame(func() { // This lays the shapes out, which is as much work again.
		g.room = g.size()
		g.centre()
	})
}

func (g *Gallery) centre() {
	if marked := g.card.QuerySelectorAll(".panels:not(.in-words) .panel:is(:last-child, :not(:has(.moment))) .shape[data-mark]"); len(marked) > 0 {
		browser.Find("figure-canvas").Centre(marked[0], marked[len(marked)-1])
	}
}

// scaleFor fills the canvas as far as the panels stay readable. Their offset size leaves out their present scale.
func scaleFor(panels, canvas *browser.Element) float64 {
	const smallest, largest, padding = 0.75, 1.6, 24
	height := canvas.OffsetHeight() - padding
	if caption := canvas.QuerySelector(".caption"); caption != nil {
		height -= caption.GetBoundingClientRect().Height()
	}
	fit := min(height/panels.OffsetHeight(), (canvas.OffsetWidth()-padding-8)/panels.OffsetWidth())
	return min(max(fit-0.005, smallest), largest)
}

func (g *Gallery) save() {
	figure := g.Figures[g.Shown]
	name := strings.ReplaceAll(strings.ToLower(figure.Title), " ", "-") + ".svg"
	browser.Download(name, "image/svg+xml", browser.Render(view.FigureFile(figure)))
}
