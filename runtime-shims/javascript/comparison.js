// Equality and the ordering operators.

import { howlAdmitNesting } from "./limits.js";
import { howlUnlikeOperands } from "./numbers.js";
import { howlAsList } from "./sequences.js";
import { HowlWide, howlCompareText, howlText } from "./string.js";
import {
  HowlBytes,
  HowlDict,
  HowlFloat,
  HowlList,
  HowlRecord,
  howlIsInt,
  howlIsString,
  howlSortedKeys,
} from "./value.js";

/** @import { HowlValue } from "./value.js" */

/**
 * -1, 0 or 1 for two numbers or two strings. JavaScript compares a bigint with a number exactly.
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @returns {number | null}
 */
export function howlScalarOrder(left, right) {
  if (typeof left === "string" && typeof right === "string")
    return left < right ? -1 : left === right ? 0 : 1;
  const first = left instanceof HowlFloat ? left.value : left;
  const second = right instanceof HowlFloat ? right.value : right;
  if (howlIsInt(first) && howlIsInt(second)) return first < second ? -1 : first > second ? 1 : 0;
  if (howlIsString(left) && howlIsString(right))
    return Math.sign(howlCompareText(howlText(left), howlText(right)));
  return null;
}

/**
 * @param {string} symbol
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
function howlOperatorOrder(symbol, left, right, at) {
  const order = howlScalarOrder(left, right);
  if (order === null) throw howlUnlikeOperands(symbol, left, right, at);
  return order;
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlLess(left, right, at) {
  if (typeof left === "number" && typeof right === "number") return left < right;
  return howlOperatorOrder("<", left, right, at) < 0;
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlLessEqual(left, right, at) {
  if (typeof left === "number" && typeof right === "number") return left <= right;
  return howlOperatorOrder("<=", left, right, at) <= 0;
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlGreater(left, right, at) {
  if (typeof left === "number" && typeof right === "number") return left > right;
  return howlOperatorOrder(">", left, right, at) > 0;
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlGreaterEqual(left, right, at) {
  if (typeof left === "number" && typeof right === "number") return left >= right;
  return howlOperatorOrder(">=", left, right, at) >= 0;
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlEqual(left, right, at) {
  return typeof left !== "object" && typeof right !== "object"
    ? left === right
    : howlEqualAt(left, right, 0, at);
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} depth
 * @param {number} at
 * @returns {boolean}
 */
function howlEqualAt(left, right, depth, at) {
  if (left instanceof HowlFloat || right instanceof HowlFloat)
    return howlScalarOrder(left, right) === 0;
  if (typeof left !== "object" || left === null) return left === right;
  if (left instanceof HowlList)
    return right instanceof HowlList && howlEqualLists(left, right, depth, at);
  if (Array.isArray(left))
    return Array.isArray(right) && howlEqualLists(howlAsList(left), howlAsList(right), depth, at);
  if (left instanceof HowlDict)
    return right instanceof HowlDict && howlEqualDicts(left, right, depth, at);
  if (left instanceof HowlWide) return right instanceof HowlWide && left.text === right.text;
  if (left instanceof HowlBytes)
    return right instanceof HowlBytes && howlEqualData(left.data, right.data);
  if (
    left instanceof HowlRecord &&
    right instanceof HowlRecord &&
    left.constructor === right.constructor
  ) {
    return howlEqualLists(new HowlList(left.values()), new HowlList(right.values()), depth, at);
  }
  return left === right;
}

/**
 * @param {Uint8Array} left
 * @param {Uint8Array} right
 */
function howlEqualData(left, right) {
  return left.length === right.length && left.every((byte, index) => byte === right[index]);
}

/**
 * @param {HowlList} left
 * @param {HowlList} right
 * @param {number} depth
 * @param {number} at
 */
function howlEqualLists(left, right, depth, at) {
  howlAdmitNesting(depth, at);
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) {
    if (!howlEqualAt(left.items[index], right.items[index], depth + 1, at)) return false;
  }
  return true;
}

/**
 * Walks in key order, which decides whether a difference or a cycle is met first.
 * @param {HowlDict} left
 * @param {HowlDict} right
 * @param {number} depth
 * @param {number} at
 */
function howlEqualDicts(left, right, depth, at) {
  howlAdmitNesting(depth, at);
  if (left.entries.size !== right.entries.size) return false;
  for (const key of howlSortedKeys(left)) {
    const other = right.entries.get(key);
    if (other === undefined || !howlEqualAt(left.entries.get(key) ?? null, other, depth + 1, at))
      return false;
  }
  return true;
}
