package engine

import (
	"encoding/json"

	"peephole/core/trace"
	"peephole/internal/exercise"
	"peephole/internal/view"
	"peephole/web/link"
)

// A Query sets one task on one subject.
type Query struct {
	Subject
	Task
}

// A Subject is the text that a [Task] is about. It can be large, so an engine keeps it.
type Subject struct {
	Request trace.Request `json:"request"`
	// After is the rewrite of the request's input, for a [Check].
	After string `json:"after,omitempty"`
}

// Kind is what a [Task] asks for.
type Kind string

// The kinds of task, with the fields that each reads and those of the [Reply] that it fills.
const (
	Show     Kind = ""         // Focus → Scene
	Copy     Kind = "copy"     // Focus → Scene, and the program after its step as Output
	Convert  Kind = "convert"  // Format → Output
	Try      Kind = "try"      // Focus, Values → Trial
	Prove    Kind = "prove"    // Step → Proof
	Restore  Kind = "restore"  // Focus, Flag → Experiment
	Check    Kind = "check"    // Values, Focus.Unfold → Check, Scene, Trial
	Link     Kind = "link"     // State → its fragment as Output, which is empty if it does not fit
	Draw     Kind = "draw"     // Focus, Remark → Figures
	Gloss    Kind = "gloss"    // Line → Gloss
	Markdown Kind = "markdown" // Focus.Filter → the whole trace as Output
	Goal     Kind = "goal"     // → the Cost of the input and of the result
	Grade    Kind = "grade"    // Exercise, Answer → Grade; it has no subject
)

// A Task is one piece of work for an engine.
type Task struct {
	Kind   Kind               `json:"kind,omitempty"`
	Focus  view.Focus         `json:"focus,omitzero"`
	Format trace.Format       `json:"format,omitempty"`
	Values map[string]string  `json:"values,omitempty"`
	Step   int                `json:"step,omitempty"`
	Flag   trace.DroppedFlag  `json:"flag,omitzero"`
	Remark int                `json:"remark,omitempty"`
	Line   trace.GlossRequest `json:"line,omitzero"`

	// Hurried leaves a scene's figures out: typing leaves them to a later [Draw], and browsing keeps those on screen.
	Hurried bool `json:"hurried,omitempty"`

	Exercise *exercise.Exercise `json:"exercise,omitempty"`
	Answer   exercise.Answer    `json:"answer,omitzero"`
	// State leaves out the input, which is the subject's.
	State *link.State `json:"state,omitempty"`
}

// message is a Query on its way to the engine.
type message struct {
	Revision int `json:"revision"`
	// Subject is left out if it is that of the last message, so that stepping
	// does not copy the input.
	Subject *Subject `json:"subject,omitempty"`
	Task    Task     `json:"task"`
}

// A Reply has what its task asked for, or the faults of the subject, or a failure of the engine itself.
type Reply struct {
	Revision    int                `json:"revision"`
	Scene       view.Scene         `json:"scene,omitzero"`
	Output      string             `json:"output,omitempty"`
	Trial       view.Trial         `json:"trial,omitzero"`
	Proof       view.Proof         `json:"proof,omitzero"`
	Experiment  view.Experiment    `json:"experiment,omitzero"`
	Check       *trace.Check       `json:"check,omitempty"`
	Figures     []trace.Figure     `json:"figures,omitempty"`
	Gloss       trace.Gloss        `json:"gloss,omitzero"`
	Cost        trace.Cost         `json:"cost,omitzero"`
	Grade       exercise.Grade     `json:"grade,omitzero"`
	Diagnostics []trace.Diagnostic `json:"diagnostics,omitempty"`
	Failure     string             `json:"failure,omitempty"`
}

// A parcel is a Reply on its way to the page.
type parcel struct {
	Reply
	Tokens packedTokens `json:"tokens,omitempty"`
}

func encodeReply(reply Reply) string {
	tokens := pack(&reply.Scene.Frame)
	return encode(parcel{reply, tokens})
}

func decodeReply(text string) (Reply, error) {
	var p parcel
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return Reply{}, err
	}
	p.Tokens.unpack(&p.Scene.Frame)
	return p.Reply, nil
}

// Problems returns what stood in the way of an answer, in words for the user.
func (r Reply) Problems() []trace.Diagnostic {
	if r.Failure == "" {
		return r.Diagnostics
	}
	return []trace.Diagnostic{{Field: trace.FieldOptions, Message: "Peephole failed on this input, " +
		"through no fault of yours (" + r.Failure + "). Your text is safe, and any change tries again."}}
}

func encode[T message | parcel](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // Both types are plain data.
	}
	return string(text)
}
