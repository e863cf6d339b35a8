// The longest Collatz chain: branches and division, on values that at times pass 32 bits.
package main

import "fmt"

func chainLength(n int) int {
	steps := 0
	for n != 1 {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
		steps++
	}
	return steps
}

func main() {
	best, longest := 0, 0
	for start := 1; start < 350_000; start++ {
		if steps := chainLength(start); steps > longest {
			best, longest = start, steps
		}
	}
	fmt.Println(best, longest)
}
