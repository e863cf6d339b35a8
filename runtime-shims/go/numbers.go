// Arithmetic and bits. The operations on ints and floats are small enough to inline.

package main

import (
	"math"
	"math/bits"
	"strconv"
)

type howlOverflow howlSite

func (at howlOverflow) describe() howlError {
	return howlError{"RUNTIME_ERROR", "integer overflow", howlSite(at)}
}

type howlFloatOverflow howlSite

func (at howlFloatOverflow) describe() howlError {
	return howlError{"RUNTIME_ERROR", "float overflow", howlSite(at)}
}

type howlZeroDivisor howlSite

func (at howlZeroDivisor) describe() howlError {
	return howlError{"DIVISION_BY_ZERO", "division by zero", howlSite(at)}
}

// howlBadInt is the VALUE_ERROR "expectation, got N".
type howlBadInt struct {
	expectation string
	value       int64
	at          howlSite
}

func (raised howlBadInt) describe() howlError {
	return howlError{"VALUE_ERROR", raised.expectation + ", got " + strconv.FormatInt(raised.value, 10), raised.at}
}

// howlInts gives the operands of an operator, if both are ints.
func howlInts(left, right howlValue) (a, b int64, ok bool) {
	a, leftOk := left.(int64)
	b, rightOk := right.(int64)
	return a, b, leftOk && rightOk
}

// howlOperand widens an operand of the operator with that symbol.
func howlOperand(symbol string, value howlValue, at howlSite) float64 {
	result, ok := howlAsFloat(value)
	if !ok {
		panic(howlMismatch{symbol + " expected number", value, at})
	}
	return result
}

func howlUnlikeOperands(symbol string, left, right howlValue, at howlSite) howlError {
	return howlMismatchedPair(symbol+" expected two numbers or two strings", left, right, at)
}

func howlAdd(left, right howlValue, at howlSite) howlValue {
	if a, b, ok := howlInts(left, right); ok {
		return howlIntAdd(a, b, at)
	}
	if a, ok := howlAsFloat(left); ok {
		if b, ok := howlAsFloat(right); ok {
			return howlFloatAdd(a, b, at)
		}
	}
	if a, ok := left.(howlString); ok {
		if b, ok := right.(howlString); ok {
			return howlConcat(a, b, at)
		}
	}
	panic(howlUnlikeOperands("+", left, right, at))
}

func howlSubtract(left, right howlValue, at howlSite) howlValue {
	if a, b, ok := howlInts(left, right); ok {
		return howlIntSubtract(a, b, at)
	}
	return howlFloatSubtract(howlOperand("-", left, at), howlOperand("-", right, at), at)
}

func howlMultiply(left, right howlValue, at howlSite) howlValue {
	if a, b, ok := howlInts(left, right); ok {
		return howlIntMultiply(a, b, at)
	}
	return howlFloatMultiply(howlOperand("*", left, at), howlOperand("*", right, at), at)
}

func howlRemainder(left, right howlValue, at howlSite) howlValue {
	if a, b, ok := howlInts(left, right); ok {
		return howlIntRemainder(a, b, at)
	}
	return howlFloatRemainder(howlOperand("%", left, at), howlOperand("%", right, at), at)
}

func howlNegate(value howlValue, at howlSite) howlValue {
	if integer, ok := value.(int64); ok {
		return howlIntNegate(integer, at)
	}
	return -howlOperand("-", value, at)
}

func howlDivide(left, right float64, at howlSite) float64 {
	if right == 0 {
		panic(howlZeroDivisor(at))
	}
	// The conversion matters when the compiler turns a division by a power of two into a product.
	return howlFinite(float64(left/right), at)
}

func howlFloorDivide(left, right howlValue, at howlSite) int64 {
	if a, b, ok := howlInts(left, right); ok {
		return howlIntFloorDivide(a, b, at)
	}
	a, b := howlOperand("//", left, at), howlOperand("//", right, at)
	// Taking the remainder off first keeps a quotient just under a whole number from rounding up.
	rest, opposed := howlTruncatedRemainder(a, b, at)
	quotient := (a - rest) / b
	if opposed {
		quotient--
	}
	floor := math.Floor(quotient)
	if quotient-floor > 0.5 {
		floor++
	}
	return howlFloatFloor(floor, at)
}

// howlTruncatedRemainder also tells whether that lies on the other side of zero from the divisor.
func howlTruncatedRemainder(left, right float64, at howlSite) (rest float64, opposed bool) {
	if right == 0 {
		panic(howlZeroDivisor(at))
	}
	rest = math.Mod(left, right)
	return rest, rest != 0 && (rest < 0) != (right < 0)
}

func howlIntAdd(left, right int64, at howlSite) int64 {
	sum := left + right
	if (sum^left)&(sum^right) < 0 {
		panic(howlOverflow(at))
	}
	return sum
}

func howlIntSubtract(left, right int64, at howlSite) int64 {
	difference := left - right
	if (left^right)&(left^difference) < 0 {
		panic(howlOverflow(at))
	}
	return difference
}

func howlIntMultiply(left, right int64, at howlSite) int64 {
	high, low := bits.Mul64(uint64(left), uint64(right))
	// The signed high word, which must only repeat the sign of the low one.
	if int64(high)-(left>>63&right)-(right>>63&left) != int64(low)>>63 {
		panic(howlOverflow(at))
	}
	return int64(low)
}

func howlIntNegate(value int64, at howlSite) int64 {
	if value == math.MinInt64 {
		panic(howlOverflow(at))
	}
	return -value
}

func howlIntFloorDivide(left, right int64, at howlSite) int64 {
	if right == 0 {
		panic(howlZeroDivisor(at))
	}
	if right == -1 && left == math.MinInt64 {
		panic(howlOverflow(at))
	}
	if left^right < 0 && left%right != 0 {
		return left/right - 1
	}
	return left / right
}

func howlIntRemainder(left, right int64, at howlSite) int64 {
	if right == 0 {
		panic(howlZeroDivisor(at))
	}
	rest := left % right
	if rest^right < 0 && rest != 0 {
		return rest + right
	}
	return rest
}

func howlIntIncrement(value int64) int64 {
	return value + 1
}

func howlSmallAdd(left, right int64) int64 { return left + right }

func howlSmallSubtract(left, right int64) int64 { return left - right }

func howlSmallMultiply(left, right int64) int64 { return left * right }

func howlSmallDivide(left, right int64) int64 { return int64(uint64(left) / uint64(right)) }

func howlSmallRemainder(left, right int64) int64 { return int64(uint64(left) % uint64(right)) }

func howlShortRemainder(left, right int64) int64 { return int64(uint32(left) % uint32(right)) }

func howlRangeNext(current, stride, end int64) int64 {
	next := current + stride
	if (next < current) != (stride < 0) {
		return end
	}
	return next
}

func howlNumberOf(isInt bool, whole int64, real float64) howlValue {
	if isInt {
		return whole
	}
	return real
}

func howlIntToFloat(value int64) float64 {
	return float64(value)
}

// howlFinite looks for an exponent of all ones, which is quicker than comparing floats.
func howlFinite(result float64, at howlSite) float64 {
	if math.Float64bits(result)<<1 >= 0x7ff<<53 {
		panic(howlFloatOverflow(at))
	}
	return result
}

func howlFloatAdd(left, right float64, at howlSite) float64 {
	return howlFinite(left+right, at)
}

func howlFloatSubtract(left, right float64, at howlSite) float64 {
	return howlFinite(left-right, at)
}

// howlFloatMultiply converts the product so that Go may not fuse it with a later addition.
func howlFloatMultiply(left, right float64, at howlSite) float64 {
	return howlFinite(float64(left*right), at)
}

func howlFloatNegate(value float64) float64 {
	return -value
}

func howlFloatRemainder(left, right float64, at howlSite) float64 {
	rest, opposed := howlTruncatedRemainder(left, right, at)
	if opposed {
		return rest + right
	}
	return rest
}

func howlFloatFloor(value float64, at howlSite) int64 {
	if value < -0x1p63 || value >= 0x1p63 {
		panic(howlOverflow(at))
	}
	return int64(math.Floor(value))
}

func howlSqrt(value float64, at howlSite) float64 {
	if value < 0 {
		panic(howlError{"VALUE_ERROR", "sqrt expected a number that is not negative", at})
	}
	return math.Sqrt(value)
}

func howlBitAnd(left, right int64) int64 {
	return left & right
}

func howlBitOr(left, right int64) int64 {
	return left | right
}

func howlBitXor(left, right int64) int64 {
	return left ^ right
}

func howlShiftLeft(value, count int64, at howlSite) int64 {
	if uint64(count) > 63 {
		panic(howlBadInt{"shift_left expected a count from 0 to 63", count, at})
	}
	return value << uint64(count)
}

func howlShiftRight(value, count int64, at howlSite) int64 {
	if uint64(count) > 63 {
		panic(howlBadInt{"shift_right expected a count from 0 to 63", count, at})
	}
	return value >> uint64(count)
}
