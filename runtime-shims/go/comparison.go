// Equality and the ordering operators.

package main

import (
	"cmp"
	"strings"
)

// howlScalarOrder gives -1, 0 or 1 for two numbers, by exact value, or for two strings.
func howlScalarOrder(left, right howlValue) (order int, ok bool) {
	switch left := left.(type) {
	case int64:
		switch right := right.(type) {
		case int64:
			return cmp.Compare(left, right), true
		case float64:
			return howlMixedOrder(left, right), true
		}
	case float64:
		switch right := right.(type) {
		case int64:
			return -howlMixedOrder(right, left), true
		case float64:
			return cmp.Compare(left, right), true
		}
	case howlString:
		if right, ok := right.(howlString); ok {
			return strings.Compare(left.text, right.text), true
		}
	}
	return 0, false
}

// howlMixedOrder rests on widening rounding an int only to a whole float, which narrows exactly.
func howlMixedOrder(integer int64, float float64) int {
	if widened := float64(integer); widened != float {
		return cmp.Compare(widened, float)
	}
	if float == 0x1p63 {
		return -1
	}
	return cmp.Compare(integer, int64(float))
}

func howlOperatorOrder(symbol string, left, right howlValue, at howlSite) int {
	order, ok := howlScalarOrder(left, right)
	if !ok {
		panic(howlUnlikeOperands(symbol, left, right, at))
	}
	return order
}

func howlLess(left, right howlValue, at howlSite) bool {
	return howlOperatorOrder("<", left, right, at) < 0
}

func howlLessEqual(left, right howlValue, at howlSite) bool {
	return howlOperatorOrder("<=", left, right, at) <= 0
}

func howlGreater(left, right howlValue, at howlSite) bool {
	return howlOperatorOrder(">", left, right, at) > 0
}

func howlGreaterEqual(left, right howlValue, at howlSite) bool {
	return howlOperatorOrder(">=", left, right, at) >= 0
}

func howlEqual(left, right howlValue, at howlSite) bool {
	return howlEqualAt(left, right, 0, at)
}

func howlEqualAt(left, right howlValue, depth int, at howlSite) bool {
	switch value := left.(type) {
	case int64, float64:
		order, ok := howlScalarOrder(left, right)
		return ok && order == 0
	case howlString:
		other, ok := right.(howlString)
		return ok && value.text == other.text
	case nil, bool, howlBytes, *howlFunction, *howlHandle:
		return left == right
	case howlList:
		other, ok := right.(howlList)
		return ok && howlEqualItems(value.items, other.items, depth, at)
	case *howlArray:
		other, ok := right.(*howlArray)
		return ok && howlEqualItems(howlArrayItems(value), howlArrayItems(other), depth, at)
	case *howlDict:
		other, ok := right.(*howlDict)
		return ok && howlEqualDicts(value, other, depth, at)
	case howlRecord:
		other, ok := right.(howlRecord)
		return ok && value.shape() == other.shape() && howlEqualItems(value.values(), other.values(), depth, at)
	}
	return false
}

func howlEqualItems(left, right []howlValue, depth int, at howlSite) bool {
	howlAdmitNesting(depth, at)
	if len(left) != len(right) {
		return false
	}
	for index, item := range left {
		if !howlEqualAt(item, right[index], depth+1, at) {
			return false
		}
	}
	return true
}

// howlEqualDicts walks in key order, which decides whether a difference or a cycle is met first.
func howlEqualDicts(left, right *howlDict, depth int, at howlSite) bool {
	howlAdmitNesting(depth, at)
	if len(left.entries) != len(right.entries) {
		return false
	}
	for _, key := range howlSortedKeys(left) {
		other, found := right.entries[key]
		if !found || !howlEqualAt(left.entries[key], other, depth+1, at) {
			return false
		}
	}
	return true
}
