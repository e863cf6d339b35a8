// Type checks and failures.

package main

import "strconv"

// howlAsInt gives an int, or the int that a float stands for.
func howlAsInt(value howlValue) (result int64, ok bool) {
	if float, isFloat := value.(float64); isFloat {
		return int64(float), float >= -0x1p63 && float < 0x1p63 && float64(int64(float)) == float
	}
	result, ok = value.(int64)
	return result, ok
}

// howlAsFloat gives a float, or an int widened to one.
func howlAsFloat(value howlValue) (result float64, ok bool) {
	if integer, isInt := value.(int64); isInt {
		return float64(integer), true
	}
	result, ok = value.(float64)
	return result, ok
}

// howlExpect gives the value as a T, if it is one.
func howlExpect[T any](value howlValue, what howlString, at howlSite) T {
	result, ok := value.(T)
	if !ok {
		panic(howlMismatch{what.text, value, at})
	}
	return result
}

func howlExpectBool(value howlValue, what howlString, at howlSite) bool {
	return howlExpect[bool](value, what, at)
}

func howlExpectInt(value howlValue, what howlString, at howlSite) int64 {
	result, ok := howlAsInt(value)
	if !ok {
		panic(howlMismatch{what.text, value, at})
	}
	return result
}

func howlExpectFloat(value howlValue, what howlString, at howlSite) float64 {
	result, ok := howlAsFloat(value)
	if !ok {
		panic(howlMismatch{what.text, value, at})
	}
	return result
}

func howlExpectString(value howlValue, what howlString, at howlSite) howlString {
	return howlExpect[howlString](value, what, at)
}

func howlExpectList(value howlValue, what howlString, at howlSite) howlList {
	return howlExpect[howlList](value, what, at)
}

func howlExpectArray(value howlValue, what howlString, at howlSite) *howlArray {
	return howlExpect[*howlArray](value, what, at)
}

func howlExpectDict(value howlValue, what howlString, at howlSite) *howlDict {
	return howlExpect[*howlDict](value, what, at)
}

func howlExpectKey(value howlValue, what howlString, at howlSite) howlString {
	switch value := value.(type) {
	case howlString:
		return value
	case nil:
		return howlString{}
	case bool:
		return howlString{text: strconv.FormatBool(value)}
	case int64:
		return howlIntToString(value)
	case float64:
		return howlString{text: string(howlAppendFloat(nil, value))}
	}
	panic(howlMismatch{what.text, value, at})
}

func howlExpectKinds(value howlValue, kinds int64, what howlString, at howlSite) howlValue {
	if !howlHasKind(value, kinds) {
		panic(howlMismatch{what.text, value, at})
	}
	return value
}

// howlPayload gives the payload of a handle to a T. The expectation is like "store_get expected store".
func howlPayload[T any](value howlValue, expectation string, at howlSite) T {
	if handle, ok := value.(*howlHandle); ok {
		if payload, ok := handle.payload.(T); ok {
			return payload
		}
	}
	panic(howlMismatch{expectation, value, at})
}

// howlUncallable is a call of something that is not a function of that many arguments.
type howlUncallable struct {
	value howlValue
	given int64
	at    howlSite
}

func (raised howlUncallable) describe() howlError {
	function, ok := raised.value.(*howlFunction)
	if !ok {
		return howlMismatch{"call expected function", raised.value, raised.at}.describe()
	}
	expected := strconv.Itoa(function.arity) + " argument"
	if function.arity != 1 {
		expected += "s"
	}
	return howlError{"ARITY_ERROR", "function expected " + expected + ", got " + strconv.FormatInt(raised.given, 10), raised.at}
}

func howlExpectFunction(value howlValue, arity int64, at howlSite) *howlFunction {
	function, ok := value.(*howlFunction)
	if !ok || int64(function.arity) != arity {
		panic(howlUncallable{value, arity, at})
	}
	return function
}

func howlHasKind(value howlValue, kinds int64) bool {
	bit, _ := howlKind(value)
	return bit&kinds != 0
}

func howlIsNil(value howlValue) bool {
	return value == nil
}

func howlTypeOf(value howlValue) howlString {
	return howlStringOf(howlTypeName(value))
}

func howlFail(class, message howlString, at howlSite) {
	if class.text == "LIMIT_EXCEEDED" {
		howlAbort(class.text, message.text, at)
	}
	panic(howlError{class.text, message.text, at})
}
