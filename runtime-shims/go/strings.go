// Slicing, splitting and building strings. Positions count code points.

package main

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func howlStringEqual(left, right howlString) bool { return left.text == right.text }

func howlStringLess(left, right howlString) bool { return left.text < right.text }

func howlStringLessEqual(left, right howlString) bool { return left.text <= right.text }

func howlStringGreater(left, right howlString) bool { return left.text > right.text }

func howlStringGreaterEqual(left, right howlString) bool { return left.text >= right.text }

func howlStrLen(text howlString) int64 { return int64(howlCodePoints(text)) }

func howlStringSlice(text howlString, from, to int64) howlString {
	length := howlStrLen(text)
	from, to = max(from, 0), min(to, length)
	switch {
	case from >= to:
		return howlString{}
	case to-from == length:
		return text
	case howlIsASCII(text):
		return howlString{text: text.text[from:to]}
	}
	start := howlOffsetOf(text, int(from))
	return howlCountedString(text.text[start:howlOffsetOf(text, int(to))], int(to-from))
}

func howlStringCharacter(text howlString, index int64) howlString {
	return howlStringSlice(text, index, index+1)
}

func howlCodePointAt(text howlString, index int64) int64 {
	if text.info == nil || index < int64(text.info.ascii) {
		return int64(text.text[index])
	}
	return howlDecodeAt(text, index)
}

func howlDecodeAt(text howlString, index int64) int64 {
	code, _ := utf8.DecodeRuneInString(text.text[howlOffsetOf(text, int(index)):])
	return int64(code)
}

// howlCharacters holds each ASCII character as a value, because boxing a string allocates.
var howlCharacters = func() (characters [utf8.RuneSelf]howlValue) {
	for code := range characters {
		characters[code] = howlString{text: string(rune(code))}
	}
	return characters
}()

// howlPiece boxes a part of whole.
func howlPiece(whole howlString, part string) howlValue {
	switch {
	case part == "":
		return howlString{}
	case len(part) == 1:
		return howlCharacters[part[0]]
	case howlIsASCII(whole):
		return howlString{text: part}
	}
	return howlStringOf(part)
}

func howlStrSplit(text, separator howlString, at howlSite) howlList {
	var count int
	if separator.text == "" {
		count = howlCodePoints(text)
	} else {
		count = howlOccurrences(text.text, separator.text) + 1
	}
	howlAdmitItems(count, at)
	pieces := make([]howlValue, count)
	rest := text.text
	for index := range pieces {
		end := len(rest)
		if separator.text == "" {
			end = howlSkipCodePoints(rest, 0, 1)
		} else if index < count-1 {
			end = howlIndex(rest, separator.text)
		}
		pieces[index] = howlPiece(text, rest[:end])
		rest = rest[min(end+len(separator.text), len(rest)):]
	}
	return howlList{items: pieces}
}

func howlStrJoin(sequence howlValue, separator howlString, at howlSite) howlString {
	items, ok := howlItems(sequence)
	if !ok {
		panic(howlMismatch{"str_join expected list or array", sequence, at})
	}
	// Only the leading strings count, since any other item might fail before the size does.
	certain := -len(separator.text)
	for _, item := range items {
		text, ok := item.(howlString)
		if !ok {
			break
		}
		certain += len(separator.text) + len(text.text)
		howlAdmitBytes(certain, at)
	}
	writer := howlWriter{buffer: make([]byte, 0, max(certain, 0)), at: at}
	for index, item := range items {
		if index > 0 {
			howlWrite(&writer, separator.text)
		}
		howlWriteTextForm(&writer, item)
	}
	return howlStringOf(string(writer.buffer))
}

func howlStrReplace(text, old, replacement howlString, at howlSite) howlString {
	if old.text == "" {
		panic(howlError{"VALUE_ERROR", "cannot replace the empty string", at})
	}
	count := howlOccurrences(text.text, old.text)
	if count == 0 {
		return text
	}
	length := len(text.text) + count*(len(replacement.text)-len(old.text))
	howlAdmitBytes(length, at)
	codePoints := howlCodePoints(text) + count*(howlCodePoints(replacement)-howlCodePoints(old))
	var result strings.Builder
	result.Grow(length)
	rest := text.text
	for ; count > 0; count-- {
		offset := howlIndex(rest, old.text)
		result.WriteString(rest[:offset])
		result.WriteString(replacement.text)
		rest = rest[offset+len(old.text):]
	}
	result.WriteString(rest)
	return howlCountedString(result.String(), codePoints)
}

func howlStrRepeat(text howlString, count int64, at howlSite) howlString {
	if count < 0 {
		panic(howlError{"VALUE_ERROR", "str_repeat expected a count of 0 or more, got " + strconv.FormatInt(count, 10), at})
	}
	times := int(min(count, howlMaxBytes+1))
	howlAdmitBytes(len(text.text)*times, at)
	return howlCountedString(strings.Repeat(text.text, times), howlCodePoints(text)*times)
}

func howlStringTrim(text howlString, start, end bool) howlString {
	head := text.text
	if end {
		head = strings.TrimRightFunc(head, unicode.IsSpace)
	}
	kept := head
	if start {
		kept = strings.TrimLeftFunc(head, unicode.IsSpace)
	}
	if len(kept) == len(text.text) {
		return text
	}
	dropped := utf8.RuneCountInString(head[:len(head)-len(kept)]) + utf8.RuneCountInString(text.text[len(head):])
	return howlCountedString(kept, howlCodePoints(text)-dropped)
}

func howlCharCode(text howlString, at howlSite) int64 {
	for _, code := range text.text {
		return int64(code)
	}
	panic(howlError{"VALUE_ERROR", "char_code expected a character, got an empty string", at})
}

func howlFromCharCode(code int64, at howlSite) howlString {
	switch {
	case uint64(code) < utf8.RuneSelf:
		return howlCharacters[code].(howlString)
	case uint64(code) <= utf8.MaxRune && utf8.ValidRune(rune(code)):
		return howlCountedString(string(rune(code)), 1)
	}
	panic(howlError{"VALUE_ERROR", "from_char_code expected a Unicode scalar value, got " + strconv.FormatInt(code, 10), at})
}
