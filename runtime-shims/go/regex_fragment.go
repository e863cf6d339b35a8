// Respells the parts of a pattern with no flags or named classes, so that every version of package
// regexp accepts them and gives them one meaning, and holds them to the limits of all hosts.

package main

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// howlRegexMaxDepth is the most groups and repeats that may lie inside one another.
const howlRegexMaxDepth = 250

// howlRegexMaxSize is the largest size of a fragment, and the most code points in a pattern.
const howlRegexMaxSize = 200000

// howlRegexMaxGroupedSize is the largest size times the number of capturing groups.
const howlRegexMaxGroupedSize = 2000000

// howlRegexMaxCopies is the most copies that counted repeats may make of anything.
const howlRegexMaxCopies = 1000

const howlRegexTooDeep = "the pattern nests groups and repeats more than 250 deep"

const howlRegexTooLarge = "the pattern's size, with its repeats written out, is over 200000"

const howlRegexTooManyGroups = "the pattern's size times its groups is over 2000000"

type howlRegexFragment struct {
	source string
	// size is one for each range of a set, assertion, group, alternative and repeat, in every copy.
	size int
	// depth is the longest chain of groups and repeats within.
	depth int
	// copies is the largest product of repeat counts within.
	copies int
	// literal is whether it matches one fixed text.
	literal bool
}

// howlRegexCount bounds a repeat. A negative max is no bound.
type howlRegexCount struct {
	min, max int
	greedy   bool
}

func howlRegexAdmit(fragment howlRegexFragment, at howlSite) howlRegexFragment {
	if fragment.depth > howlRegexMaxDepth {
		panic(howlError{"INVALID_REGEX", howlRegexTooDeep, at})
	}
	if fragment.size > howlRegexMaxSize {
		panic(howlError{"INVALID_REGEX", howlRegexTooLarge, at})
	}
	return fragment
}

func howlRegexSet(set []howlRegexRange) howlRegexFragment {
	var source []byte
	for _, span := range set {
		// No text holds a surrogate, and package regexp can take one for U+FFFD.
		if !utf16.IsSurrogate(span.low) || !utf16.IsSurrogate(span.high) {
			source = strconv.AppendInt(append(source, `\x{`...), int64(span.low), 16)
			source = strconv.AppendInt(append(source, `}-\x{`...), int64(span.high), 16)
			source = append(source, '}')
		}
	}
	literal := source != nil && len(set) == 1 && set[0].low == set[0].high
	if source == nil {
		source = []byte(`^\x00-\x{10ffff}`)
	}
	return howlRegexFragment{source: "[" + string(source) + "]", size: max(len(set), 1), copies: 1, literal: literal}
}

func howlRegexAssertion(source string) howlRegexFragment {
	return howlRegexFragment{source: source, size: 1, copies: 1}
}

func howlRegexJoin(parts []howlRegexFragment, separator string) howlRegexFragment {
	whole := howlRegexFragment{copies: 1, literal: separator == ""}
	sources := make([]string, len(parts))
	for index, part := range parts {
		sources[index] = part.source
		whole.size = min(whole.size+part.size, howlRegexMaxSize+1)
		whole.depth = max(whole.depth, part.depth)
		whole.copies = max(whole.copies, part.copies)
		whole.literal = whole.literal && part.literal
	}
	whole.source = strings.Join(sources, separator)
	return whole
}

// howlRegexChoice joins alternatives. Package regexp factors out their common starts, which can
// pass its limit on depth and in older versions confuses [Aa] with A. An empty group prevents that,
// wherever an alternative is more than a short word.
func howlRegexChoice(alternatives []howlRegexFragment) howlRegexFragment {
	for index, alternative := range alternatives {
		if !alternative.literal || alternative.size > 100 {
			alternatives[index].source = "(?:)" + alternative.source
		}
	}
	whole := howlRegexJoin(alternatives, "|")
	whole.size += len(alternatives)
	return whole
}

func howlRegexGroup(opening string, body howlRegexFragment) howlRegexFragment {
	return howlRegexFragment{source: opening + body.source + ")", size: body.size + 1, depth: body.depth + 1, copies: body.copies}
}

// howlRegexWritten is how many times a matcher writes out what is repeated; one at least.
func howlRegexWritten(count howlRegexCount) int {
	return max(count.min, count.max, 1)
}

func howlRegexRepeat(count howlRegexCount, body howlRegexFragment) howlRegexFragment {
	repeat := howlRegexGroup("(?:", body)
	repeat.source += "{" + strconv.Itoa(count.min) + ","
	if count.max >= 0 {
		repeat.source += strconv.Itoa(count.max)
	}
	repeat.source += "}"
	if !count.greedy {
		repeat.source += "?"
	}
	repeat.size *= howlRegexWritten(count)
	repeat.copies *= howlRegexWritten(count)
	if count.max == 0 {
		repeat.copies = 1
	}
	return repeat
}
