// Strings: native ones while every code point is one UTF-16 unit, and `HowlWide` otherwise.

import { howlAdmitBytes, howlMaxBytes } from "./limits.js";

/**
 * Either form has `length`, the number of code points.
 * @typedef {string | HowlWide} HowlString
 */

/**
 * Shared by strings that are all prefixes of one text of `units` UTF-16 units. The marks are the
 * offsets of every `howlStride`-th code point, as far as has been asked.
 * @typedef {{ units: number, marks: number[] }} HowlIndex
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

/**
 * The canonical form of well-formed native text.
 * @param {string} text
 * @returns {HowlString}
 */
export function howlStringOf(text) {
  return howlHasSurrogate(text) ? new HowlWide(text, howlCountCodePoints(text, 0, text.length), null) : text;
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
function howlCountCodePoints(text, start, end) {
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
function howlSkipCodePoints(text, offset, count) {
  for (; count > 0; count--) offset += (text.charCodeAt(offset) & 0xfc00) === 0xd800 ? 2 : 1;
  return offset;
}

/**
 * The marks of a string, extended to reach the code point at `position`.
 * @param {HowlWide} value
 * @param {number} position
 */
function howlMarks(value, position) {
  const { marks } = (value.index ??= { units: value.text.length, marks: [0] });
  while (marks.length * howlStride <= position) {
    marks.push(howlSkipCodePoints(value.text, marks[marks.length - 1], howlStride));
  }
  return marks;
}

/**
 * The UTF-16 offset of a position from 0 to the length.
 * @param {HowlString} value
 * @param {number} position
 */
export function howlOffsetOf(value, position) {
  if (typeof value === "string") return position;
  const start = position < howlStride ? 0 : howlMarks(value, position)[Math.floor(position / howlStride)];
  return howlSkipCodePoints(value.text, start, position % howlStride);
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

/** The last long text that was measured, so that asking again, or after an append, is quick. */
const howlMeasured = { text: "", bytes: 0 };

/**
 * The length of native text in UTF-8.
 * @param {string} text
 */
export function howlUtf8Length(text) {
  const long = text.length > 256;
  if (long && text === howlMeasured.text) return howlMeasured.bytes;
  let bytes = text.length;
  for (let offset = 0; offset < text.length; offset++) {
    const unit = text.charCodeAt(offset);
    if (unit >= 0x80) bytes += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  if (long) Object.assign(howlMeasured, { text, bytes });
  return bytes;
}

/**
 * Joins native texts that may be too long together.
 * @param {string} left
 * @param {string} right
 * @param {number} at
 */
function howlJoinText(left, right, at) {
  if (left.length + right.length <= howlMaxBytes / 3) return left + right;
  howlAdmitBytes(left.length + right.length, at);
  const bytes = howlUtf8Length(left) + howlUtf8Length(right);
  howlAdmitBytes(bytes, at);
  return Object.assign(howlMeasured, { text: left + right, bytes }).text;
}

/**
 * Joins two strings. The result takes on the index of `left` if no other string has.
 * @param {HowlString} left
 * @param {HowlString} right
 * @param {number} at
 * @returns {HowlString}
 */
export function howlAppendText(left, right, at) {
  if (typeof left === "string" && typeof right === "string") return howlJoinText(left, right, at);
  const text = howlJoinText(howlText(left), howlText(right), at);
  const index = typeof left !== "string" && left.index?.units === left.text.length ? left.index : null;
  if (index !== null) index.units = text.length;
  return new HowlWide(text, left.length + right.length, index);
}
