// Conversions between numbers and text.

import { HowlError } from "./errors.js";
import { howlExcerpt } from "./json_encode.js";
import { howlStringOf, howlText } from "./string.js";
import { howlStringTrim } from "./strings.js";
import { howlTextForm } from "./text_form.js";
import { HowlFloat, howlIntOf, howlIsInt, howlIsString, howlTypeName } from "./value.js";

/** @typedef {import("./value.js").HowlInt} HowlInt */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlToString(value, at) {
  if (howlIsString(value)) return value;
  return typeof value === "number" ? `${value}` : howlStringOf(howlTextForm(value, at));
}

/** @param {HowlInt} value */
export function howlIntToString(value) {
  return `${value}`;
}

/**
 * The int that a sign and digits spell, or that a whole float equals; null if it is out of range.
 * @param {string | number} whole
 * @returns {HowlInt | null}
 */
export function howlExactInt(whole) {
  const nearest = Number(whole);
  if (Number.isSafeInteger(nearest)) return nearest === 0 ? 0 : nearest;
  if (Math.abs(nearest) > 2 ** 63) return null;
  const exact = BigInt(whole);
  return BigInt.asIntN(64, exact) === exact ? howlIntOf(exact) : null;
}

/**
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlToInt(value, at) {
  if (howlIsInt(value)) return value;
  let converted = null;
  if (value instanceof HowlFloat) {
    converted = howlExactInt(Math.trunc(value.value));
  } else if (howlIsString(value)) {
    const text = howlText(howlStringTrim(value, true, true));
    if (/^[+-]?\d+$/.test(text)) converted = howlExactInt(text);
  }
  if (converted === null) throw howlUnconvertible("to_int expected a 64-bit integer", value, at);
  return converted;
}

/**
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlToFloat(value, at) {
  if (howlIsInt(value)) return Number(value);
  if (value instanceof HowlFloat) return value.value;
  const text = howlIsString(value) ? howlText(howlStringTrim(value, true, true)) : "";
  const converted = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/.test(text) ? Number(text) : NaN;
  if (!Number.isFinite(converted)) throw howlUnconvertible("to_float expected a finite decimal number", value, at);
  return converted;
}

/**
 * @param {number} value
 * @param {number} places
 */
export function howlFloatFixed(value, places) {
  const magnitude = Math.abs(value);
  // From 1e21 on, toFixed writes an exponent.
  let text = magnitude < 1e21 ? magnitude.toFixed(places) : BigInt(magnitude) + (0).toFixed(places).slice(1);
  // toFixed rounds a tie up. Just these values are ties, and one more place holds all their digits.
  if ((magnitude * 2 ** (places + 1)) % 2 === 1) {
    const truncated = magnitude.toFixed(places + 1).replace(/\.?5$/, "");
    if (/[02468]$/.test(truncated)) text = truncated;
  }
  return value < 0 && /[1-9]/.test(text) ? `-${text}` : text;
}

/**
 * @param {string} expectation
 * @param {HowlValue} value
 * @param {number} at
 */
function howlUnconvertible(expectation, value, at) {
  let found = howlTypeName(value);
  if (howlIsString(value)) found = howlExcerpt(howlText(value));
  if (value instanceof HowlFloat) found = `${value.value}`;
  return new HowlError("CONVERSION_ERROR", `${expectation}, got ${found}`, at);
}
