// The text form of values, and the bounded writer that it shares with JSON.

import { howlAdmitBytes, howlAdmitNesting, howlMaxNesting } from "./limits.js";
import { HowlWide, howlCountBytes } from "./string.js";
import { howlDecodeText } from "./utf8.js";
import {
  HowlBytes,
  HowlDict,
  HowlFloat,
  HowlFunction,
  HowlHandle,
  HowlRecord,
  howlItems,
  howlSortedKeys,
} from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * Gathers native text, and fails when that is too long for a string. It measures the text a batch
 * at a time, which also flattens the batch: a long rope of small pieces would exhaust the heap.
 */
export class HowlWriter {
  /** @param {number} at */
  constructor(at) {
    this.measured = "";
    this.bytes = 0;
    this.batch = "";
    this.at = at;
  }

  /** @param {string} piece */
  write(piece) {
    this.batch += piece;
    if (this.batch.length > 8192) this.measure();
  }

  /** Comes before any other failure, so that every host reports the fault that it would write first. */
  measure() {
    this.bytes += howlCountBytes(this.batch);
    howlAdmitBytes(this.bytes, this.at);
    this.measured += this.batch;
    this.batch = "";
  }

  /**
   * Admits a collection that lies inside `depth` others.
   * @param {number} depth
   */
  enter(depth) {
    if (depth < howlMaxNesting) return;
    this.measure();
    howlAdmitNesting(depth, this.at);
  }

  finish() {
    if (this.bytes === 0) return this.batch;
    this.measure();
    return this.measured;
  }
}

/**
 * The text form, as native text.
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlTextForm(value, at) {
  if (typeof value === "string") return value;
  if (typeof value !== "object") return `${value}`;
  if (value === null) return "";
  if (value instanceof HowlFloat) return `${value.value}`;
  if (value instanceof HowlWide) return value.text;
  const writer = new HowlWriter(at);
  howlWriteItem(writer, value, 0);
  return writer.finish();
}

/**
 * Writes a value as it appears inside `depth` collections.
 * @param {HowlWriter} writer
 * @param {HowlValue} value
 * @param {number} depth
 */
export function howlWriteItem(writer, value, depth) {
  if (value === null) {
    writer.write("nil");
  } else if (typeof value !== "object" || value instanceof HowlFloat || value instanceof HowlWide) {
    writer.write(howlTextForm(value, writer.at));
  } else if (value instanceof HowlDict) {
    const keys = howlSortedKeys(value);
    howlWriteMembers(writer, "map[", "]", keys, howlValuesAt(value, keys), depth);
  } else if (value instanceof HowlRecord) {
    const { name, fields } = value.shape();
    howlWriteMembers(writer, `${name}{`, "}", fields, value.values(), depth);
  } else if (value instanceof HowlBytes) {
    writer.write(String(howlDecodeText(value.data, writer.at)));
  } else if (value instanceof HowlFunction) {
    writer.write("<function>");
  } else if (value instanceof HowlHandle) {
    writer.write(`<${value.name}>`);
  } else {
    howlWriteMembers(writer, "[", "]", null, howlItems(value) ?? [], depth);
  }
}

/**
 * @param {HowlDict} dict
 * @param {string[]} keys
 */
export function howlValuesAt(dict, keys) {
  return keys.map((key) => dict.entries.get(key) ?? null);
}

/**
 * Writes a collection. A sequence has no keys.
 * @param {HowlWriter} writer
 * @param {string} open
 * @param {string} close
 * @param {string[] | null} keys
 * @param {HowlValue[]} values
 * @param {number} depth
 */
function howlWriteMembers(writer, open, close, keys, values, depth) {
  writer.enter(depth);
  writer.write(open);
  for (let index = 0; index < values.length; index++) {
    if (index > 0) writer.write(" ");
    if (keys !== null) writer.write(`${keys[index]}:`);
    howlWriteItem(writer, values[index], depth + 1);
  }
  writer.write(close);
}
