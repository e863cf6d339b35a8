// Sorting by keys.
//
// Hosts sort by different algorithms, which meet different pairs. So the sort itself never fails:
// it uses an order that covers all values, and the error is that of the first neighbours in the
// result that cannot be compared.

package main

import (
	"cmp"
	"slices"
	"strings"
)

// howlKeyed is a key and the position of its item.
type howlKeyed[Key any] struct {
	key   Key
	index int
}

func howlSortByKeys(items, keys howlList, at howlSite) howlList {
	if keyed, ok := howlKeysOf[int64](keys); ok {
		return howlArrange(items, keyed, func(left, right howlKeyed[int64]) int {
			return howlThenByIndex(cmp.Compare(left.key, right.key), left.index, right.index)
		})
	}
	if keyed, ok := howlKeysOf[float64](keys); ok {
		return howlArrange(items, keyed, func(left, right howlKeyed[float64]) int {
			return howlThenByIndex(cmp.Compare(left.key, right.key), left.index, right.index)
		})
	}
	if keyed, ok := howlKeysOf[howlString](keys); ok {
		return howlArrange(items, keyed, func(left, right howlKeyed[howlString]) int {
			return howlThenByIndex(strings.Compare(left.key.text, right.key.text), left.index, right.index)
		})
	}
	keyed := make([]howlKeyed[howlValue], len(keys.items))
	for index, key := range keys.items {
		keyed[index] = howlKeyed[howlValue]{key, index}
	}
	sorted := howlArrange(items, keyed, func(left, right howlKeyed[howlValue]) int {
		return howlThenByIndex(howlKeyOrder(left.key, right.key, 0, false, at), left.index, right.index)
	})
	for index := 1; index < len(keyed); index++ {
		howlCompareKeys(keyed[index-1].key, keyed[index].key, at)
	}
	return sorted
}

// howlKeysOf unboxes the keys, if all are of one type.
func howlKeysOf[Key any](keys howlList) (keyed []howlKeyed[Key], ok bool) {
	for index, boxed := range keys.items {
		key, ok := boxed.(Key)
		if !ok {
			return nil, false
		}
		if index == 0 {
			keyed = make([]howlKeyed[Key], len(keys.items))
		}
		keyed[index] = howlKeyed[Key]{key, index}
	}
	return keyed, true
}

// howlThenByIndex makes Go's unstable sort stable. Its stable one takes n log² n moves.
func howlThenByIndex(order, left, right int) int {
	if order != 0 {
		return order
	}
	return left - right
}

// howlArrange sorts the keys in place, and gives the items in their order.
func howlArrange[Key any](items howlList, keyed []howlKeyed[Key], order func(left, right howlKeyed[Key]) int) howlList {
	slices.SortFunc(keyed, order)
	sorted := make([]howlValue, len(keyed))
	for index, entry := range keyed {
		sorted[index] = items.items[entry.index]
	}
	return howlList{sorted}
}

func howlCompareKeys(left, right howlValue, at howlSite) int64 {
	return int64(howlKeyOrder(left, right, 0, true, at))
}

// howlKeyOrder puts numbers, then strings, then lists, then all else, which ties, as do lists that
// lie too deep. If strict, it fails at the first pair on the way that a program may not compare.
func howlKeyOrder(left, right howlValue, depth int, strict bool, at howlSite) int {
	if order, ok := howlScalarOrder(left, right); ok {
		return order
	}
	a, leftIsList := left.(howlList)
	b, rightIsList := right.(howlList)
	if !leftIsList || !rightIsList {
		if strict {
			panic(howlMismatchedPair("ordering expected two numbers, two strings or two lists", left, right, at))
		}
		return howlKeyClass(left) - howlKeyClass(right)
	}
	if !strict && depth >= howlMaxNesting {
		return 0
	}
	howlAdmitNesting(depth, at)
	for index := 0; index < min(len(a.items), len(b.items)); index++ {
		if order := howlKeyOrder(a.items[index], b.items[index], depth+1, strict, at); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a.items), len(b.items))
}

func howlKeyClass(key howlValue) int {
	switch key.(type) {
	case int64, float64:
		return 0
	case howlString:
		return 1
	case howlList:
		return 2
	}
	return 3
}
