package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"peephole/core/trace"
)

// Clean returns the file without what copying adds to code in any language: a
// Markdown fence and the prose around it, line numbers down the left, and the
// spaces, dashes and quotes of a typesetter. The result keeps its places: its
// [File.Reject] and [File.Line] point into the text that the user wrote.
func (f *File) Clean() *File {
	if f.original != nil {
		return f
	}
	text, shifts := plainCharacters(withoutMargins(f.Text))
	return &File{Text: text, original: f, shifts: shifts}
}

const headLength = 64 << 10

// Head returns the start of a text, cleaned. It is enough to tell the language by.
func Head(text string) string {
	if len(text) > headLength {
		text = text[:headLength]
		if end := strings.LastIndexByte(text, '\n'); end > headLength/2 {
			text = text[:end]
		}
	}
	return (&File{Text: text}).Clean().Text
}

// A shift says that from one offset on, a cleaned text lags behind the original.
type shift struct{ from, lag int }

// Original returns where a part of a cleaned file is in the user's text.
func (f *File) Original(part trace.Range) trace.Range {
	return trace.Range{Start: f.originalOffset(part.Start), End: f.originalOffset(part.End)}
}

// Shifted reports whether [File.Original] changes any place.
func (f *File) Shifted() bool { return len(f.shifts) > 0 }

func (f *File) originalOffset(offset int) int {
	passed, _ := slices.BinarySearchFunc(f.shifts, offset+1, func(s shift, offset int) int { return s.from - offset })
	if passed == 0 {
		return offset
	}
	return offset + f.shifts[passed-1].lag
}

// Colour runs a lexer on the cleaned text and returns the spans in the text as
// it was. What cleaning took away is coloured as a comment.
func Colour(text string, lex func(string) []trace.Span) []trace.Span {
	clean := (&File{Text: text}).Clean()
	if clean.Text == text {
		return lex(text)
	}
	spans, end := []trace.Span{}, 0
	commentUpTo := func(next int) {
		for line := range strings.Lines(text[end:next]) {
			if words := strings.TrimFunc(line, isBlank); words != "" {
				start := end + strings.Index(line, words)
				spans = append(spans, trace.Span{Range: trace.Range{Start: start, End: start + len(words)}, Kind: trace.Comment})
			}
			end += len(line)
		}
	}
	for _, span := range lex(clean.Text) {
		span.Range = clean.Original(span.Range)
		commentUpTo(span.Start)
		spans, end = append(spans, span), span.End
	}
	commentUpTo(len(text))
	return spans
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

// isInvisible is true of a byte-order mark, a soft hyphen and spaces of no width.
func isInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// typeset maps what slides and PDFs hold to what was typed. Nothing grows longer.
var typeset = map[rune]string{
	'−': "-", '–': "-", '—': "-", '‐': "-", '‑': "-", '‒': "-",
	'“': `"`, '”': `"`, '„': `"`, '″': `"`, '‘': "'", '’': "'",
	'∗': "*", '×': "*", '·': "*", '⋅': "*", '÷': "/", '∼': "~", '˜': "~", 'ˆ': "^",
	'≪': "<<", '≫': ">>", '⊕': "^",
	'≤': "<=", '≥': ">=", '≠': "!=", '←': "=", '…': "...",
	'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl",
	'\u2028': "\n", '\u2029': "\n",
}

// plainCharacters undoes typesetting. Between straight quotes, curly ones are
// meant. In the data of a c"…" nearly everything is.
func plainCharacters(text string) (string, []shift) {
	if isPlain(text) {
		return text, nil
	}
	var plain []byte
	var shifts []shift
	copied, inString, inData, inTypesetString := 0, false, false, false
	for i, r := range text {
		if '"' < r && r < utf8.RuneSelf || r == ' ' {
			continue
		}
		replacement, replace := "", false
		switch {
		case r == '\n':
			inString, inTypesetString = false, false
		case r == '"':
			inString, inTypesetString = !inString && !inTypesetString, false
			inData = strings.HasSuffix(text[:i], "c")
		case r == '\r':
			replacement, replace = "\n", !inString && !strings.HasPrefix(text[i+1:], "\n")
		case r < utf8.RuneSelf:
		case inString:
			replacement, replace = plainCharacter(r)
			replace = replace && replacement != `"` && (!inData || r == '\u00A0' || r == '−')
		default:
			replacement, replace = plainCharacter(r)
			inTypesetString = inTypesetString != (replacement == `"`)
		}
		if replace {
			plain = append(append(plain, text[copied:i]...), replacement...)
			copied = i + utf8.RuneLen(r)
			shifts = append(shifts, shift{from: len(plain), lag: copied - len(plain)})
		}
	}
	if shifts == nil {
		return text, nil
	}
	return string(append(plain, text[copied:]...)), shifts
}

// isPlain is a quick test that spares most texts the walk by character.
func isPlain(text string) bool {
	var bits byte
	for i := range len(text) {
		bits |= text[i]
	}
	return bits < utf8.RuneSelf && !strings.Contains(text, "\r")
}

func plainCharacter(r rune) (plain string, differs bool) {
	if '！' <= r && r <= '～' { // the full-width forms of an East Asian keyboard
		return string(r - '！' + '!'), true
	}
	if '₀' <= r && r <= '₉' { // the versions of a name in SSA form
		return string(r - '₀' + '0'), true
	}
	if plain, differs = typeset[r]; !differs && unicode.IsSpace(r) {
		return " ", true
	}
	return plain, differs || isInvisible(r)
}

// Uncleaned returns the file as the user wrote it.
func (f *File) Uncleaned() *File {
	if f.original != nil {
		return f.original
	}
	return f
}
