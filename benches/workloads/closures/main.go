// Making, composing and calling closures, one of which changes what it captured.
package main

import "fmt"

type step func(int) int

func adder(amount int) step {
	return func(x int) int { return x + amount }
}

func scaler(factor int) step {
	return func(x int) int { return x * factor % 10007 }
}

func accumulator() step {
	total := 0
	return func(x int) int {
		total = (total + x) % 10007
		return total
	}
}

func compose(first, second step) step {
	return func(x int) int { return second(first(x)) }
}

func main() {
	checksum := 0
	for i := range 400_000 {
		chain := compose(compose(adder(i), scaler(i%13)), accumulator())
		for x := range 15 {
			checksum = (checksum + chain(x)) % 1_000_003
		}
	}
	fmt.Println(checksum)
}
