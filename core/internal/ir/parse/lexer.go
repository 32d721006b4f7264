package parse

import (
	"strings"
	"unicode/utf8"

	"peephole/core/internal/ir"
	"peephole/core/trace"
)

type tokenKind uint8

const (
	endOfInput   tokenKind = iota
	word                   // add, i32, nounwind
	localName              // %x, %7, %"a b"
	globalName             // @f
	label                  // entry:
	integer                // -7, u0xFF
	float                  // 1.5e3, 0x3FF0000000000000
	quoted                 // "text"
	byteString             // c"text"
	metadataName           // !dbg, !12, !DILocation
	hashName               // #0, #dbg_value
	otherName              // $comdat, ^0
	punctuation
	comment
	invalid
)

type token struct {
	kind tokenKind
	text string
	trace.Range
	// startsLine marks the first token of a line. IR does not care about lines,
	// but they are where a reader can pick up again after an error.
	startsLine bool
}

// A lexer is a position in a text. Copy it to look ahead.
type lexer struct {
	text   string
	offset int
}

// next returns the next token, comments included. It never fails: what is not
// IR comes back as an invalid token.
func (l *lexer) next() token {
	startsLine := l.skipSpace()
	start := l.offset
	kind := l.scan()
	return token{kind, l.text[start:l.offset], trace.Range{Start: start, End: l.offset}, startsLine}
}

// nextCode is next without the comments.
func (l *lexer) nextCode() token {
	for startsLine := false; ; {
		startsLine = l.skipSpace() || startsLine
		start := l.offset
		if kind := l.scan(); kind != comment {
			return token{kind, l.text[start:l.offset], trace.Range{Start: start, End: l.offset}, startsLine}
		}
	}
}

func (l *lexer) skipSpace() (sawLineStart bool) {
	sawLineStart = l.offset == 0
	for l.offset < len(l.text) {
		c := l.text[l.offset]
		if c != ' ' && (c < '\t' || c > '\r') {
			break
		}
		sawLineStart = sawLineStart || c == '\n'
		l.offset++
	}
	return sawLineStart
}

var sigils = [256]tokenKind{'%': localName, '@': globalName, '!': metadataName, '#': hashName, '$': otherName, '^': otherName}

func (l *lexer) scan() tokenKind {
	rest := l.text[l.offset:]
	switch {
	case rest == "":
		return endOfInput
	case rest[0] == ';':
		l.skipWhile(func(c byte) bool { return c != '\n' })
		return comment
	case rest[0] == ',' || rest[0] == '=':
		l.offset++
		return punctuation
	case strings.HasPrefix(rest, "/*"):
		kind := l.scanUntil("*/", 2, comment)
		if kind == invalid {
			l.offset = len(l.text) // or each later /* would search again
		}
		return kind
	case strings.HasPrefix(rest, `c"`):
		return l.scanUntil(`"`, 2, byteString)
	case rest[0] == '"':
		return l.orLabel(l.scanUntil(`"`, 1, quoted))
	case sigils[rest[0]] != endOfInput:
		return l.scanName(sigils[rest[0]])
	case strings.HasPrefix(rest, "..."):
		l.offset += 3
		return punctuation
	case ir.IsNameByte(rest[0]) || rest[0] == '+':
		return l.orLabel(l.scanWord())
	}
	r, size := utf8.DecodeRuneInString(rest)
	l.offset += size
	if strings.ContainsRune("*()[]{}<>|:", r) {
		return punctuation
	}
	return invalid
}

// scanUntil scans a token that has an opening of the given length and ends with closing.
func (l *lexer) scanUntil(closing string, opening int, kind tokenKind) tokenKind {
	length := strings.Index(l.text[l.offset+opening:], closing)
	if length < 0 {
		l.skipWhile(func(c byte) bool { return c != '\n' })
		return invalid
	}
	l.offset += opening + length + len(closing)
	return kind
}

func (l *lexer) scanName(kind tokenKind) tokenKind {
	if kind != metadataName && strings.HasPrefix(l.text[l.offset+1:], `"`) {
		return l.scanUntil(`"`, 2, kind)
	}
	l.offset++
	switch {
	case l.skipWhile(func(c byte) bool { return ir.IsNameByte(c) || c == '\\' && kind == metadataName }):
		return kind
	case kind == metadataName:
		return punctuation // the ! of !{…} and !"…"
	}
	return invalid
}

func (l *lexer) scanWord() tokenKind {
	start := l.offset
	l.offset++
	l.skipWhile(ir.IsNameByte)
	text := l.text[start:l.offset]
	if text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	switch {
	case strings.HasPrefix(text, "u0x"), strings.HasPrefix(text, "s0x"), isDigits(text):
		return integer
	case !ir.IsNumbered(text):
		return word
	case strings.HasPrefix(text, "0x"):
		return float
	case !strings.Contains(text, "."):
		return word
	}
	if strings.HasPrefix(l.text[l.offset:], "+") { // the sign of an exponent
		l.offset++
		l.skipWhile(ir.IsNameByte)
	}
	return float
}

func (l *lexer) orLabel(kind tokenKind) tokenKind {
	if kind != invalid && strings.HasPrefix(l.text[l.offset:], ":") {
		l.offset++
		return label
	}
	return kind
}

// skipWhile reports whether it skipped anything.
func (l *lexer) skipWhile(test func(byte) bool) bool {
	start := l.offset
	for l.offset < len(l.text) && test(l.text[l.offset]) {
		l.offset++
	}
	return l.offset > start
}

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
