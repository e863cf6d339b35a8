// Filtering, sorting, mapping and folding a list of records.
package main

import (
	"cmp"
	"fmt"
	"slices"
)

type order struct{ id, region, price, quantity int }

// Breaking ties by position gives the stable order, and is faster than SortStableFunc.
func byValue(a, b order) int {
	return cmp.Or(b.price*b.quantity-a.price*a.quantity, a.id-b.id)
}

func main() {
	orders, seed := make([]order, 100_000), 1
	for id := range orders {
		seed = seed * 48271 % 2147483647
		orders[id] = order{id, seed % 8, seed % 9973, 1 + seed%11}
	}

	for region := range 6 {
		var chosen []order
		for _, o := range orders {
			if o.region != region && o.quantity > 2 {
				chosen = append(chosen, o)
			}
		}
		slices.SortFunc(chosen, byValue)
		ids := make([]int, len(chosen))
		for i, o := range chosen {
			ids[i] = o.id
		}
		hash := 0
		for _, id := range ids {
			hash = (hash*31 + id) % 1_000_003
		}
		fmt.Println(len(ids), hash)
	}
}
