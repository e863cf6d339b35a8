// Lists and arrays.

import { HowlError, howlMismatch } from "./errors.js";
import { howlAdmitItems } from "./limits.js";
import { howlText, howlUtf8Length } from "./string.js";
import { HowlBytes, HowlFloat, HowlList, howlBoxed, howlIsString } from "./value.js";

/** @import { HowlArray, HowlInt, HowlValue } from "./value.js" */

/** V8 makes an array that starts out longer than this a hash table. */
const howlMaxPreallocated = 33554432;

/**
 * An array as a list that the caller must not keep.
 * @param {HowlArray} array
 */
export function howlAsList(array) {
  return new HowlList(howlBoxed(array, array));
}

/**
 * @param {HowlArray} array
 * @param {HowlValue} item As the array holds it.
 */
function howlTakeOut(array, item) {
  return array.bareFloats ? new HowlFloat(Number(item)) : item;
}

/**
 * @param {HowlArray} array
 * @param {HowlValue} value
 */
function howlAsHeld(array, value) {
  return array.bareFloats ? /** @type {HowlFloat} */ (value).value : value;
}

/**
 * An operand that must be a sequence, as a list that the caller must not keep.
 * @param {string} name
 * @param {HowlValue} value
 * @param {number} at
 */
function howlSequence(name, value, at) {
  if (value instanceof HowlList) return value;
  if (Array.isArray(value)) return howlAsList(value);
  throw howlMismatch(`${name} expected list or array`, value, at);
}

/**
 * @param {HowlInt} index
 * @param {number} length
 * @returns {index is number}
 */
function howlIsWithin(index, length) {
  return index >= 0 && index < length;
}

/** @param {HowlValue[]} values */
export function howlNewList(values) {
  return new HowlList(values, values.length);
}

/** @param {HowlValue[]} values */
export function howlNewArray(values) {
  return values;
}

/**
 * @param {HowlInt} count
 * @param {HowlValue} value
 * @param {number} at
 * @returns {HowlValue[]}
 */
export function howlArrayFill(count, value, at) {
  if (count < 0) {
    throw new HowlError(
      "VALUE_ERROR",
      `array_fill expected a count that is not negative, got ${count}`,
      at,
    );
  }
  howlAdmitItems(Number(count), at);
  const items = new Array(Math.min(Number(count), howlMaxPreallocated)).fill(value);
  while (items.length < count) items.push(value);
  return items;
}

/**
 * @param {HowlValue} source
 * @param {number} at
 */
export function howlToArray(source, at) {
  const { items, length } = howlSequence("to_array", source, at);
  return items.slice(0, length);
}

/**
 * @param {HowlValue} target
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlAppend(target, value, at) {
  if (target instanceof HowlList) return howlListAppend(target, value, at);
  if (!Array.isArray(target)) throw howlMismatch("append expected list or array", target, at);
  howlArrayPush(target, value, at);
  return target;
}

/**
 * A buffer that ends where the list does: its own, unless another holder has appended to that.
 * @param {HowlList} list
 * @param {number} count
 * @param {number} at
 */
function howlOpenBuffer(list, count, at) {
  howlAdmitItems(list.length + count, at);
  return list.length === list.items.length ? list.items : list.items.slice(0, list.length);
}

/**
 * @param {HowlList} target
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlListAppend(target, value, at) {
  const items = howlOpenBuffer(target, 1, at);
  return new HowlList(items, items.push(value));
}

/**
 * @param {HowlList} target
 * @param {HowlValue} source
 * @param {number} at
 */
export function howlListExtend(target, source, at) {
  const more = howlSequence("list_extend", source, at);
  if (more.length === 0) return target;
  const items = howlOpenBuffer(target, more.length, at);
  for (let index = 0; index < more.length; index++) items.push(more.items[index]);
  return new HowlList(items);
}

/**
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlListLen(value, at) {
  if (value instanceof HowlList) return value.length;
  if (Array.isArray(value)) return value.length;
  if (value instanceof HowlBytes) return value.data.length;
  if (howlIsString(value)) return howlUtf8Length(howlText(value));
  throw howlMismatch("list_len expected string, bytes, list or array", value, at);
}

/** @param {HowlList} list */
export function howlListLength(list) {
  return list.length;
}

/** @param {HowlValue[]} items */
export function howlArrayLength(items) {
  return items.length;
}

/**
 * @param {HowlValue} source
 * @param {HowlInt} index
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlListGet(source, index, at) {
  if (source instanceof HowlList) return howlListItem(source, index);
  if (Array.isArray(source)) return howlIsWithin(index, source.length) ? howlTakeOut(source, source[index]) : "";
  if (source instanceof HowlBytes)
    return howlIsWithin(index, source.data.length) ? source.data[index] : "";
  throw howlMismatch("list_get expected bytes, list or array", source, at);
}

/**
 * @param {HowlList} list
 * @param {HowlInt} index
 * @returns {HowlValue}
 */
export function howlListItem(list, index) {
  return howlIsWithin(index, list.length) ? list.items[index] : "";
}

/**
 * @param {HowlValue} source
 * @param {HowlInt} from
 * @param {HowlInt} to
 * @param {number} at
 */
export function howlSequenceSlice(source, from, to, at) {
  if (Array.isArray(source)) {
    return new HowlList(howlBoxed(source, source.slice(Math.max(Number(from), 0), Math.max(Number(to), 0))));
  }
  const { items, length } = howlSequence("sequence_slice", source, at);
  const end = Math.min(Math.max(Number(to), 0), length);
  // A prefix shares its buffer, unless most of what it would keep alive is not its own.
  if (from <= 0 && 2 * end > items.length) return new HowlList(items, end);
  return new HowlList(items.slice(Math.max(Number(from), 0), end));
}

/**
 * The index, if it lies within `length`.
 * @param {string} access
 * @param {HowlInt} index
 * @param {number} length
 * @param {number} at
 */
export function howlInBounds(access, index, length, at) {
  if (howlIsWithin(index, length)) return index;
  throw howlOutOfBounds(access, index, length, at);
}

/**
 * @param {string} access
 * @param {HowlInt} index
 * @param {number} length
 * @param {number} at
 */
export function howlOutOfBounds(access, index, length, at) {
  const message = `[core/array/oob_${access}] index ${index} is out of range for length ${length}`;
  return new HowlError("VALUE_ERROR", message, at);
}

/**
 * @param {HowlValue[]} items
 * @param {HowlInt} index
 * @param {number} at
 */
export function howlArrayGet(items, index, at) {
  if (howlIsWithin(index, items.length)) return howlTakeOut(items, items[index]);
  throw howlOutOfBounds("get", index, items.length, at);
}

/**
 * @param {HowlList} list
 * @param {HowlInt} index
 * @param {number} at
 */
export function howlListAt(list, index, at) {
  if (howlIsWithin(index, list.length)) return list.items[index];
  throw howlOutOfBounds("get", index, list.length, at);
}

/**
 * @param {HowlValue[]} items
 * @param {HowlInt} index
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlArraySet(items, index, value, at) {
  items[howlInBounds("set", index, items.length, at)] = howlAsHeld(items, value);
}

/**
 * @param {HowlValue[]} items
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlArrayPush(items, value, at) {
  howlAdmitItems(items.length + 1, at);
  items.push(howlAsHeld(items, value));
}

/** @param {HowlValue[]} items */
export function howlArrayPop(items) {
  return items.length === 0 ? null : howlTakeOut(items, items.pop() ?? null);
}

/** @param {HowlValue[]} items */
export function howlArrayClear(items) {
  items.length = 0;
}
