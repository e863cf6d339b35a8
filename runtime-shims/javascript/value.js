// Howl's values, and the names of their types.

import { HowlWide, howlCompareText, howlHasSurrogate } from "./string.js";

/**
 * An int is a number while it is a safe integer (never -0), and a bigint only beyond that.
 * @typedef {number | bigint} HowlInt
 */

/** @typedef {import("./string.js").HowlString} HowlString */

/**
 * An array is a plain Array.
 * @typedef {null | boolean | HowlInt | HowlFloat | HowlString | HowlBytes | HowlList | HowlArray
 *   | HowlDict | HowlRecord | HowlFunction | HowlHandle} HowlValue
 */

/**
 * With `bareFloats` it is a packed array of floats, whose items are numbers and not `HowlFloat`s.
 * @typedef {HowlValue[] & { bareFloats?: true }} HowlArray
 */

/** @typedef {{ name: string, fields: string[] }} HowlShape */

/** A float in a position whose type is not known. */
export class HowlFloat {
  /** @param {number} value */
  constructor(value) {
    this.value = value;
  }
}

export class HowlBytes {
  /** @param {Uint8Array} data */
  constructor(data) {
    this.data = data;
  }
}

/** The first `length` items of a buffer that other lists may share, and that only grows. */
export class HowlList {
  /**
   * @param {HowlValue[]} items
   * @param {number} length
   */
  constructor(items, length = items.length) {
    this.items = items;
    this.length = length;
  }
}

export class HowlDict {
  /** @param {Map<string, HowlValue>} entries Keyed by native text, never by a `HowlWide`. */
  constructor(entries = new Map()) {
    this.entries = entries;
  }
}

/** The base of generated structs, each of which overrides both methods. */
export class HowlRecord {
  /** @returns {HowlShape} */
  shape() {
    return { name: "struct", fields: [] };
  }

  /** @returns {HowlValue[]} The fields, boxed, in declared order. */
  values() {
    return [];
  }
}

export class HowlFunction {
  /**
   * @param {number} arity
   * @param {Function} code Only compiled code touches it.
   */
  constructor(arity, code) {
    this.arity = arity;
    this.code = code;
  }
}

/** A thing of the host's that a program can hold but not look into. It equals only itself. */
export class HowlHandle {
  /**
   * @param {string} name What `type_of` gives.
   * @param {unknown} payload
   */
  constructor(name, payload) {
    this.name = name;
    this.payload = payload;
  }
}

/**
 * @param {HowlValue} value
 * @returns {value is HowlInt}
 */
export function howlIsInt(value) {
  return typeof value === "number" || typeof value === "bigint";
}

/**
 * @param {HowlValue} value
 * @returns {value is HowlString}
 */
export function howlIsString(value) {
  return typeof value === "string" || value instanceof HowlWide;
}

/**
 * The canonical form of an int that fits 64 bits.
 * @param {bigint} value
 * @returns {HowlInt}
 */
export function howlIntOf(value) {
  return value >= -9007199254740991n && value <= 9007199254740991n ? Number(value) : value;
}

/**
 * The items of a list or an array, which the caller must neither change nor keep; otherwise null.
 * @param {HowlValue} value
 * @returns {HowlValue[] | null}
 */
export function howlItems(value) {
  if (value instanceof HowlList) {
    return value.length === value.items.length ? value.items : value.items.slice(0, value.length);
  }
  return Array.isArray(value) ? howlBoxed(value, value) : null;
}

/**
 * Items taken from an array, as values.
 * @param {HowlArray} array
 * @param {HowlValue[]} items
 */
export function howlBoxed(array, items) {
  return array.bareFloats ? items.map((item) => new HowlFloat(Number(item))) : items;
}

/**
 * Sorts native texts into UTF-8 byte order, in place.
 * @param {string[]} texts
 */
export function howlSortTexts(texts) {
  return texts.some(howlHasSurrogate) ? texts.sort(howlCompareText) : texts.sort();
}

/**
 * The keys of a dict as native texts, in UTF-8 byte order.
 * @param {HowlDict} dict
 */
export function howlSortedKeys(dict) {
  return howlSortTexts([...dict.entries.keys()]);
}

/**
 * The place of the value's kind in a set of kinds.
 * @param {HowlValue} value
 */
export function howlKind(value) {
  if (typeof value === "string") return 4;
  if (typeof value === "boolean") return 1;
  if (typeof value !== "object") return 2;
  if (value === null) return 0;
  if (value instanceof HowlFloat) return 3;
  if (value instanceof HowlList) return 6;
  if (value instanceof HowlDict) return 8;
  if (Array.isArray(value)) return 7;
  if (value instanceof HowlRecord) return 9;
  if (value instanceof HowlFunction) return 10;
  if (value instanceof HowlHandle) return 11;
  return value instanceof HowlWide ? 4 : 5;
}

const howlKindNames = "nil bool int float string bytes list array dict struct function".split(" ");

/**
 * @param {HowlValue} value
 * @returns {string}
 */
export function howlTypeName(value) {
  if (value instanceof HowlHandle) return value.name;
  return value instanceof HowlRecord ? value.shape().name : howlKindNames[howlKind(value)];
}
