// Upper and lower case, by the table that all hosts share.

package main

import (
	"sort"
	"strings"
	"unicode/utf8"
)

func howlStringCase(text howlString, upper bool, at howlSite) howlString {
	runs, changeASCII := howlLowerRuns, strings.ToLower
	if upper {
		runs, changeASCII = howlUpperRuns, strings.ToUpper
	}
	if howlIsASCII(text) {
		return howlString{text: changeASCII(text.text)}
	}
	changed := strings.Map(func(code rune) rune { return howlMapCase(runs, code) }, text.text)
	howlAdmitBytes(len(changed), at)
	return howlCountedString(changed, howlCodePoints(text))
}

func howlMapCase(runs [][4]rune, code rune) rune {
	// The first run is the ASCII one, and most of any text is ASCII.
	run := runs[0]
	if code >= utf8.RuneSelf {
		run = runs[sort.Search(len(runs)-1, func(index int) bool { return runs[index][1] >= code })]
	}
	if first, last, stride, delta := run[0], run[1], run[2], run[3]; first <= code && code <= last && (code-first)%stride == 0 {
		return code + delta
	}
	return code
}
