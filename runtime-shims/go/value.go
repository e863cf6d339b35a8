// Howl's values, and the names of their types.

package main

import "slices"

// howlValue holds nil, a bool, an int64, a float64, a howlString, howlBytes, a howlList, a
// *howlArray, a *howlDict, a howlRecord, a *howlFunction or a *howlHandle.
type howlValue = any

type howlBytes string

// howlList is immutable. Lists may share a buffer, whose unclaimed slots hold howlVacant.
type howlList struct{ items []howlValue }

// howlArray has its items in one of its slices, which packing chooses.
type howlArray struct {
	items []howlValue
	// numbers holds ints, or the bits of floats.
	numbers []int64
	bools   []bool
	// packing is the bit of the kind of a packed array's items, and otherwise 0.
	packing int64
}

type howlDict struct {
	entries map[string]howlValue
	// removed counts the deletions since the map was made, because a Go map never shrinks.
	removed int
}

// howlRecord is a pointer to a generated struct. Each struct has one shape.
type howlRecord interface {
	shape() *howlShape
	// values boxes the fields in declared order.
	values() []howlValue
}

type howlShape struct {
	name   string
	fields []string
}

// howlFunction is a function as a value. Only compiled code touches its code.
type howlFunction struct {
	arity int
	code  any
}

// howlHandle is a thing of the host's that a program can hold but not look into. It equals only
// itself. Its name is what type_of gives, and each name has a payload type of its own.
type howlHandle struct {
	name    string
	payload any
}

// howlItems gives the items of a list or an array, which the caller must not change.
func howlItems(value howlValue) (items []howlValue, ok bool) {
	switch value := value.(type) {
	case howlList:
		return value.items, true
	case *howlArray:
		return howlArrayItems(value), true
	}
	return nil, false
}

// howlSortedKeys gives the keys of a dict in UTF-8 byte order.
func howlSortedKeys(dict *howlDict) []string {
	keys := make([]string, 0, len(dict.entries))
	for key := range dict.entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// howlKind gives the bit that stands for the value's kind in a set of kinds, and the kind's name.
func howlKind(value howlValue) (bit int64, name string) {
	switch value.(type) {
	case nil:
		return 1 << 0, "nil"
	case bool:
		return 1 << 1, "bool"
	case int64:
		return 1 << 2, "int"
	case float64:
		return 1 << 3, "float"
	case howlString:
		return 1 << 4, "string"
	case howlBytes:
		return 1 << 5, "bytes"
	case howlList:
		return 1 << 6, "list"
	case *howlArray:
		return 1 << 7, "array"
	case *howlDict:
		return 1 << 8, "dict"
	case *howlFunction:
		return 1 << 10, "function"
	case *howlHandle:
		return 1 << 11, "handle"
	}
	return 1 << 9, "struct"
}

func howlTypeName(value howlValue) string {
	switch value := value.(type) {
	case howlRecord:
		return value.shape().name
	case *howlHandle:
		return value.name
	}
	_, name := howlKind(value)
	return name
}
