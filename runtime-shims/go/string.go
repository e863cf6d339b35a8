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
	index *howlStringIndex
	// buffer holds the text of a string that is being built, and is otherwise nil.
	buffer *strings.Builder
}

// howlStringIndex tells where code points start, as far as has been asked.
type howlStringIndex struct {
	// marks are the offsets of every howlStride-th code point.
	marks []int32
	// The last position asked for and its offset, from which a walk takes its next step.
	position, offset int
}

const howlStride = 32

// howlUnindexed is the info of text shorter than howlStride, which is walked and not looked up.
var howlUnindexed howlStringInfo

// howlShortString is the length up to which copying a string is cheaper than giving it a buffer.
const howlShortString = 128

// howlStringOf makes a string of valid UTF-8.
func howlStringOf(text string) howlString {
	for offset := 0; offset < len(text); offset++ {
		if text[offset] >= utf8.RuneSelf {
			return howlCountedString(text, offset+utf8.RuneCountInString(text[offset:]))
		}
	}
	return howlString{text: text}
}

// howlCountedString makes a string of valid UTF-8 whose code points have been counted.
func howlCountedString(text string, codePoints int) howlString {
	switch {
	case codePoints == len(text):
		return howlString{text: text}
	case len(text) < howlStride:
		return howlString{text, &howlUnindexed}
	}
	return howlString{text, &howlStringInfo{text: text, codePoints: codePoints}}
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

// howlCodePointsBefore counts the code points before the one that starts at offset. It passes -1 on.
func howlCodePointsBefore(value howlString, offset int) int {
	info := value.info
	switch {
	case info == nil || offset <= info.ascii:
		return offset
	case offset == len(info.text):
		return info.codePoints
	case offset < howlStride:
		return utf8.RuneCountInString(value.text[:offset])
	}
	marks := howlMarks(info, min(offset, info.codePoints))
	mark, exact := slices.BinarySearch(marks, int32(offset))
	if !exact {
		mark--
	}
	return mark*howlStride + utf8.RuneCountInString(info.text[marks[mark]:offset])
}

// howlOffsetOf gives the byte offset of a position from 0 to the number of code points.
func howlOffsetOf(value howlString, position int) int {
	info := value.info
	switch {
	case info == nil || position <= info.ascii:
		return position
	case position < howlStride:
		return howlSkipCodePoints(value.text, 0, position)
	case position == info.codePoints:
		return len(info.text)
	}
	marks := howlMarks(info, position)
	index := info.index
	if uint(position-index.position) > uint(position%howlStride+1) {
		index.position, index.offset = position-position%howlStride, int(marks[position/howlStride])
	}
	index.offset = howlSkipCodePoints(info.text, index.offset, position-index.position)
	index.position = position
	return index.offset
}

// howlMarks gives the marks of the index, extended to reach the code point at position.
func howlMarks(info *howlStringInfo, position int) []int32 {
	if info.index == nil {
		info.index = &howlStringIndex{marks: []int32{0}}
	}
	index := info.index
	for len(index.marks) <= position/howlStride {
		last := int(index.marks[len(index.marks)-1])
		index.marks = append(index.marks, int32(howlSkipCodePoints(info.text, last, howlStride)))
	}
	return index.marks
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

// howlConcat joins two strings, in place if left ends where its buffer does.
func howlConcat(left, right howlString, at howlSite) howlString {
	length := len(left.text) + len(right.text)
	switch {
	case left.text == "":
		return right
	case right.text == "":
		return left
	case length <= howlShortString && left.info == nil && right.info == nil:
		return howlString{text: left.text + right.text}
	case length <= howlShortString:
		return howlCountedString(left.text+right.text, howlCodePoints(left)+howlCodePoints(right))
	}
	howlAdmitBytes(length, at)
	info := left.info
	if info == nil || info.buffer == nil || len(info.text) != len(left.text) {
		info = &howlStringInfo{buffer: &strings.Builder{}}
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
