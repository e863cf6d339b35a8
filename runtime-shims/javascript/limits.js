// The sizes that no value may exceed. Each is checked before the memory is taken.

import { HowlError } from "./errors.js";

export const howlMaxBytes = 268435456;

export const howlMaxItems = 67108864;

export const howlMaxEntries = 16777215;

export const howlMaxNesting = 1000;

/**
 * @param {string} rule
 * @param {number} at
 */
function howlSizeExceeded(rule, at) {
  return new HowlError("LIMIT_EXCEEDED", `size limit exceeded: ${rule}`, at);
}

/**
 * Admits a string or bytes of `length` bytes.
 * @param {number} length
 * @param {number} at
 */
export function howlAdmitBytes(length, at) {
  if (length > howlMaxBytes) throw howlSizeExceeded("a string or bytes holds at most 256 MiB", at);
}

/**
 * Admits a sequence of `count` items.
 * @param {number} count
 * @param {number} at
 */
export function howlAdmitItems(count, at) {
  if (count > howlMaxItems)
    throw howlSizeExceeded("a list or array holds at most 67108864 items", at);
}

/**
 * Admits a dict of `count` entries.
 * @param {number} count
 * @param {number} at
 */
export function howlAdmitEntries(count, at) {
  if (count > howlMaxEntries) throw howlSizeExceeded("a dict holds at most 16777215 entries", at);
}

/**
 * Admits a collection that lies inside `depth` others.
 * @param {number} depth
 * @param {number} at
 */
export function howlAdmitNesting(depth, at) {
  if (depth >= howlMaxNesting)
    throw new HowlError("VALUE_ERROR", "value is nested more than 1000 deep", at);
}
