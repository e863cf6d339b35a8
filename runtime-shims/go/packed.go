// Packed arrays, which hold bools, ints or floats without a box for each.

package main

import "math"

const howlBoolBit = 1 << 1

const howlIntBit = 1 << 2

// howlBits gives an int, or the bits of a float.
func howlBits(number howlValue) int64 {
	if float, ok := number.(float64); ok {
		return int64(math.Float64bits(float))
	}
	return number.(int64)
}

func howlArrayPack(array *howlArray, kinds int64) {
	items := array.items
	*array = howlArray{packing: kinds}
	for _, item := range items {
		howlArrayPush(array, item, 0)
	}
}

func howlPackedFill(count int64, value howlValue, at howlSite) *howlArray {
	howlAdmitCount(count, at)
	if truth, ok := value.(bool); ok {
		return &howlArray{bools: howlFill(make([]bool, count), truth), packing: howlBoolBit}
	}
	bit, _ := howlKind(value)
	return &howlArray{numbers: howlFill(make([]int64, count), howlBits(value)), packing: bit}
}

// howlArrayItems gives the items of any array, which the caller must not change.
func howlArrayItems(array *howlArray) []howlValue {
	if array.packing == 0 {
		return array.items
	}
	return howlUnpack(array, 0, howlArrayLength(array))
}

func howlUnpack(array *howlArray, from, to int64) []howlValue {
	items := make([]howlValue, to-from)
	for index := range items {
		items[index] = howlPackedGet(array, from+int64(index), 0)
	}
	return items
}

// howlPackedGet also raises the error of an array that is not packed, as howlPackedSet does.
func howlPackedGet(array *howlArray, index int64, at howlSite) howlValue {
	howlCheckBounds("get", index, int(howlArrayLength(array)), at)
	switch array.packing {
	case howlBoolBit:
		return array.bools[index]
	case howlIntBit:
		return array.numbers[index]
	}
	return howlFloatArrayGet(array, index, at)
}

func howlPackedSet(array *howlArray, index int64, value howlValue, at howlSite) {
	howlCheckBounds("set", index, int(howlArrayLength(array)), at)
	if truth, ok := value.(bool); ok {
		array.bools[index] = truth
	} else {
		array.numbers[index] = howlBits(value)
	}
}

func howlBoolArrayGet(array *howlArray, index int64, at howlSite) bool {
	howlCheckBounds("get", index, len(array.bools), at)
	return array.bools[index]
}

func howlBoolArraySet(array *howlArray, index int64, value bool, at howlSite) {
	howlCheckBounds("set", index, len(array.bools), at)
	array.bools[index] = value
}

func howlBoolArrayPush(array *howlArray, value bool, at howlSite) {
	howlPush(&array.bools, value, at)
}

func howlIntArrayGet(array *howlArray, index int64, at howlSite) int64 {
	howlCheckBounds("get", index, len(array.numbers), at)
	return array.numbers[index]
}

func howlIntArraySet(array *howlArray, index int64, value int64, at howlSite) {
	howlCheckBounds("set", index, len(array.numbers), at)
	array.numbers[index] = value
}

func howlIntArrayPush(array *howlArray, value int64, at howlSite) {
	howlPush(&array.numbers, value, at)
}

func howlFloatArrayGet(array *howlArray, index int64, at howlSite) float64 {
	return math.Float64frombits(uint64(howlIntArrayGet(array, index, at)))
}

func howlFloatArraySet(array *howlArray, index int64, value float64, at howlSite) {
	howlIntArraySet(array, index, int64(math.Float64bits(value)), at)
}

func howlFloatArrayPush(array *howlArray, value float64, at howlSite) {
	howlIntArrayPush(array, int64(math.Float64bits(value)), at)
}
