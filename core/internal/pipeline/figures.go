package pipeline

import (
	"peephole/core/internal/rewrite"
	"peephole/core/trace"
)

// An illustrator makes the figures that any step of a language has, whatever its pass.
type illustrator interface {
	// look is called with the program as it is before the step, and again after it.
	look()
	// figures puts its own among those that the pass drew, the most telling first.
	figures(ofPass []trace.Figure) []trace.Figure
}

// StepFigures runs the passes again to draw a step, which the frame shows. Step 0 is the input.
func (j *Job) StepFigures(number int, step trace.Step, frame trace.Frame) ([]trace.Figure, error) {
	p, err := j.freshProgram()
	if err != nil {
		return nil, err
	}
	artist := p.illustrator(step, frame)
	easel := &rewrite.Easel{Request: trace.FigureRequest{Step: number}}
	var figures []trace.Figure
	err = j.runUntil(number, p, &rewrite.Journal{Easel: easel}, func(at int) {
		if at == number-1 || at == number {
			artist.look()
		}
		if at == number {
			figures = artist.figures(easel.Figures)
		}
	})
	return figures, err
}

// RemarkFigures runs the passes again to draw a remark, counting from 1.
func (j *Job) RemarkFigures(number int) ([]trace.Figure, error) {
	// Only a run that writes everything down makes remarks.
	easel := &rewrite.Easel{Request: trace.FigureRequest{Remark: number}}
	_, _, err := j.record(easel)
	return easel.Figures, err
}
