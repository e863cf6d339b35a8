// A tokeniser's inner loop: classifying each character of a text, by index.
package main

import (
	"fmt"
	"strings"
)

func scan(text string) {
	words, digits, depth, deepest, inWord := 0, 0, 0, 0, false
	for i := range len(text) {
		c := text[i]
		isLetter := c >= 'a' && c <= 'z'
		switch {
		case isLetter:
			if !inWord {
				words++
			}
		case c >= '0' && c <= '9':
			digits++
		case c == '(':
			depth++
			deepest = max(deepest, depth)
		case c == ')':
			depth--
		}
		inWord = isLetter
	}
	fmt.Println(words, digits, deepest)
}

func main() {
	text := strings.Repeat("(let (width 640 height 480) (draw (scale width 2) height)) ", 30_000)
	for depth := range 10 {
		scan(strings.Repeat("(", depth) + text)
	}
}
