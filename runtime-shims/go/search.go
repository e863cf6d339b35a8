// Searching strings, in linear time.

package main

import "strings"

// howlShortPart is the length up to which strings.Index serves. It compares the whole part at each
// likely place, which for a long part and a periodic text takes quadratic time.
const howlShortPart = 32

// howlIndex gives the offset of the first occurrence of part, or -1.
func howlIndex(text, part string) int {
	if len(part) <= howlShortPart || len(part) >= len(text) {
		return strings.Index(text, part)
	}
	// Knuth-Morris-Pratt: borders[n] is the longest proper prefix of part[:n] that also ends it.
	borders := make([]int32, len(part)+1)
	advance := func(matched int32, next byte) int32 {
		for matched > 0 && part[matched] != next {
			matched = borders[matched]
		}
		if part[matched] == next {
			matched++
		}
		return matched
	}
	for length := 1; length < len(part); length++ {
		borders[length+1] = advance(borders[length], part[length])
	}
	for offset, matched := 0, int32(0); offset < len(text); offset++ {
		if matched == 0 {
			skipped := strings.Index(text[offset:], part[:howlShortPart])
			if skipped < 0 {
				break
			}
			offset += skipped
		}
		if matched = advance(matched, text[offset]); int(matched) == len(part) {
			return offset + 1 - len(part)
		}
	}
	return -1
}

// howlOccurrences counts the occurrences that do not overlap of a part that is not empty.
func howlOccurrences(text, part string) (count int) {
	if len(part) <= howlShortPart {
		return strings.Count(text, part)
	}
	for offset := howlIndex(text, part); offset >= 0; offset = howlIndex(text, part) {
		text = text[offset+len(part):]
		count++
	}
	return count
}

func howlStringFind(text, part howlString) int64 {
	return int64(howlCodePointsBefore(text, howlIndex(text.text, part.text)))
}

func howlStringFindLast(text, part howlString) int64 {
	return int64(howlCodePointsBefore(text, strings.LastIndex(text.text, part.text)))
}

func howlStrContains(text, part howlString) bool { return howlIndex(text.text, part.text) >= 0 }

func howlStartsWith(text, part howlString) bool { return strings.HasPrefix(text.text, part.text) }

func howlEndsWith(text, part howlString) bool { return strings.HasSuffix(text.text, part.text) }
