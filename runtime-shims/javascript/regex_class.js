// Reads the parts of a pattern that stand for one code point: escapes and classes.

import { howlRegexMaxCodePoint, howlRegexSetOf } from "./regex_set.js";

/** @typedef {import("./regex_cursor.js").HowlRegexCursor} HowlRegexCursor */
/** @typedef {import("./regex_set.js").HowlRegexRange} HowlRegexRange */

/** Each class is spelled as the first and last character of each of its ranges. */
export const howlRegexWordPairs = "09AZ__az";

const howlRegexPerlClasses = [
  ["\\d", "09"],
  ["\\s", "\t\n\f\r  "],
  ["\\w", howlRegexWordPairs],
];

const howlRegexPosixClasses = [
  ["alnum:]", "09AZaz"],
  ["alpha:]", "AZaz"],
  ["ascii:]", "\x00\x7f"],
  ["blank:]", "\t\t  "],
  ["cntrl:]", "\x00\x1f\x7f\x7f"],
  ["digit:]", "09"],
  ["graph:]", "!~"],
  ["lower:]", "az"],
  ["print:]", " ~"],
  ["punct:]", "!/:@[`{~"],
  ["space:]", "\t\r  "],
  ["upper:]", "AZ"],
  ["word:]", howlRegexWordPairs],
  ["xdigit:]", "09AFaf"],
];

/**
 * @param {string} pairs
 * @param {boolean} fold
 * @param {boolean} negated
 */
export function howlRegexSpelled(pairs, fold, negated) {
  /** @type {HowlRegexRange[]} */
  const ranges = [];
  for (let index = 0; index < pairs.length; index += 2) {
    ranges.push([pairs.charCodeAt(index), pairs.charCodeAt(index + 1)]);
  }
  return howlRegexSetOf(ranges, fold, negated);
}

/**
 * Reads `\d`, `\s`, `\w` or the negation of one, if that comes next.
 * @param {HowlRegexCursor} cursor
 * @param {boolean} fold
 */
export function howlRegexPerlClass(cursor, fold) {
  if (cursor.peek(0) !== "\\") return null;
  for (const [name, pairs] of howlRegexPerlClasses) {
    const negated = cursor.eat(name.toUpperCase());
    if (negated || cursor.eat(name)) return howlRegexSpelled(pairs, fold, negated);
  }
  return null;
}

/**
 * Reads a class like `[:alpha:]`, if one comes next. With no `:]` after it, `[:` is plain text.
 * @param {HowlRegexCursor} cursor
 * @param {boolean} fold
 */
function howlRegexPosixClass(cursor, fold) {
  const start = cursor.position;
  if (cursor.lastNameEnd < start + 2 || !cursor.eat("[:")) return null;
  const negated = cursor.eat("^");
  for (const [name, pairs] of howlRegexPosixClasses) {
    if (cursor.eat(name)) return howlRegexSpelled(pairs, fold, negated);
  }
  while (!cursor.eat(":]")) cursor.take();
  throw cursor.fault("unknown class", start);
}

/**
 * Reads a class in square brackets, whose `[` at `start` has been read.
 * @param {HowlRegexCursor} cursor
 * @param {number} start
 * @param {boolean} fold
 */
export function howlRegexBracketClass(cursor, start, fold) {
  const negated = cursor.eat("^");
  const ranges = [];
  do {
    if (cursor.peek(0) === "") throw cursor.fault("unclosed class", start);
    const named = howlRegexPosixClass(cursor, fold) ?? howlRegexPerlClass(cursor, fold);
    ranges.push(...(named ?? [howlRegexClassRange(cursor)]));
  } while (!cursor.eat("]"));
  return howlRegexSetOf(ranges, fold, negated);
}

/**
 * @param {HowlRegexCursor} cursor
 * @returns {HowlRegexRange}
 */
function howlRegexClassRange(cursor) {
  const start = cursor.position;
  const low = howlRegexCodePoint(cursor);
  const spans = cursor.peek(1) !== "" && cursor.peek(1) !== "]" && cursor.eat("-");
  const high = spans ? howlRegexCodePoint(cursor) : low;
  if (high < low) throw cursor.fault("backward range", start);
  return [low, high];
}

/**
 * Reads a code point, written as itself or as an escape.
 * @param {HowlRegexCursor} cursor
 */
export function howlRegexCodePoint(cursor) {
  const start = cursor.position;
  const code = cursor.eat("\\") ? howlRegexEscape(cursor, start) : cursor.take().codePointAt(0);
  if (code === undefined || code > howlRegexMaxCodePoint) throw cursor.fault("invalid escape", start);
  return code;
}

/**
 * Reads what follows a backslash. Gives nothing for a malformed escape.
 * @param {HowlRegexCursor} cursor
 * @param {number} start
 */
function howlRegexEscape(cursor, start) {
  if (/^(0|[1-7][0-7])/.test(cursor.peek(0) + cursor.peek(1))) return cursor.digits(8, 3).value;
  const letter = cursor.take();
  if (/[1-9]/.test(letter)) throw cursor.fault("unsupported back-reference", start);
  if (/[pP]/.test(letter)) throw cursor.fault("unsupported Unicode class", start);
  if (letter === "x") {
    const braced = cursor.eat("{");
    const { value, count } = cursor.digits(16, braced ? Infinity : 2);
    return (braced ? count > 0 && cursor.eat("}") : count === 2) ? value : undefined;
  }
  if (/[atnvfr]/.test(letter)) return "\x07\t\n\v\f\r".charCodeAt("atnvfr".indexOf(letter));
  return letter <= "\x7f" && !/[0-9A-Za-z]/.test(letter) ? letter.codePointAt(0) : undefined;
}
