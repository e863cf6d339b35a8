// Reads the parts of a pattern that stand for one code point: escapes and classes.

package main

import (
	"math"
	"strings"
	"unicode/utf8"
)

// howlRegexPerlClasses are \d, \s and \w, each spelled as the ends of its ranges.
var howlRegexPerlClasses = [...]string{"09", "\t\n\f\r  ", "09AZ__az"}

var howlRegexPosixClasses = [...]struct{ name, pairs string }{
	{"alnum:]", "09AZaz"},
	{"alpha:]", "AZaz"},
	{"ascii:]", "\x00\x7f"},
	{"blank:]", "\t\t  "},
	{"cntrl:]", "\x00\x1f\x7f\x7f"},
	{"digit:]", "09"},
	{"graph:]", "!~"},
	{"lower:]", "az"},
	{"print:]", " ~"},
	{"punct:]", "!/:@[`{~"},
	{"space:]", "\t\r  "},
	{"upper:]", "AZ"},
	{"word:]", "09AZ__az"},
	{"xdigit:]", "09AFaf"},
}

func howlRegexSpelled(pairs string, fold, negated bool) []howlRegexRange {
	var ranges []howlRegexRange
	for index := 0; index < len(pairs); index += 2 {
		ranges = append(ranges, howlRegexRange{rune(pairs[index]), rune(pairs[index+1])})
	}
	return howlRegexSetOf(ranges, fold, negated)
}

func howlRegexIsAlphanumeric(code rune) bool {
	return '0' <= code && code <= '9' || 'A' <= code && code <= 'Z' || 'a' <= code && code <= 'z'
}

// howlRegexPerlClass reads \d, \s, \w or the negation of one, or gives nil.
func howlRegexPerlClass(cursor *howlRegexCursor, fold bool) []howlRegexRange {
	index := strings.IndexRune("dDsSwW", cursor.peek(1))
	if cursor.peek(0) != '\\' || index < 0 {
		return nil
	}
	cursor.position += 2
	return howlRegexSpelled(howlRegexPerlClasses[index/2], fold, index%2 == 1)
}

// howlRegexPosixClass reads a class like [:alpha:], or gives nil. With no ":]" after it, "[:" is
// plain text.
func howlRegexPosixClass(cursor *howlRegexCursor, fold bool) []howlRegexRange {
	start := cursor.position
	if cursor.lastNameEnd < start+2 || !cursor.eat("[:") {
		return nil
	}
	negated := cursor.eat("^")
	for _, class := range howlRegexPosixClasses {
		if cursor.eat(class.name) {
			return howlRegexSpelled(class.pairs, fold, negated)
		}
	}
	for !cursor.eat(":]") {
		cursor.take()
	}
	panic(cursor.fault("unknown class", start))
}

// howlRegexBracketClass reads a class in square brackets, whose "[" at start has been read.
func howlRegexBracketClass(cursor *howlRegexCursor, start int, fold bool) []howlRegexRange {
	negated := cursor.eat("^")
	var ranges []howlRegexRange
	for first := cursor.position; cursor.position == first || !cursor.eat("]"); {
		if cursor.peek(0) == howlRegexEnd {
			panic(cursor.fault("unclosed class", start))
		}
		if named := howlRegexPosixClass(cursor, fold); named != nil {
			ranges = append(ranges, named...)
		} else if named := howlRegexPerlClass(cursor, fold); named != nil {
			ranges = append(ranges, named...)
		} else {
			ranges = append(ranges, howlRegexClassRange(cursor))
		}
	}
	return howlRegexSetOf(ranges, fold, negated)
}

func howlRegexClassRange(cursor *howlRegexCursor) howlRegexRange {
	start := cursor.position
	low := howlRegexCodePoint(cursor)
	if cursor.peek(1) == howlRegexEnd || cursor.peek(1) == ']' || !cursor.eat("-") {
		return howlRegexRange{low, low}
	}
	high := howlRegexCodePoint(cursor)
	if high < low {
		panic(cursor.fault("backward range", start))
	}
	return howlRegexRange{low, high}
}

// howlRegexCodePoint reads a code point, written as itself or as an escape.
func howlRegexCodePoint(cursor *howlRegexCursor) rune {
	start := cursor.position
	if !cursor.eat(`\`) {
		return cursor.take()
	}
	code, wellFormed := howlRegexEscape(cursor, start)
	if !wellFormed {
		panic(cursor.fault("invalid escape", start))
	}
	return code
}

// howlRegexEscape reads what follows a backslash.
func howlRegexEscape(cursor *howlRegexCursor, start int) (code rune, wellFormed bool) {
	if cursor.peek(0) == '0' || cursor.sees(0, "1234567") && cursor.sees(1, "01234567") {
		code, _ = cursor.digits(8, 3)
		return code, true
	}
	switch letter := cursor.take(); {
	case '1' <= letter && letter <= '9':
		panic(cursor.fault("unsupported back-reference", start))
	case letter == 'p' || letter == 'P':
		panic(cursor.fault("unsupported Unicode class", start))
	case letter == 'x' && cursor.eat("{"):
		code, count := cursor.digits(16, math.MaxInt)
		return code, count > 0 && cursor.eat("}") && code <= utf8.MaxRune
	case letter == 'x':
		code, count := cursor.digits(16, 2)
		return code, count == 2
	case strings.ContainsRune("atnvfr", letter):
		return rune("\a\t\n\v\f\r"[strings.IndexRune("atnvfr", letter)]), true
	default:
		return letter, letter != howlRegexEnd && letter < utf8.RuneSelf && !howlRegexIsAlphanumeric(letter)
	}
}
