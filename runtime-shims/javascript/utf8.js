// Conversions between bytes and strings.

import { howlMismatch } from "./errors.js";
import { howlAdmitBytes } from "./limits.js";
import { howlCountBytes, howlSafeUnits, howlStringOf, howlText } from "./string.js";
import { HowlBytes, howlIsString } from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

export const howlUtf8Decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const howlUtf8Encoder = new TextEncoder();

/**
 * Decodes UTF-8, with U+FFFD for each maximal invalid subpart.
 * @param {Uint8Array} data
 * @param {number} at
 */
export function howlDecodeText(data, at) {
  howlAdmitBytes(data.length, at);
  return howlStringOf(howlAdmitText(howlUtf8Decoder.decode(data), at));
}

/**
 * Passes on native text that is not too long for a string.
 * @param {string} text
 * @param {number} at
 */
export function howlAdmitText(text, at) {
  if (text.length > howlSafeUnits) howlAdmitBytes(howlCountBytes(text), at);
  return text;
}

/**
 * The contents of bytes, or the UTF-8 of a string.
 * @param {string} operation
 * @param {HowlValue} data
 * @param {number} at
 */
export function howlContents(operation, data, at) {
  if (data instanceof HowlBytes) return data.data;
  if (howlIsString(data)) return howlUtf8Encoder.encode(howlText(data));
  throw howlMismatch(`${operation} expected string or bytes`, data, at);
}

/**
 * @param {HowlValue} data
 * @param {number} at
 */
export function howlBytesToString(data, at) {
  return howlIsString(data) ? data : howlDecodeText(howlContents("bytes_to_string", data, at), at);
}

/**
 * @param {HowlValue} data
 * @param {number} at
 */
export function howlToBytes(data, at) {
  return new HowlBytes(howlContents("to_bytes", data, at));
}

/**
 * @param {HowlValue} data
 * @param {number} at
 */
export function howlUtf8Valid(data, at) {
  if (howlIsString(data)) return true;
  const contents = howlContents("utf8_valid", data, at);
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(contents);
    return true;
  } catch {
    return false;
  }
}
