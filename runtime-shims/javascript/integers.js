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
  return Math.abs(result) <= 9007199254740991;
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
 * The two ways to perform an operation: on BigInts, and on numbers whose result is exact.
 *
 * They are picked by index, not by a branch. V8 turns a branch that has never been taken into an
 * exit from the loop around it, and a long-running loop with such an exit allocates each of its
 * variables that is over 31 bits on every turn. Checking which function is called is no exit.
 * @typedef {((left: any, right: any, at: number) => HowlInt)[]} HowlWays
 */

/** @type {HowlWays} */
const howlSums = [
  (left, right, at) => howlNarrow(BigInt(left) + BigInt(right), at),
  (left, right) => left + right,
];

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 */
export function howlIntAdd(left, right, at) {
  const exact = typeof left === "number" && typeof right === "number" && howlIsExact(left + right);
  return howlSums[+exact](left, right, at);
}

/** @type {HowlWays} */
const howlDifferences = [
  (left, right, at) => howlNarrow(BigInt(left) - BigInt(right), at),
  (left, right) => left - right,
];

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 */
export function howlIntSubtract(left, right, at) {
  const exact = typeof left === "number" && typeof right === "number" && howlIsExact(left - right);
  return howlDifferences[+exact](left, right, at);
}

/** @type {HowlWays} */
const howlProducts = [
  (left, right, at) => howlNarrow(BigInt(left) * BigInt(right), at),
  (left, right) => left * right + 0,
];

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 */
export function howlIntMultiply(left, right, at) {
  const exact = typeof left === "number" && typeof right === "number" && howlIsExact(left * right);
  return howlProducts[+exact](left, right, at);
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
 * @type {HowlWays}
 */
const howlQuotients = [
  (left, right, at) =>
    howlNarrow((BigInt(left) - BigInt(howlIntRemainder(left, right, at))) / BigInt(right), at),
  (left, right) => howlSmallDivide(left, right) + 0,
];

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 */
export function howlIntFloorDivide(left, right, at) {
  const exact = typeof left === "number" && typeof right === "number" && right !== 0;
  return howlQuotients[+exact](left, right, at);
}

/** @type {HowlWays} */
const howlRemainders = [howlBigRemainder, howlSmallRemainder];

/**
 * The multiple of `right` that is taken off lies between `left` and `left - right`.
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 */
export function howlIntRemainder(left, right, at) {
  const exact = typeof left === "number" && typeof right === "number" && right !== 0 && howlIsExact(left - right);
  return howlRemainders[+exact](left, right, at);
}

/**
 * @param {HowlInt} left
 * @param {HowlInt} right
 * @param {number} at
 * @returns {HowlInt}
 */
function howlBigRemainder(left, right, at) {
  if (right === 0) throw howlZeroDivisor(at);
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
