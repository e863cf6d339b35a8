// Strings: Go's own, with a count, an index and an append buffer beside them where those are needed.

package main

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// howlString is valid UTF-8. Two are equal, and ordered, as their texts are.
type howlString struct {
	text string
	// info is nil for ASCII text that is not being built.
	info *howlStringInfo
}

// howlStringInfo is shared by strings that are all prefixes of its text, so one index serves them.
type howlStringInfo struct {
	text       string
	codePoints int
	// The text is ASCII at least this far.
	ascii int
	// marks are the offsets of every howlStride-th code point, as far as has been asked.
	marks []int32
	// buffer holds the text of a string that is being built, and is otherwise empty.
	buffer strings.Builder
}

const howlStride = 32

// howlShortString is the length up to which copying a string is cheaper than giving it a buffer.
const howlShortString = 128

// howlStringOf makes a string of valid UTF-8.
func howlStringOf(text string) howlString {
	for offset := 0; offset < len(text); offset++ {
		if text[offset] >= utf8.RuneSelf {
			codePoints := offset + utf8.RuneCountInString(text[offset:])
			return howlString{text, &howlStringInfo{text: text, codePoints: codePoints, ascii: offset}}
		}
	}
	return howlString{text: text}
}

// howlIsASCII tells whether positions in the string are byte offsets.
func howlIsASCII(value howlString) bool {
	return value.info == nil || len(value.text) <= value.info.ascii
}

func howlCodePoints(value howlString) int {
	if value.info == nil {
		return len(value.text)
	}
	return howlCodePointsBefore(value, len(value.text))
}

// howlCodePointsBefore counts the code points before the one that starts at offset.
func howlCodePointsBefore(value howlString, offset int) int {
	info := value.info
	if info == nil || offset <= info.ascii {
		return offset
	}
	if offset == len(info.text) {
		return info.codePoints
	}
	howlExtendMarks(info, min(offset, info.codePoints))
	mark, exact := slices.BinarySearch(info.marks, int32(offset))
	if !exact {
		mark--
	}
	return mark*howlStride + utf8.RuneCountInString(info.text[info.marks[mark]:offset])
}

// howlOffsetOf gives the byte offset of a position from 0 to the number of code points.
func howlOffsetOf(value howlString, position int) int {
	info := value.info
	if info == nil || position <= info.ascii {
		return position
	}
	if position < howlStride {
		return howlSkipCodePoints(info.text, 0, position)
	}
	howlExtendMarks(info, position)
	return howlSkipCodePoints(info.text, int(info.marks[position/howlStride]), position%howlStride)
}

// howlExtendMarks makes the index reach the code point at position.
func howlExtendMarks(info *howlStringInfo, position int) {
	if info.marks == nil {
		info.marks = []int32{0}
	}
	for len(info.marks) <= position/howlStride {
		last := int(info.marks[len(info.marks)-1])
		info.marks = append(info.marks, int32(howlSkipCodePoints(info.text, last, howlStride)))
	}
}

func howlSkipCodePoints(text string, offset, count int) int {
	for ; count > 0; count-- {
		offset++
		for offset < len(text) && !utf8.RuneStart(text[offset]) {
			offset++
		}
	}
	return offset
}

// howlAppendText joins two strings, in place if left ends where its buffer does.
func howlAppendText(left, right howlString, at howlSite) howlString {
	length := len(left.text) + len(right.text)
	if length <= howlShortString && left.info == nil && right.info == nil {
		return howlString{text: left.text + right.text}
	}
	howlAdmitBytes(length, at)
	info := left.info
	if info == nil || info.buffer.Len() != len(left.text) {
		info = &howlStringInfo{}
		info.buffer.Grow(length)
		howlPushText(info, left)
	}
	howlPushText(info, right)
	return howlString{info.text, info}
}

func howlPushText(info *howlStringInfo, more howlString) {
	info.codePoints += howlCodePoints(more)
	if info.ascii == len(info.text) && howlIsASCII(more) {
		info.ascii += len(more.text)
	}
	info.buffer.Grow(len(more.text))
	info.buffer.WriteString(more.text)
	info.text = info.buffer.String()
}
