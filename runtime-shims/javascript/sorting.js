// Sorting by keys.
//
// Hosts sort by different algorithms, which meet different pairs. So the sort itself never fails:
// it uses an order that covers all values, and the error is that of the first neighbours in the
// result that cannot be compared.

import { howlScalarOrder } from "./comparison.js";
import { howlMismatchedPair } from "./errors.js";
import { howlAdmitNesting, howlMaxNesting } from "./limits.js";
import { howlIsNumber } from "./numbers.js";
import { HowlFloat, HowlList, howlIsString } from "./value.js";

/** @import { HowlValue } from "./value.js" */

/**
 * @param {HowlList} list
 * @param {HowlList} keyList
 * @param {number} at
 */
export function howlSortByKeys(list, keyList, at) {
  const keys = keyList.items.slice(0, keyList.length);
  // Equal ints or strings cannot be told apart, so as their own keys they need no stable sort.
  if (keys.every((key) => typeof key === "string")) {
    if (list === keyList) return new HowlList(keys.sort());
    return howlArrange(list, (left, right) =>
      keys[left] < keys[right] ? -1 : keys[left] === keys[right] ? 0 : 1,
    );
  }
  if (keys.every((key) => typeof key === "number" || key instanceof HowlFloat)) {
    const ranks = new Float64Array(keys.map((key) => (typeof key === "number" ? key : key.value)));
    if (list === keyList && keys.every((key) => typeof key === "number")) {
      ranks.sort();
      return new HowlList(keys.map((_, index) => ranks[index]));
    }
    return howlArrange(list, (left, right) =>
      ranks[left] < ranks[right] ? -1 : ranks[left] > ranks[right] ? 1 : 0,
    );
  }
  const order = howlPositions(list).sort((left, right) =>
    howlKeyOrder(keys[left], keys[right], 0, false, at),
  );
  for (let index = 1; index < order.length; index++)
    howlCompareKeys(keys[order[index - 1]], keys[order[index]], at);
  return new HowlList(order.map((index) => list.items[index]));
}

/** @param {HowlList} list */
function howlPositions(list) {
  const positions = [];
  for (let index = 0; index < list.length; index++) positions.push(index);
  return positions;
}

/**
 * The items in the stable order that `compare` gives their positions.
 * @param {HowlList} list
 * @param {(left: number, right: number) => number} compare
 */
function howlArrange(list, compare) {
  const order = howlPositions(list).sort(compare);
  return new HowlList(order.map((index) => list.items[index]));
}

/**
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlCompareKeys(left, right, at) {
  return howlKeyOrder(left, right, 0, true, at);
}

/**
 * Numbers, then strings, then lists, then all else, which ties, as do lists that lie too deep.
 * If `strict`, it fails at the first pair on the way that a program may not compare.
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} depth
 * @param {boolean} strict
 * @param {number} at
 * @returns {number}
 */
function howlKeyOrder(left, right, depth, strict, at) {
  if (!(left instanceof HowlList && right instanceof HowlList)) {
    const order = howlScalarOrder(left, right);
    if (order !== null) return order;
    if (!strict) return howlKeyClass(left) - howlKeyClass(right);
    throw howlMismatchedPair(
      "ordering expected two numbers, two strings or two lists",
      left,
      right,
      at,
    );
  }
  if (!strict && depth >= howlMaxNesting) return 0;
  howlAdmitNesting(depth, at);
  for (let index = 0; index < left.length && index < right.length; index++) {
    const order = howlKeyOrder(left.items[index], right.items[index], depth + 1, strict, at);
    if (order !== 0) return order;
  }
  return Math.sign(left.length - right.length);
}

/** @param {HowlValue} key */
function howlKeyClass(key) {
  if (howlIsNumber(key)) return 0;
  if (howlIsString(key)) return 1;
  return key instanceof HowlList ? 2 : 3;
}
