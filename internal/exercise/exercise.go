// Package exercise grades answers. The browser grades a student's with it, and
// the server a lesson's model answers.
package exercise

import (
	"fmt"
	"strings"

	"peephole/core"
	"peephole/core/trace"
)

// Kind is what an exercise asks for. It is also the word after a lesson's ```.
type Kind string

// The kinds.
const (
	Predict Kind = "predict" // the next step
	Cheaper Kind = "cheaper" // a right rewrite within a cost
	Break   Kind = "break"   // an input on which a rewrite is wrong
)

// An Exercise is all that it takes to grade an answer.
type Exercise struct {
	Kind Kind `json:"kind"`
	// Rewrite has only a Before in [Cheaper], where the answer is its After.
	Rewrite trace.CheckRequest `json:"rewrite,omitzero"`
	MaxCost int                `json:"maxCost,omitempty"`
	// Rule is the answer to [Predict].
	Rule trace.RuleID `json:"rule,omitempty"`
}

// An Answer has the field that its kind of exercise asks for. Browsers store it as it is.
type Answer struct {
	Rule   trace.RuleID      `json:"rule,omitempty"`
	Text   string            `json:"text,omitempty"`
	Values map[string]string `json:"values,omitempty"`
}

// A Grade says whether an answer passes, and in prose why.
type Grade struct {
	Passed   bool
	Headline string
	Reason   string
}

// Grade judges an answer. One that cannot be read gives a [*trace.InputError].
func (e Exercise) Grade(answer Answer) (Grade, error) {
	switch {
	case e.Kind == Predict && answer.Rule == e.Rule:
		return Grade{Passed: true, Headline: "Right."}, nil
	case e.Kind == Predict:
		return Grade{Headline: "Not this time."}, nil
	case e.Kind == Break:
		return e.gradeInputs(answer.Values)
	case strings.TrimSpace(answer.Text) == "":
		return Grade{Headline: "Type your version first."}, nil
	}
	e.Rewrite.After = answer.Text
	check, err := core.Check(e.Rewrite)
	return GradeRewrite(check, e.MaxCost), err
}

// GradeRewrite passes any rewrite that is right and cheap enough. Where no proof
// can be had, as for a loop, it takes the tests' word, and says so.
func GradeRewrite(check trace.Check, maxCost int) Grade {
	cost := fmt.Sprintf("It costs %d, and the goal is %d or less.", check.Cost.After, maxCost)
	switch {
	case check.Status == trace.Refuted:
		return Grade{Headline: "This rewrite is wrong.", Reason: check.Reason}
	case check.Status == trace.Unsupported:
		return Grade{Headline: "This rewrite could not be checked.", Reason: check.Reason}
	case check.Cost.After > maxCost && check.Status == trace.Proved:
		return Grade{Headline: "Right, but too dear.", Reason: cost}
	case check.Cost.After > maxCost:
		return Grade{Headline: "No fault was found, but it is too dear.", Reason: cost}
	case check.Status == trace.Tested:
		return Grade{Passed: true, Headline: fmt.Sprintf("Passed on %d inputs, without a proof.", check.Tests), Reason: cost + " " + check.Reason}
	}
	return Grade{Passed: true, Headline: "Solved, and proved for all inputs.", Reason: cost}
}
