// Strings: native ones while every code point is one UTF-16 unit, and `HowlWide` otherwise.

import { howlAdmitBytes } from "./limits.js";

/**
 * Either form has `length`, the number of code points.
 * @typedef {string | HowlWide} HowlString
 */

/**
 * Shared by strings that are all prefixes of one text of `units` UTF-16 units. The marks are the
 * offsets of every `howlStride`-th code point, as far as has been asked. `position` is the last one
 * asked for and `offset` its offset, from which a walk takes its next step.
 * @typedef {{ units: number, marks: number[], position: number, offset: number }} HowlIndex
 */

const howlStride = 32;

/** A string with a code point above U+FFFF. */
export class HowlWide {
  /**
   * @param {string} text
   * @param {number} length
   * @param {HowlIndex | null} index
   */
  constructor(text, length, index) {
    this.text = text;
    this.length = length;
    this.index = index;
  }

  toString() {
    return this.text;
  }
}

/** @param {string} text */
export function howlHasSurrogate(text) {
  return /[\ud800-\udfff]/.test(text);
}

/** @param {string} text */
export function howlHasNonAscii(text) {
  return /[\u0080-\uffff]/.test(text);
}

/**
 * The canonical form of well-formed native text.
 * @param {string} text
 * @returns {HowlString}
 */
export function howlStringOf(text) {
  return howlHasSurrogate(text) ? new HowlWide(text, howlCountCodePoints(text, 0, text.length), null) : text;
}

/**
 * The canonical form of well-formed native text whose code points have been counted.
 * @param {string} text
 * @param {number} codePoints
 * @returns {HowlString}
 */
export function howlCountedString(text, codePoints) {
  return text.length === codePoints ? text : new HowlWide(text, codePoints, null);
}

/**
 * The native text of a string.
 * @param {HowlString} value
 */
export function howlText(value) {
  return typeof value === "string" ? value : value.text;
}

/**
 * @param {string} text
 * @param {number} start
 * @param {number} end
 */
export function howlCountCodePoints(text, start, end) {
  let count = 0;
  for (let offset = start; offset < end; offset++) {
    if ((text.charCodeAt(offset) & 0xfc00) !== 0xdc00) count++;
  }
  return count;
}

/**
 * @param {string} text
 * @param {number} offset
 * @param {number} count
 */
export function howlSkipCodePoints(text, offset, count) {
  for (; count > 0; count--) offset += (text.charCodeAt(offset) & 0xfc00) === 0xd800 ? 2 : 1;
  return offset;
}

/**
 * The UTF-16 offset of a position from 0 to the length.
 * @param {HowlString} value
 * @param {number} position
 */
export function howlOffsetOf(value, position) {
  if (typeof value === "string") return position;
  const { text } = value;
  if (position < howlStride) return howlSkipCodePoints(text, 0, position);
  if (position === value.length) return text.length;
  const index = (value.index ??= { units: text.length, marks: [0], position: 0, offset: 0 });
  if (position < index.position || position - index.position > (position % howlStride) + 1) {
    const { marks } = index;
    const mark = Math.floor(position / howlStride);
    while (marks.length <= mark) marks.push(howlSkipCodePoints(text, marks[marks.length - 1], howlStride));
    index.position = mark * howlStride;
    index.offset = marks[mark];
  }
  index.offset = howlSkipCodePoints(text, index.offset, position - index.position);
  index.position = position;
  return index.offset;
}

/**
 * The number of code points before a UTF-16 offset, in time proportional to it.
 * @param {HowlString} value
 * @param {number} offset
 */
export function howlCodePointsBefore(value, offset) {
  return typeof value === "string" ? offset : howlCountCodePoints(value.text, 0, offset);
}

/**
 * Negative, zero or positive: the UTF-8 byte order of two native texts.
 * @param {string} left
 * @param {string} right
 */
export function howlCompareText(left, right) {
  const common = Math.min(left.length, right.length);
  for (let offset = 0; offset < common; offset++) {
    if (left.charCodeAt(offset) !== right.charCodeAt(offset)) {
      return Number(left.codePointAt(offset)) - Number(right.codePointAt(offset));
    }
  }
  return left.length - right.length;
}

/** No text of this many UTF-16 units is too long in UTF-8. */
export const howlSafeUnits = 89478485;

/**
 * The last long text that was measured, so that asking again, or after an append, is quick. Telling
 * whether a text is this one can cost its length, so only `appends` more appends are followed.
 */
const howlMeasured = { text: "", units: -1, bytes: 0, appends: 0 };

/** @param {string} text */
export function howlCountBytes(text) {
  let bytes = text.length;
  if (text.length > 64 && !howlHasNonAscii(text)) return bytes;
  for (let offset = 0; offset < text.length; offset++) {
    const unit = text.charCodeAt(offset);
    if (unit >= 0x80) bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}

/** @param {string} text */
function howlRecallLength(text) {
  return text === howlMeasured.text ? howlMeasured.bytes : howlCountBytes(text);
}

/**
 * @param {string} text
 * @param {number} bytes
 * @param {number} appends
 */
function howlRememberLength(text, bytes, appends) {
  howlMeasured.text = text;
  howlMeasured.units = appends > 0 ? text.length : -1;
  howlMeasured.bytes = bytes;
  howlMeasured.appends = appends;
}

/**
 * The length of native text in UTF-8.
 * @param {string} text
 */
export function howlUtf8Length(text) {
  if (text.length <= 256) return howlCountBytes(text);
  howlRememberLength(text, howlRecallLength(text), 16);
  return howlMeasured.bytes;
}

/**
 * Joins native texts that may be too long together, or of which the first may have been measured.
 * @param {string} left
 * @param {string} right
 * @param {number} at
 */
function howlJoinMeasured(left, right, at) {
  const units = left.length + right.length;
  howlAdmitBytes(units, at);
  if (units <= howlSafeUnits && left !== howlMeasured.text) {
    howlMeasured.units = -1;
    return left + right;
  }
  const bytes = howlRecallLength(left) + howlRecallLength(right);
  howlAdmitBytes(bytes, at);
  howlRememberLength(left + right, bytes, howlMeasured.appends - 1);
  return howlMeasured.text;
}

/**
 * @param {string} left
 * @param {string} right
 * @param {number} at
 */
function howlJoinText(left, right, at) {
  const plain = left.length + right.length <= howlSafeUnits && left.length !== howlMeasured.units;
  return plain ? left + right : howlJoinMeasured(left, right, at);
}

/**
 * Joins two strings. The result takes on the index of `left` if no other string has.
 * @param {HowlString} left
 * @param {HowlString} right
 * @param {number} at
 * @returns {HowlString}
 */
export function howlConcat(left, right, at) {
  if (typeof left === "string" && typeof right === "string") return howlJoinText(left, right, at);
  const text = howlJoinText(howlText(left), howlText(right), at);
  const index = typeof left !== "string" && left.index?.units === left.text.length ? left.index : null;
  if (index !== null) index.units = text.length;
  return new HowlWide(text, left.length + right.length, index);
}
