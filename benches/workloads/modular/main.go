// Fermat's primality test: remainders of products of up to 52 bits, by a variable divisor.
package main

import "fmt"

func powerMod(base, exponent, modulus int) int {
	result := 1
	for exponent > 0 {
		if exponent%2 == 1 {
			result = result * base % modulus
		}
		base = base * base % modulus
		exponent /= 2
	}
	return result
}

func main() {
	count, total := 0, 0
	for n := 60_000_001; n < 62_400_000; n += 2 {
		if powerMod(2, n-1, n) == 1 {
			count++
			total += n
		}
	}
	fmt.Println(count, total)
}
