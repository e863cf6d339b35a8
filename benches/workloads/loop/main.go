// An integer loop of a hundred million turns.
package main

import "fmt"

func main() {
	total := 0
	for i := range 100_000_000 {
		total += i % 7
	}
	fmt.Println(total)
}
