// Dicts, and structs where they are read as dicts.

import { howlMismatch } from "./errors.js";
import { howlAdmitEntries, howlMaxEntries } from "./limits.js";
import { howlStringOf, howlText } from "./string.js";
import { HowlDict, HowlList, HowlRecord, howlSortTexts, howlSortedKeys } from "./value.js";

/** @import { HowlString, HowlValue } from "./value.js" */

/**
 * The operand of a reader of dicts that turned out not to be one.
 * @param {string} name
 * @param {HowlValue} source
 * @param {number} at
 */
function howlStruct(name, source, at) {
  if (source instanceof HowlRecord) return source;
  throw howlMismatch(`${name} expected dict`, source, at);
}

/** @param {HowlValue[]} entries */
export function howlNewDict(entries) {
  const dict = new HowlDict();
  for (let index = 0; index < entries.length; index += 2) {
    dict.entries.set(howlText(/** @type {HowlString} */ (entries[index])), entries[index + 1]);
  }
  return dict;
}

/**
 * @param {HowlValue} source
 * @param {HowlString} key
 * @param {number} at
 * @returns {HowlValue}
 */
export function howlMapGet(source, key, at) {
  if (source instanceof HowlDict) return howlDictGet(source, key);
  const record = howlStruct("map_get", source, at);
  const index = record.shape().fields.indexOf(howlText(key));
  return index < 0 ? null : record.values()[index];
}

/**
 * @param {HowlDict} source
 * @param {HowlString} key
 */
export function howlDictGet(source, key) {
  return source.entries.get(howlText(key)) ?? null;
}

/**
 * @param {HowlValue} source
 * @param {HowlString} key
 * @param {number} at
 */
export function howlMapHas(source, key, at) {
  if (source instanceof HowlDict) return source.entries.has(howlText(key));
  return howlStruct("map_has", source, at).shape().fields.includes(howlText(key));
}

/**
 * @param {HowlDict} target
 * @param {HowlString} key
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlMapSet(target, key, value, at) {
  const { entries } = target;
  if (entries.size === howlMaxEntries && !entries.has(howlText(key)))
    howlAdmitEntries(entries.size + 1, at);
  entries.set(howlText(key), value);
}

/**
 * @param {HowlDict} target
 * @param {HowlString} key
 */
export function howlMapDelete(target, key) {
  target.entries.delete(howlText(key));
}

/**
 * @param {HowlValue} source
 * @param {number} at
 */
export function howlMapLen(source, at) {
  return source instanceof HowlDict
    ? source.entries.size
    : howlStruct("map_len", source, at).shape().fields.length;
}

/**
 * @param {HowlValue} source
 * @param {number} at
 */
export function howlMapKeys(source, at) {
  if (source instanceof HowlDict) return new HowlList(howlSortedKeys(source).map(howlStringOf));
  return new HowlList(
    howlSortTexts([...howlStruct("map_keys", source, at).shape().fields]).map(howlStringOf),
  );
}
