package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"peephole/core"
	"peephole/core/trace"
)

const mostInputs = 24

// A Trial is what a [Scene] computes on chosen inputs. It has only the lines
// that the scene shows. The zero Trial shows nothing.
type Trial struct {
	Inputs []trace.Input
	Before trace.Run
	After  trace.Run
	// Parting holds the rows of Before and After at which the two differ, if they are known.
	Parting [2]trace.LineID
}

// Try runs the scene's program. That replays the passes, so it can take far
// longer than composing the scene did.
func (s Scene) Try(handle *core.Handle, inputs map[string]string) (Trial, error) {
	values, err := handle.Values(trace.ValuesRequest{Step: s.Number, Function: s.Function, Inputs: inputs})
	if err == nil && s.Number < s.Last {
		var end trace.Values
		end, err = handle.Values(trace.ValuesRequest{Step: s.Last, Function: s.Function, Inputs: inputs})
		values.After = end.After
	}
	if err != nil {
		return Trial{}, err
	}
	return newTrial(values, s.Frame), nil
}

func newTrial(values trace.Values, frame trace.Frame) Trial {
	trial := Trial{Before: visiblePart(values.Before, frame.Before), After: visiblePart(values.After, frame.After)}
	for _, input := range slices.Concat(values.Before.Inputs, values.After.Inputs) {
		known := slices.ContainsFunc(trial.Inputs, func(other trace.Input) bool { return other.Name == input.Name })
		if !known && len(trial.Inputs) < mostInputs {
			trial.Inputs = append(trial.Inputs, input)
		}
	}
	return trial
}

func visiblePart(run trace.Run, rows []trace.Row) trace.Run {
	visible := map[trace.LineID]bool{}
	for _, row := range rows {
		visible[row.ID] = row.Folded == 0
	}
	run.Inputs = nil
	run.Lines = slices.DeleteFunc(slices.Clone(run.Lines), func(line trace.LineValue) bool { return !visible[line.Row] })
	return run
}

// Parts returns what shows the trial of a frame, among the elements whose IDs start with the prefix.
func (t Trial) Parts(prefix string, frame trace.Frame) []Part {
	return []Part{
		{prefix + "before-values", margin(beside(frame.Before, t.Before), t.Parting[0])},
		{prefix + "after-values", margin(beside(frame.After, t.After), t.Parting[1])},
		{prefix + "inputs", trialInputs(prefix, t.Inputs)},
		{prefix + "results", results(t)},
		{prefix + "notes", trialNotes(t.notes(), t.Before.Output, t.After.Output)},
	}
}

// notes says what is wrong with the inputs, and then what there is to say of the results.
func (t Trial) notes() []string {
	var notes []string
	for _, input := range t.Inputs {
		if input.Problem != "" {
			notes = append(notes, fmt.Sprintf("`%s`: %s", input.Name, input.Problem))
		}
	}
	before, after := noteOn(t.Before), noteOn(t.After)
	switch {
	case len(notes) > 0:
		return notes
	case before != "" && before == after:
		return []string{before}
	}
	if before != "" {
		notes = append(notes, "Before: "+before)
	}
	if after != "" {
		notes = append(notes, "After: "+after)
	}
	return notes
}

// noteOn also speaks of poison in view that never reaches the result.
func noteOn(run trace.Run) string {
	for _, line := range run.Lines {
		if line.Outcome == trace.Poison {
			return cmp.Or(run.Note, line.Note)
		}
	}
	return run.Note
}

// A valuedRow has an empty value if it is a fold, or did not run.
type valuedRow struct {
	row   trace.Row
	value trace.LineValue
}

func beside(rows []trace.Row, run trace.Run) []valuedRow {
	if run.Outcome == "" {
		return nil
	}
	values := map[trace.LineID]trace.LineValue{}
	for _, line := range run.Lines {
		values[line.Row] = line
	}
	valued := make([]valuedRow, len(rows))
	for i, row := range rows {
		valued[i] = valuedRow{row, values[row.ID]}
	}
	return valued
}

// width says how much room the longest value needs.
func width(rows []valuedRow) string {
	longest := 0
	for _, v := range rows {
		longest = max(longest, utf8.RuneCountInString(v.value.Text))
	}
	switch {
	case longest > 12:
		return "64-bit"
	case longest > 6:
		return "32-bit"
	}
	return "small"
}

func (v valuedRow) tooltip() string {
	words := v.value.Text
	if v.value.Times > 1 {
		words += fmt.Sprintf(", the last of %d times", v.value.Times)
	}
	return Unquoted(strings.TrimSpace(words + "\n" + v.value.Note))
}
