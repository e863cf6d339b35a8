// The methods that several kinds of receiver share. Their errors start with a stable tag.

import { howlExpectInt, howlExpectString } from "./checks.js";
import { howlDictGet, howlMapSet } from "./dicts.js";
import { HowlError } from "./errors.js";
import { howlArrayGet, howlArraySet, howlInBounds, howlListAt } from "./sequences.js";
import { HowlBytes, HowlDict, HowlList, howlIsString, howlTypeName } from "./value.js";

/** @import { HowlValue } from "./value.js" */

/**
 * @param {HowlValue} receiver
 * @param {number} at
 */
export function howlMethodSize(receiver, at) {
  if (Array.isArray(receiver) || receiver instanceof HowlList || howlIsString(receiver))
    return receiver.length;
  if (receiver instanceof HowlDict) return receiver.entries.size;
  if (receiver instanceof HowlBytes) return receiver.data.length;
  throw howlUnsupported("size", receiver, at);
}

/**
 * @param {HowlValue} receiver
 * @param {HowlValue} key
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlMethodGet(receiver, key, at) {
  if (Array.isArray(receiver)) return howlArrayGet(receiver, howlStrictIndex(key, at), at);
  if (receiver instanceof HowlDict) return howlDictGet(receiver, howlStrictKey(key, at));
  if (receiver instanceof HowlList) return howlListAt(receiver, howlStrictIndex(key, at), at);
  if (receiver instanceof HowlBytes) {
    return receiver.data[howlInBounds("get", howlStrictIndex(key, at), receiver.data.length, at)];
  }
  throw howlUnsupported("get", receiver, at);
}

/**
 * @param {HowlValue} receiver
 * @param {HowlValue} key
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlMethodSet(receiver, key, value, at) {
  if (Array.isArray(receiver)) howlArraySet(receiver, howlStrictIndex(key, at), value, at);
  else if (receiver instanceof HowlDict) howlMapSet(receiver, howlStrictKey(key, at), value, at);
  else throw howlUnsupported("set", receiver, at);
}

/**
 * @param {HowlValue} index
 * @param {number} at
 */
function howlStrictIndex(index, at) {
  return howlExpectInt(index, "[core/array/index_type] expected int index", at);
}

/**
 * @param {HowlValue} key
 * @param {number} at
 */
function howlStrictKey(key, at) {
  return howlExpectString(key, "[core/map/key_type] expected string key", at);
}

/**
 * @param {string} method
 * @param {HowlValue} receiver
 * @param {number} at
 */
function howlUnsupported(method, receiver, at) {
  const type = howlTypeName(receiver);
  const message = `[core/mir_call/method_unsupported] ${type} has no method .${method}`;
  return new HowlError("TYPE_ERROR", message, at);
}
