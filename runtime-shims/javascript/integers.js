// Arithmetic and bits on ints. Each operation stays in numbers for as long as they are exact.
// Adding 0 turns -0 into 0.

import { HowlError } from "./errors.js";
import { howlIntOf } from "./value.js";

/** @import { HowlInt } from "./value.js" */

/** @param {number} at */
export function howlOverflow(at) {
  return new HowlError("RUNTIME_ERROR", "integer overflow", at);
}

/** @param {number} at */
export function howlZeroDivisor(at) {
  return new HowlError("DIVISION_BY_ZERO", "division by zero", at);
}

/**
 * Whether the result of an operation on safe integers is itself one, and so was not rounded.
 * @param {number} result
 */
function howlIsExact(result) {
  return result <= 9007199254740991 && result >= -9007199254740991;
}

/**
 * @param {bigint} result
 * @param {number} at
 */
function howlNarrow(result, at) {
  if (BigInt.asIntN(64, result) !== result) throw howlOverflow(at);
  return howlIntOf(result);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlIntAdd(left, right, at) {
  if (typeof left === "number" && typeof right === "number") {
    const sum = left + right;
    if (howlIsExact(sum)) return sum;
  }
  return howlNarrow(BigInt(left) + BigInt(right), at);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlIntSubtract(left, right, at) {
  if (typeof left === "number" && typeof right === "number") {
    const difference = left - right;
    if (howlIsExact(difference)) return difference;
  }
  return howlNarrow(BigInt(left) - BigInt(right), at);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlIntMultiply(left, right, at) {
  if (typeof left === "number" && typeof right === "number") {
    const product = left * right + 0;
    if (howlIsExact(product)) return product;
  }
  return howlNarrow(BigInt(left) * BigInt(right), at);
}

/**
 * @param {HowlInt} value
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlIntNegate(value, at) {
  return typeof value === "number" ? 0 - value : howlNarrow(-value, at);
}

/**
 * The quotient of safe integers is never close enough to a whole number to be rounded onto it.
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlIntFloorDivide(left, right, at) {
  if (typeof left === "number" && typeof right === "number" && right !== 0)
    return Math.floor(left / right) + 0;
  return howlNarrow((BigInt(left) - BigInt(howlIntRemainder(left, right, at))) / BigInt(right), at);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlIntRemainder(left, right, at) {
  if (typeof left === "number" && typeof right === "number" && left >= 0 && right > 0) {
    return howlSmallRemainder(left, right);
  }
  return howlSignedRemainder(left, right, at);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
function howlSignedRemainder(left, right, at) {
  if (right === 0) throw howlZeroDivisor(at);
  if (typeof left === "number" && typeof right === "number") {
    const rest = left - Math.trunc(left / right) * right;
    return howlOpposes(rest, right) ? rest + right : rest;
  }
  const divisor = BigInt(right);
  const rest = BigInt(left) % divisor;
  return howlIntOf(howlOpposes(rest, divisor) ? rest + divisor : rest);
}

/**
 * Whether a truncated remainder lies on the other side of zero from its divisor.
 * @param {number | bigint} rest
 * @param {number | bigint} divisor
 */
export function howlOpposes(rest, divisor) {
  return divisor < 0 ? rest > 0 : rest < 0;
}

/**
 * @param {HowlInt} value
 * @returns {HowlInt}
 */
export function howlIntIncrement(value) {
  return typeof value === "number" && value < 9007199254740991
    ? value + 1
    : howlIntOf(BigInt(value) + 1n);
}

/**
 * @param {number} left
 * @param {number} right
 */
export function howlSmallDivide(left, right) {
  return Math.floor(left / right);
}

/**
 * @param {number} left
 * @param {number} right
 */
export function howlSmallRemainder(left, right) {
  // On anything wider than 32 bits `%` calls the C library, which is slower than dividing.
  if (left <= 0x7fffffff && right <= 0x7fffffff) return ((left | 0) % (right | 0)) | 0;
  return left - Math.floor(left / right) * right;
}

/**
 * @param {HowlInt} current
 * @param {HowlInt} stride
 * @param {HowlInt} end
 * @returns {HowlInt}
 */
export function howlRangeNext(current, stride, end) {
  if (typeof current === "number" && typeof stride === "number" && howlIsExact(current + stride)) {
    return current + stride;
  }
  const next = BigInt(current) + BigInt(stride);
  return BigInt.asIntN(64, next) === next ? howlIntOf(next) : end;
}

/** @param {HowlInt} value */
export function howlIntToFloat(value) {
  return typeof value === "number" ? value : Number(value);
}

/**
 * The bits of a safe integer above the 32 that the bitwise operators see.
 * @param {number} value
 */
function howlHighBits(value) {
  return Math.floor(value / 0x100000000);
}

/**
 * Only -2^53 can be made from the bits of safe integers without being one.
 * @param {number} high
 * @param {number} low
 * @returns {HowlInt}
 */
function howlFromBits(high, low) {
  const value = high * 0x100000000 + (low >>> 0);
  return howlIsExact(value) ? value : BigInt(value);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @returns {HowlInt}
 */
export function howlBitAnd(left, right) {
  if (typeof left !== "number" || typeof right !== "number")
    return howlIntOf(BigInt(left) & BigInt(right));
  if ((left | 0) === left && (right | 0) === right) return left & right;
  return howlFromBits(howlHighBits(left) & howlHighBits(right), left & right);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @returns {HowlInt}
 */
export function howlBitOr(left, right) {
  if (typeof left !== "number" || typeof right !== "number")
    return howlIntOf(BigInt(left) | BigInt(right));
  if ((left | 0) === left && (right | 0) === right) return left | right;
  return howlFromBits(howlHighBits(left) | howlHighBits(right), left | right);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @returns {HowlInt}
 */
export function howlBitXor(left, right) {
  if (typeof left !== "number" || typeof right !== "number")
    return howlIntOf(BigInt(left) ^ BigInt(right));
  if ((left | 0) === left && (right | 0) === right) return left ^ right;
  return howlFromBits(howlHighBits(left) ^ howlHighBits(right), left ^ right);
}

/**
 * 2 to the power of the count of a shift.
 * @param {string} name
 * @param {HowlInt} count
 * @param {number} at
 */
function howlShiftFactor(name, count, at) {
  if (typeof count === "number" && count >= 0 && count <= 63)
    return count < 31 ? 1 << count : 2 ** count;
  throw new HowlError("VALUE_ERROR", `${name} expected a count from 0 to 63, got ${count}`, at);
}

/**
 * @param {HowlInt} value
 * @param {HowlInt} count
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlShiftLeft(value, count, at) {
  const factor = howlShiftFactor("shift_left", count, at);
  if (typeof value === "number" && howlIsExact(value * factor)) return value * factor;
  return howlIntOf(BigInt.asIntN(64, BigInt(value) << BigInt(count)));
}

/**
 * @param {HowlInt} value
 * @param {HowlInt} count
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlShiftRight(value, count, at) {
  const factor = howlShiftFactor("shift_right", count, at);
  return typeof value === "number" ? Math.floor(value / factor) : howlIntOf(value >> BigInt(count));
}
