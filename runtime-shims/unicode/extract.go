// Extract writes simple_case.txt from the copy of UnicodeData.txt in Go's unicode package:
//
//	go run extract.go > simple_case.txt
package main

import (
	"fmt"
	"unicode"
)

const header = `# Unicode's simple one-to-one case mappings: fields 12 and 13 of UnicodeData.txt, version %s.
# The data is © Unicode, Inc., used under the Unicode License: https://www.unicode.org/license.txt
# Written by extract.go. tests/case_tables.rs makes the table of each runtime from this file.
#
# Each line is a run: DIRECTION FIRST LAST STRIDE DELTA. From FIRST to LAST, every STRIDE-th code
# point maps to itself plus DELTA. The runs of a direction ascend and do not overlap. "fold" maps a
# code point to the least of those that simple case folding (CaseFolding.txt) makes equal to it.
`

type run struct{ first, last, stride, delta rune }

func runsOf(mapping func(rune) rune) []run {
	var runs []run
	for code := rune(0); code <= unicode.MaxRune; code++ {
		delta := mapping(code) - code
		if delta == 0 {
			continue
		}
		if len(runs) > 0 {
			open := &runs[len(runs)-1]
			gap := code - open.last
			if delta == open.delta && (gap == open.stride || gap == 2 && open.first == open.last) {
				open.last, open.stride = code, gap
				continue
			}
		}
		runs = append(runs, run{code, code, 1, delta})
	}
	return runs
}

// fold gives the least of the code points that differ from code only in case.
func fold(code rune) rune {
	least := code
	for other := unicode.SimpleFold(code); other != code; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}

func write(direction string, mapping func(rune) rune) {
	fmt.Println()
	for _, run := range runsOf(mapping) {
		fmt.Printf("%s %04X %04X %d %d\n", direction, run.first, run.last, run.stride, run.delta)
	}
}

func main() {
	fmt.Printf(header, unicode.Version)
	write("upper", unicode.ToUpper)
	write("lower", unicode.ToLower)
	write("fold", fold)
}
