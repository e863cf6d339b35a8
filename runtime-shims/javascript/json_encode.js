// Writing values as JSON.

import { howlMismatch } from "./errors.js";
import { howlSkipCodePoints, howlStringOf, howlText } from "./string.js";
import { HowlWriter, howlValuesAt } from "./text_form.js";
import { HowlBytes, HowlDict, HowlFloat, HowlRecord, howlIsString, howlItems, howlSortedKeys } from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @param {HowlValue} value
 * @param {number} indent
 * @param {number} at
 */
export function howlJsonEncode(value, indent, at) {
  const writer = new HowlWriter(at);
  howlWriteJson(writer, value, " ".repeat(indent), 0);
  return howlStringOf(writer.finish());
}

/**
 * @param {HowlWriter} writer
 * @param {HowlValue} value
 * @param {string} indent
 * @param {number} depth
 */
function howlWriteJson(writer, value, indent, depth) {
  if (howlIsString(value)) {
    howlWriteQuoted(writer, howlText(value));
  } else if (value === null || typeof value !== "object") {
    writer.write(`${value}`);
  } else if (value instanceof HowlFloat) {
    writer.write(`${value.value}`);
  } else if (value instanceof HowlDict) {
    const keys = howlSortedKeys(value);
    howlWriteJsonMembers(writer, keys, howlValuesAt(value, keys), indent, depth);
  } else if (value instanceof HowlRecord) {
    howlWriteJsonMembers(writer, value.shape().fields, value.values(), indent, depth);
  } else {
    const items = value instanceof HowlBytes ? value.data : howlItems(value);
    if (items === null) {
      writer.measure();
      throw howlMismatch("encode_json expected data", value, writer.at);
    }
    howlWriteJsonMembers(writer, null, items, indent, depth);
  }
}

/**
 * Writes an object, or without keys an array.
 * @param {HowlWriter} writer
 * @param {string[] | null} keys
 * @param {ArrayLike<HowlValue>} values
 * @param {string} indent
 * @param {number} depth
 */
function howlWriteJsonMembers(writer, keys, values, indent, depth) {
  writer.enter(depth);
  const margin = indent === "" || values.length === 0 ? "" : `\n${indent.repeat(depth)}`;
  const separator = `,${margin}${indent}`;
  writer.write(keys === null ? "[" : "{");
  for (let index = 0; index < values.length; index++) {
    writer.write(index > 0 ? separator : margin + indent);
    if (keys !== null) {
      howlWriteQuoted(writer, keys[index]);
      writer.write(indent === "" ? ":" : ": ");
    }
    howlWriteJson(writer, values[index], indent, depth + 1);
  }
  writer.write(margin + (keys === null ? "]" : "}"));
}

/**
 * Writes native text as a JSON string.
 * @param {HowlWriter} writer
 * @param {string} text
 */
function howlWriteQuoted(writer, text) {
  let pending = '"';
  let start = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const unit = text.charCodeAt(offset);
    const native = unit < 0x20 || unit === 0x22 || unit === 0x5c;
    if (native || unit === 0x26 || unit === 0x3c || unit === 0x3e || unit === 0x2028 || unit === 0x2029) {
      const escape = native ? JSON.stringify(text[offset]).slice(1, -1) : `\\u${unit.toString(16).padStart(4, "0")}`;
      writer.write(pending + text.slice(start, offset) + escape);
      pending = "";
      start = offset + 1;
    }
  }
  writer.write(`${pending}${text.slice(start)}"`);
}

/** The most code points of a program's text that an error message quotes. */
const howlExcerptLength = 40;

/**
 * The start of native text as a JSON string, for an error message.
 * @param {string} text
 */
export function howlExcerpt(text) {
  const writer = new HowlWriter(0);
  const end = howlSkipCodePoints(text, 0, howlExcerptLength);
  howlWriteQuoted(writer, text.slice(0, end));
  return writer.finish() + (end < text.length ? "..." : "");
}
