// Packed arrays. Bools and ints need no box anyway, and an array of floats is marked and holds bare
// numbers. Each kind has functions of its own, because V8 specialises a function, and converts the
// arrays that pass through it, by all the arrays that it has seen.

import { howlAdmitItems } from "./limits.js";
import { howlArrayFill, howlOutOfBounds } from "./sequences.js";
import { HowlFloat } from "./value.js";

/** @import { HowlArray, HowlInt, HowlValue } from "./value.js" */

/**
 * @param {HowlArray} items
 * @param {number} kinds
 */
export function howlArrayPack(items, kinds) {
  if (kinds !== 1 << 3) return;
  items.forEach((item, index) => (items[index] = /** @type {HowlFloat} */ (item).value));
  items.bareFloats = true;
}

/**
 * @param {HowlInt} count
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlPackedFill(count, value, at) {
  if (!(value instanceof HowlFloat)) return howlArrayFill(count, value, at);
  // Starting with a fraction makes V8 hold the items as doubles, whatever they are.
  /** @type {HowlArray} */
  const items = howlArrayFill(count, 0.5, at).fill(value.value);
  items.bareFloats = true;
  return items;
}

/**
 * @param {boolean[]} items
 * @param {number} index
 * @param {number} at
 */
export function howlBoolArrayGet(items, index, at) {
  if (index >= 0 && index < items.length) return items[index];
  throw howlOutOfBounds("get", index, items.length, at);
}

/**
 * @param {boolean[]} items
 * @param {number} index
 * @param {boolean} value
 * @param {number} at
 */
export function howlBoolArraySet(items, index, value, at) {
  if (index >= 0 && index < items.length) items[index] = value;
  else throw howlOutOfBounds("set", index, items.length, at);
}

/**
 * @param {boolean[]} items
 * @param {boolean} value
 * @param {number} at
 */
export function howlBoolArrayPush(items, value, at) {
  howlAdmitItems(items.length + 1, at);
  items.push(value);
}

/**
 * @param {HowlInt[]} items
 * @param {number} index
 * @param {number} at
 */
export function howlIntArrayGet(items, index, at) {
  if (index >= 0 && index < items.length) return items[index];
  throw howlOutOfBounds("get", index, items.length, at);
}

/**
 * @param {HowlInt[]} items
 * @param {number} index
 * @param {HowlInt} value
 * @param {number} at
 */
export function howlIntArraySet(items, index, value, at) {
  if (index >= 0 && index < items.length) items[index] = value;
  else throw howlOutOfBounds("set", index, items.length, at);
}

/**
 * @param {HowlInt[]} items
 * @param {HowlInt} value
 * @param {number} at
 */
export function howlIntArrayPush(items, value, at) {
  howlAdmitItems(items.length + 1, at);
  items.push(value);
}

/**
 * @param {number[]} items
 * @param {number} index
 * @param {number} at
 */
export function howlFloatArrayGet(items, index, at) {
  if (index >= 0 && index < items.length) return items[index];
  throw howlOutOfBounds("get", index, items.length, at);
}

/**
 * @param {number[]} items
 * @param {number} index
 * @param {number} value
 * @param {number} at
 */
export function howlFloatArraySet(items, index, value, at) {
  if (index >= 0 && index < items.length) items[index] = value;
  else throw howlOutOfBounds("set", index, items.length, at);
}

/**
 * @param {number[]} items
 * @param {number} value
 * @param {number} at
 */
export function howlFloatArrayPush(items, value, at) {
  howlAdmitItems(items.length + 1, at);
  items.push(value);
}
