// Arithmetic on floats, and on numbers whose type is not known.

import { howlWhole } from "./checks.js";
import { HowlError, howlMismatch, howlMismatchedPair } from "./errors.js";
import {
  howlIntAdd,
  howlIntFloorDivide,
  howlIntMultiply,
  howlIntNegate,
  howlIntRemainder,
  howlIntSubtract,
  howlOpposes,
  howlOverflow,
  howlZeroDivisor,
} from "./integers.js";
import { howlConcat } from "./string.js";
import { HowlFloat, howlIsInt, howlIsString } from "./value.js";

/** @import { HowlInt, HowlValue } from "./value.js" */

/**
 * @param {HowlValue} value
 * @returns {boolean}
 */
export function howlIsNumber(value) {
  return howlIsInt(value) || value instanceof HowlFloat;
}

/**
 * Widens an operand of the operator with that symbol.
 * @param {string} symbol
 * @param {HowlValue} value
 * @param {number} at
 */
function howlOperand(symbol, value, at) {
  if (value instanceof HowlFloat) return value.value;
  if (howlIsInt(value)) return Number(value);
  throw howlMismatch(`${symbol} expected number`, value, at);
}

/**
 * @param {string} symbol
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlUnlikeOperands(symbol, left, right, at) {
  return howlMismatchedPair(`${symbol} expected two numbers or two strings`, left, right, at);
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlAdd(left, right, at) {
  if (howlIsInt(left) && howlIsInt(right)) return howlIntAdd(left, right, at);
  if (howlIsString(left) && howlIsString(right)) return howlConcat(left, right, at);
  if (!howlIsNumber(left) || !howlIsNumber(right)) throw howlUnlikeOperands("+", left, right, at);
  return new HowlFloat(howlFinite(howlOperand("+", left, at) + howlOperand("+", right, at), at));
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlSubtract(left, right, at) {
  if (howlIsInt(left) && howlIsInt(right)) return howlIntSubtract(left, right, at);
  return new HowlFloat(
    howlFinite(howlOperand("-", left, at) - howlOperand("-", right, at), at),
  );
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlMultiply(left, right, at) {
  if (howlIsInt(left) && howlIsInt(right)) return howlIntMultiply(left, right, at);
  return new HowlFloat(
    howlFinite(howlOperand("*", left, at) * howlOperand("*", right, at), at),
  );
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlRemainder(left, right, at) {
  if (howlIsInt(left) && howlIsInt(right)) return howlIntRemainder(left, right, at);
  return new HowlFloat(
    howlFloatRemainder(howlOperand("%", left, at), howlOperand("%", right, at), at),
  );
}

/**
 * @param {HowlValue} value
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlNegate(value, at) {
  return howlIsInt(value) ? howlIntNegate(value, at) : new HowlFloat(-howlOperand("-", value, at));
}

/**
 * @param {number} left
 * @param {number} right
 * @param {number} at
 */
export function howlDivide(left, right, at) {
  if (right === 0) throw howlZeroDivisor(at);
  return howlFinite(left / right, at);
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlFloorDivide(left, right, at) {
  if (howlIsInt(left) && howlIsInt(right)) return howlIntFloorDivide(left, right, at);
  const dividend = howlOperand("//", left, at);
  const divisor = howlOperand("//", right, at);
  if (divisor === 0) throw howlZeroDivisor(at);
  // Taking the remainder off first keeps a quotient just under a whole number from rounding up.
  const rest = dividend % divisor;
  const quotient = (dividend - rest) / divisor - (howlOpposes(rest, divisor) ? 1 : 0);
  const floor = Math.floor(quotient);
  return howlFloatFloor(quotient - floor > 0.5 ? floor + 1 : floor, at);
}

/**
 * @param {number} result
 * @param {number} at
 */
export function howlFinite(result, at) {
  // Short enough that V8 inlines it any number of times. An infinity less itself is NaN.
  return result - result === 0 ? result : howlFloatOverflow(at);
}

/**
 * @param {number} at
 * @returns {never}
 */
function howlFloatOverflow(at) {
  throw new HowlError("RUNTIME_ERROR", "float overflow", at);
}

/** @param {number} value */
export function howlFloatNegate(value) {
  return -value;
}

/**
 * @param {number} left
 * @param {number} right
 * @param {number} at
 */
export function howlFloatRemainder(left, right, at) {
  if (right === 0) throw howlZeroDivisor(at);
  const rest = left % right;
  return howlOpposes(rest, right) ? rest + right : rest;
}

/**
 * @param {number} value
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlFloatFloor(value, at) {
  const floor = howlWhole(Math.floor(value));
  if (floor === null) throw howlOverflow(at);
  return floor;
}

/**
 * @param {number} value
 * @param {number} at
 */
export function howlSqrt(value, at) {
  if (value < 0)
    throw new HowlError("VALUE_ERROR", "sqrt expected a number that is not negative", at);
  return Math.sqrt(value);
}

/**
 * @param {boolean} isInt
 * @param {HowlInt} whole
 * @param {number} real
 */
export function howlNumberOf(isInt, whole, real) {
  return isInt ? whole : new HowlFloat(real);
}
