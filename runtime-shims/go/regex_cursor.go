// A position in a pattern's code points, and errors that point at it.

package main

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// howlRegexEnd is what a cursor reads past the end of the pattern.
const howlRegexEnd = -1

// howlRegexMaxExcerpt is the most code points of a pattern that an error quotes.
const howlRegexMaxExcerpt = 24

type howlRegexCursor struct {
	text     []rune
	position int
	// lastNameEnd is where the last ":]" starts, so that many a "[:" does not each search in vain.
	lastNameEnd int
	at          howlSite
}

func howlRegexCursorOf(pattern string, at howlSite) *howlRegexCursor {
	beforeNameEnd := pattern[:max(strings.LastIndex(pattern, ":]"), 0)]
	return &howlRegexCursor{text: []rune(pattern), lastNameEnd: utf8.RuneCountInString(beforeNameEnd), at: at}
}

func (cursor *howlRegexCursor) peek(ahead int) rune {
	if cursor.position+ahead >= len(cursor.text) {
		return howlRegexEnd
	}
	return cursor.text[cursor.position+ahead]
}

func (cursor *howlRegexCursor) sees(ahead int, choices string) bool {
	return strings.ContainsRune(choices, cursor.peek(ahead))
}

func (cursor *howlRegexCursor) take() rune {
	code := cursor.peek(0)
	if code != howlRegexEnd {
		cursor.position++
	}
	return code
}

// eat moves past expected, which is ASCII, if it comes next.
func (cursor *howlRegexCursor) eat(expected string) bool {
	for ahead, code := range expected {
		if cursor.peek(ahead) != code {
			return false
		}
	}
	cursor.position += len(expected)
	return true
}

// digits reads up to limit digits. Their value stops growing once it is past every code point.
func (cursor *howlRegexCursor) digits(radix, limit int) (value rune, count int) {
	for ; count < limit; count++ {
		digit, err := strconv.ParseUint(string(cursor.peek(0)), radix, 8)
		if err != nil {
			break
		}
		value = min(value*rune(radix)+rune(digit), utf8.MaxRune+1)
		cursor.position++
	}
	return value, count
}

// fault describes the text from start up to the cursor.
func (cursor *howlRegexCursor) fault(problem string, start int) howlError {
	excerpt := string(cursor.text[start:min(cursor.position, start+howlRegexMaxExcerpt)])
	if cursor.position > start+howlRegexMaxExcerpt {
		excerpt += "..."
	}
	place := " at character " + strconv.Itoa(start+1) + " of the pattern"
	return howlError{"INVALID_REGEX", problem + " `" + excerpt + "`" + place, cursor.at}
}
