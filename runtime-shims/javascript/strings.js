// Slicing, splitting and building strings. Positions count code points.

import { HowlError, howlMismatch } from "./errors.js";
import { howlAdmitBytes, howlAdmitItems, howlMaxItems } from "./limits.js";
import { howlIndexOf, howlOccurrences, howlShortPart } from "./search.js";
import {
  howlCompareText,
  howlCountedString,
  howlOffsetOf,
  howlSafeUnits,
  howlStringOf,
  howlText,
  howlUtf8Length,
} from "./string.js";
import { HowlWriter, howlWriteItem } from "./text_form.js";
import { HowlList, howlIsString, howlItems } from "./value.js";

/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlInt} HowlInt */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @param {HowlString} left
 * @param {HowlString} right
 */
export function howlStringEqual(left, right) {
  return typeof left === "string" || typeof right === "string" ? left === right : left.text === right.text;
}

/**
 * @param {HowlString} left
 * @param {HowlString} right
 */
function howlAreNative(left, right) {
  return typeof left === "string" && typeof right === "string";
}

/**
 * @param {HowlString} left
 * @param {HowlString} right
 */
export function howlStringLess(left, right) {
  return howlAreNative(left, right) ? left < right : howlCompareText(howlText(left), howlText(right)) < 0;
}

/**
 * @param {HowlString} left
 * @param {HowlString} right
 */
export function howlStringLessEqual(left, right) {
  return howlAreNative(left, right) ? left <= right : howlCompareText(howlText(left), howlText(right)) <= 0;
}

/**
 * @param {HowlString} left
 * @param {HowlString} right
 */
export function howlStringGreater(left, right) {
  return howlAreNative(left, right) ? left > right : howlCompareText(howlText(left), howlText(right)) > 0;
}

/**
 * @param {HowlString} left
 * @param {HowlString} right
 */
export function howlStringGreaterEqual(left, right) {
  return howlAreNative(left, right) ? left >= right : howlCompareText(howlText(left), howlText(right)) >= 0;
}

/**
 * @param {HowlString} text
 * @param {number} index
 */
export function howlStringCharacter(text, index) {
  return typeof text === "string" ? text[index] : howlStringSlice(text, index, index + 1);
}

/**
 * @param {HowlString} text
 * @param {number} index
 */
export function howlCodePointAt(text, index) {
  return typeof text === "string" ? text.charCodeAt(index) : Number(text.text.codePointAt(howlOffsetOf(text, index)));
}

/** @param {HowlString} text */
export function howlStrLen(text) {
  return text.length;
}

/**
 * @param {HowlString} text
 * @param {HowlInt} from
 * @param {HowlInt} to
 * @returns {HowlString}
 */
export function howlStringSlice(text, from, to) {
  const start = from > 0 ? Number(from) : 0;
  const end = to < text.length ? Number(to) : text.length;
  if (start >= end) return "";
  if (typeof text === "string") return end - start === 1 ? text[start] : text.slice(start, end);
  if (end - start === text.length) return text;
  return howlCountedString(text.text.slice(howlOffsetOf(text, start), howlOffsetOf(text, end)), end - start);
}

/**
 * Splits native text at a separator that is not empty.
 * @param {string} text
 * @param {string} separator
 */
function howlSplitText(text, separator) {
  // The native split costs much to start, and little for each piece.
  if (text.length > 1024 && separator.length <= howlShortPart) return text.split(separator);
  const pieces = [];
  let start = 0;
  for (let end; (end = howlIndexOf(text, separator, start)) >= 0; start = end + separator.length) {
    pieces.push(text.slice(start, end));
  }
  pieces.push(text.slice(start));
  return pieces;
}

/**
 * @param {HowlString} text
 * @param {HowlString} separator
 * @param {number} at
 */
export function howlStrSplit(text, separator, at) {
  const whole = howlText(text);
  const cut = howlText(separator);
  if (text.length >= howlMaxItems) howlAdmitItems(cut === "" ? text.length : howlOccurrences(whole, cut) + 1, at);
  if (typeof text === "string") return new HowlList(cut === "" ? whole.split("") : howlSplitText(whole, cut));
  return new HowlList((cut === "" ? [...whole] : howlSplitText(whole, cut)).map(howlStringOf));
}

/**
 * @param {HowlValue} sequence
 * @param {HowlString} separator
 * @param {number} at
 * @returns {HowlString}
 */
export function howlStrJoin(sequence, separator, at) {
  const items = howlItems(sequence);
  if (items === null) throw howlMismatch("str_join expected list or array", sequence, at);
  // Only the leading strings count, since any other item might fail before the size does.
  let strings = 0;
  let codePoints = 0;
  for (const item of items) {
    if (!howlIsString(item)) break;
    codePoints += (strings++ > 0 ? separator.length : 0) + item.length;
  }
  howlAdmitBytes(codePoints, at);
  const between = howlText(separator);
  if (strings === items.length && 2 * codePoints <= howlSafeUnits) {
    return howlCountedString(items.join(between), codePoints);
  }
  const writer = new HowlWriter(at);
  items.forEach((item, index) => {
    if (index > 0) writer.write(between);
    if (item !== null) howlWriteItem(writer, item, 0);
  });
  return howlStringOf(writer.finish());
}

/**
 * @param {HowlString} text
 * @param {HowlString} old
 * @param {HowlString} replacement
 * @param {number} at
 */
export function howlStrReplace(text, old, replacement, at) {
  if (old === "") throw new HowlError("VALUE_ERROR", "cannot replace the empty string", at);
  const whole = howlText(text);
  const sought = howlText(old);
  const growth = replacement.length - old.length;
  if (text.length * growth > howlSafeUnits) howlAdmitBytes(text.length + howlOccurrences(whole, sought) * growth, at);
  const writer = new HowlWriter(at);
  let codePoints = text.length;
  let start = 0;
  for (let end; (end = howlIndexOf(whole, sought, start)) >= 0; start = end + sought.length) {
    writer.write(whole.slice(start, end));
    writer.write(howlText(replacement));
    codePoints += growth;
  }
  if (start === 0) return text;
  writer.write(whole.slice(start));
  return howlCountedString(writer.finish(), codePoints);
}

/**
 * @param {HowlString} text
 * @param {HowlInt} count
 * @param {number} at
 */
export function howlStrRepeat(text, count, at) {
  if (count < 0) throw new HowlError("VALUE_ERROR", `str_repeat expected a count of 0 or more, got ${count}`, at);
  if (text === "") return text;
  const piece = howlText(text);
  const times = Number(count);
  if (piece.length * times > howlSafeUnits) howlAdmitBytes(howlUtf8Length(piece) * times, at);
  return howlCountedString(piece.repeat(times), text.length * times);
}

/**
 * Whether a UTF-16 unit is Unicode `White_Space`. The native `trim` has another set.
 * @param {number} unit
 */
function howlIsWhiteSpace(unit) {
  if (unit < 0x85) return unit === 0x20 || (unit >= 0x09 && unit <= 0x0d);
  return /[\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/.test(String.fromCharCode(unit));
}

/**
 * @param {HowlString} text
 * @param {boolean} start
 * @param {boolean} end
 */
export function howlStringTrim(text, start, end) {
  const whole = howlText(text);
  let from = 0;
  let to = whole.length;
  while (start && from < to && howlIsWhiteSpace(whole.charCodeAt(from))) from++;
  while (end && from < to && howlIsWhiteSpace(whole.charCodeAt(to - 1))) to--;
  const dropped = whole.length - (to - from);
  return dropped === 0 ? text : howlCountedString(whole.slice(from, to), text.length - dropped);
}

/**
 * @param {HowlString} text
 * @param {number} at
 */
export function howlCharCode(text, at) {
  const code = howlText(text).codePointAt(0);
  if (code !== undefined) return code;
  throw new HowlError("VALUE_ERROR", "char_code expected a character, got an empty string", at);
}

/**
 * @param {HowlInt} code
 * @param {number} at
 */
export function howlFromCharCode(code, at) {
  if (code < 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    throw new HowlError("VALUE_ERROR", `from_char_code expected a Unicode scalar value, got ${code}`, at);
  }
  const scalar = Number(code);
  return scalar <= 0xffff ? String.fromCharCode(scalar) : howlCountedString(String.fromCodePoint(scalar), 1);
}
