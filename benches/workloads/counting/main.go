// Counting words in a dict, some far more often than others.
package main

import (
	"fmt"
	"strconv"
)

const vocabulary = 20_000

func main() {
	words := make([]string, vocabulary)
	for i := range words {
		words[i] = "word" + strconv.Itoa(i)
	}
	counts, seed := map[string]int{}, 1
	for range 12_000_000 {
		seed = seed * 48271 % 2147483647
		draw := seed % vocabulary
		counts[words[draw*draw/vocabulary]]++
	}

	commonest, most := "", 0
	for word, count := range counts {
		if count > most {
			commonest, most = word, count
		}
	}
	fmt.Println(len(counts), commonest, most)
}
