// Searching strings, in linear time.

import { howlCodePointsBefore, howlText } from "./string.js";

/** @typedef {import("./string.js").HowlString} HowlString */

/** The length up to which the native searches serve. They take quadratic time on longer parts. */
export const howlShortPart = 32;

/**
 * The offset of the first or the last occurrence of a long part from `from` on, or -1.
 * @param {string} text
 * @param {string} part
 * @param {number} from
 * @param {boolean} last
 */
function howlScanText(text, part, from, last) {
  if (part.length > text.length - from) return -1;
  // Knuth-Morris-Pratt: borders[n] is the longest proper prefix of n units of the part that ends them.
  const borders = new Int32Array(part.length + 1);
  const advance = (/** @type {number} */ matched, /** @type {number} */ unit) => {
    while (matched > 0 && part.charCodeAt(matched) !== unit) matched = borders[matched];
    return part.charCodeAt(matched) === unit ? matched + 1 : 0;
  };
  for (let length = 1; length < part.length; length++) {
    borders[length + 1] = advance(borders[length], part.charCodeAt(length));
  }
  const opening = part.slice(0, howlShortPart);
  let found = -1;
  for (let offset = from, matched = 0; offset < text.length; offset++) {
    if (matched === 0) offset = text.indexOf(opening, offset);
    if (offset < 0) break;
    matched = advance(matched, text.charCodeAt(offset));
    if (matched === part.length) {
      found = offset + 1 - matched;
      if (!last) break;
      matched = borders[matched];
    }
  }
  return found;
}

/**
 * The offset of the first occurrence of `part` from `from` on, or -1.
 * @param {string} text
 * @param {string} part
 * @param {number} from
 */
export function howlIndexOf(text, part, from) {
  return part.length <= howlShortPart ? text.indexOf(part, from) : howlScanText(text, part, from, false);
}

/**
 * Counts the occurrences that do not overlap of a part that is not empty.
 * @param {string} text
 * @param {string} part
 */
export function howlOccurrences(text, part) {
  let count = 0;
  for (let offset = 0; (offset = howlIndexOf(text, part, offset)) >= 0; offset += part.length) count++;
  return count;
}

/**
 * @param {HowlString} text
 * @param {HowlString} part
 */
export function howlStringFind(text, part) {
  const offset = howlIndexOf(howlText(text), howlText(part), 0);
  return offset < 0 ? -1 : howlCodePointsBefore(text, offset);
}

/**
 * @param {HowlString} text
 * @param {HowlString} part
 */
export function howlStringFindLast(text, part) {
  const whole = howlText(text);
  const sought = howlText(part);
  const offset = sought.length <= howlShortPart ? whole.lastIndexOf(sought) : howlScanText(whole, sought, 0, true);
  return offset < 0 ? -1 : howlCodePointsBefore(text, offset);
}

/**
 * @param {HowlString} text
 * @param {HowlString} part
 */
export function howlStrContains(text, part) {
  return howlIndexOf(howlText(text), howlText(part), 0) >= 0;
}

/**
 * @param {HowlString} text
 * @param {HowlString} part
 */
export function howlStartsWith(text, part) {
  return howlText(text).startsWith(howlText(part));
}

/**
 * @param {HowlString} text
 * @param {HowlString} part
 */
export function howlEndsWith(text, part) {
  return howlText(text).endsWith(howlText(part));
}
