// Lists and arrays.

package main

import (
	"slices"
	"strconv"
)

// howlVacant fills the slots of a list's buffer that no append has claimed yet.
type howlVacant struct{}

// howlSequence gives the items of an operand that must be a list or an array.
func howlSequence(name string, value howlValue, at howlSite) []howlValue {
	items, ok := howlItems(value)
	if !ok {
		panic(howlMismatch{name + " expected list or array", value, at})
	}
	return items
}

func howlNewList(values []howlValue) howlList {
	return howlList{values}
}

func howlNewArray(values []howlValue) *howlArray {
	return &howlArray{items: values}
}

func howlFill[T any](items []T, value T) []T {
	for index := range items {
		items[index] = value
	}
	return items
}

// howlAdmitCount checks the count of an array_fill.
func howlAdmitCount(count int64, at howlSite) {
	if count < 0 {
		panic(howlBadInt{"array_fill expected a count that is not negative", count, at})
	}
	howlAdmitItems(int(min(count, howlMaxItems+1)), at)
}

func howlArrayFill(count int64, value howlValue, at howlSite) *howlArray {
	howlAdmitCount(count, at)
	return &howlArray{items: howlFill(make([]howlValue, count), value)}
}

func howlToArray(items howlValue, at howlSite) *howlArray {
	return &howlArray{items: slices.Clone(howlSequence("to_array", items, at))}
}

func howlAppend(target, value howlValue, at howlSite) howlValue {
	switch target := target.(type) {
	case howlList:
		return howlListAppend(target, value, at)
	case *howlArray:
		howlArrayPush(target, value, at)
		return target
	}
	panic(howlMismatch{"append expected list or array", target, at})
}

// howlHasVacancy tells whether the count slots after the items are unclaimed. Slots are claimed in
// order, so the first speaks for the rest.
func howlHasVacancy(items []howlValue, count int) bool {
	if len(items)+count > cap(items) {
		return false
	}
	_, vacant := items[:len(items)+1][len(items)].(howlVacant)
	return vacant
}

// howlRelocate copies the items to a buffer with room for count more. Only a list that has
// outgrown its buffer gets spare room: one that lost a slot to another holder may never grow again.
func howlRelocate(items []howlValue, count int, at howlSite) []howlValue {
	capacity := len(items) + count
	howlAdmitItems(capacity, at)
	if capacity > cap(items) {
		capacity = max(capacity, min(2*len(items), howlMaxItems), 4)
	}
	buffer := make([]howlValue, capacity)
	copy(buffer, items)
	howlFill[howlValue](buffer[len(items):], howlVacant{})
	return buffer[:len(items)]
}

func howlListAppend(target howlList, value howlValue, at howlSite) howlList {
	items := target.items
	if !howlHasVacancy(items, 1) {
		items = howlRelocate(items, 1, at)
	}
	return howlList{append(items, value)}
}

func howlListExtend(target howlList, source howlValue, at howlSite) howlList {
	items, more := target.items, howlSequence("list_extend", source, at)
	if len(more) > 0 && !howlHasVacancy(items, len(more)) {
		items = howlRelocate(items, len(more), at)
	}
	return howlList{append(items, more...)}
}

func howlListLen(value howlValue, at howlSite) int64 {
	switch value := value.(type) {
	case howlList:
		return int64(len(value.items))
	case *howlArray:
		return howlArrayLength(value)
	case howlString:
		return int64(len(value.text))
	case howlBytes:
		return int64(len(value))
	}
	panic(howlMismatch{"list_len expected string, bytes, list or array", value, at})
}

func howlListLength(list howlList) int64 {
	return int64(len(list.items))
}

func howlArrayLength(array *howlArray) int64 {
	return int64(len(array.items) + len(array.numbers) + len(array.bools))
}

func howlListGet(source howlValue, index int64, at howlSite) howlValue {
	switch source := source.(type) {
	case howlList:
		return howlListItem(source, index)
	case *howlArray:
		if uint64(index) < uint64(howlArrayLength(source)) {
			return howlArrayGet(source, index, at)
		}
	case howlBytes:
		if uint64(index) < uint64(len(source)) {
			return int64(source[index])
		}
	default:
		panic(howlMismatch{"list_get expected bytes, list or array", source, at})
	}
	return howlString{}
}

func howlListItem(list howlList, index int64) howlValue {
	if uint64(index) < uint64(len(list.items)) {
		return list.items[index]
	}
	return howlString{}
}

func howlSequenceSlice(source howlValue, from, to int64, at howlSite) howlList {
	if array, ok := source.(*howlArray); ok && array.packing != 0 {
		to = min(max(to, 0), howlArrayLength(array))
		return howlList{howlUnpack(array, min(max(from, 0), to), to)}
	}
	items := howlSequence("sequence_slice", source, at)
	to = min(max(to, 0), int64(len(items)))
	part := items[min(max(from, 0), to):to]
	// Part of a list shares its buffer, unless most of what it would keep alive is not its own.
	if _, immutable := source.(howlList); immutable && 2*len(part) > len(items) {
		return howlList{part}
	}
	return howlList{append([]howlValue(nil), part...)}
}

type howlOutOfBounds struct {
	access string
	index  int64
	length int
	at     howlSite
}

func (raised howlOutOfBounds) describe() howlError {
	message := "[core/array/oob_" + raised.access + "] index " + strconv.FormatInt(raised.index, 10) +
		" is out of range for length " + strconv.Itoa(raised.length)
	return howlError{"VALUE_ERROR", message, raised.at}
}

func howlCheckBounds(access string, index int64, length int, at howlSite) {
	if uint64(index) >= uint64(length) {
		panic(howlOutOfBounds{access, index, length, at})
	}
}

func howlListAt(list howlList, index int64, at howlSite) howlValue {
	howlCheckBounds("get", index, len(list.items), at)
	return list.items[index]
}

func howlArrayGet(array *howlArray, index int64, at howlSite) howlValue {
	if uint64(index) < uint64(len(array.items)) {
		return array.items[index]
	}
	return howlPackedGet(array, index, at)
}

func howlArraySet(array *howlArray, index int64, value howlValue, at howlSite) {
	if uint64(index) < uint64(len(array.items)) {
		array.items[index] = value
	} else {
		howlPackedSet(array, index, value, at)
	}
}

func howlArrayPush(array *howlArray, value howlValue, at howlSite) {
	switch array.packing {
	case 0:
		howlPush(&array.items, value, at)
	case howlBoolBit:
		howlPush(&array.bools, value.(bool), at)
	default:
		howlPush(&array.numbers, howlBits(value), at)
	}
}

func howlPush[T any](items *[]T, value T, at howlSite) {
	howlAdmitItems(len(*items)+1, at)
	*items = append(*items, value)
}

func howlArrayPop(array *howlArray) howlValue {
	last := howlArrayLength(array) - 1
	if last < 0 {
		return nil
	}
	value := howlArrayGet(array, last, 0)
	switch array.packing {
	case 0:
		array.items[last] = nil
		array.items = array.items[:last]
	case howlBoolBit:
		array.bools = array.bools[:last]
	default:
		array.numbers = array.numbers[:last]
	}
	return value
}

func howlArrayClear(array *howlArray) {
	*array = howlArray{packing: array.packing}
}
