// Sets of code points for regular expressions, with complement and case folding.

package main

import (
	"slices"
	"unicode/utf8"
)

type howlRegexRange struct{ low, high rune }

// howlRegexSetOf gives ranges that ascend and neither overlap nor touch. Folding comes before
// negation, so that (?i)[^a] leaves out A too.
func howlRegexSetOf(ranges []howlRegexRange, fold, negated bool) []howlRegexRange {
	set := howlRegexMerge(ranges)
	if fold {
		set = howlRegexWithImages(howlRegexWithImages(set, false), true)
	}
	if negated {
		return howlRegexComplement(set)
	}
	return set
}

func howlRegexMerge(ranges []howlRegexRange) (set []howlRegexRange) {
	slices.SortFunc(ranges, func(left, right howlRegexRange) int { return int(left.low - right.low) })
	for _, next := range ranges {
		if last := len(set) - 1; last >= 0 && next.low <= set[last].high+1 {
			set[last].high = max(set[last].high, next.high)
		} else {
			set = append(set, next)
		}
	}
	return set
}

func howlRegexComplement(set []howlRegexRange) (gaps []howlRegexRange) {
	next := rune(0)
	for _, span := range set {
		if next < span.low {
			gaps = append(gaps, howlRegexRange{next, span.low - 1})
		}
		next = span.high + 1
	}
	if next <= utf8.MaxRune {
		gaps = append(gaps, howlRegexRange{next, utf8.MaxRune})
	}
	return gaps
}

// howlRegexWithImages adds what the members fold to or, backwards, whatever folds to them.
func howlRegexWithImages(set []howlRegexRange, backwards bool) []howlRegexRange {
	ranges := slices.Clone(set)
	for _, run := range howlFoldRuns {
		first, last, stride, delta := run[0], run[1], run[2], run[3]
		if backwards {
			first, last, delta = first+delta, last+delta, -delta
		}
		for _, span := range set {
			for code := max(span.low, first); code <= min(span.high, last); code++ {
				if image := code + delta; (image < span.low || image > span.high) && (code-first)%stride == 0 {
					ranges = append(ranges, howlRegexRange{image, image})
				}
			}
		}
	}
	return howlRegexMerge(ranges)
}
