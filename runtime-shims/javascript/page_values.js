// Values on their way between a program and the scripts of its page. Data is copied.

import { HowlError } from "./errors.js";
import { howlAdmitBytes, howlAdmitItems, howlAdmitNesting } from "./limits.js";
import { HowlWide, howlStringOf } from "./string.js";
import { howlAdmitText } from "./utf8.js";
import {
  HowlBytes,
  HowlDict,
  HowlFloat,
  HowlHandle,
  HowlList,
  HowlRecord,
  howlIntOf,
  howlItems,
  howlSortedKeys,
} from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * Handles compare by identity, so a thing of the page has only one.
 * @type {WeakMap<object, HowlHandle>}
 */
const howlPageHandles = new WeakMap();

/**
 * @param {"element" | "event"} name
 * @param {object} thing
 */
export function howlHandleOf(name, thing) {
  const handle = howlPageHandles.get(thing) ?? new HowlHandle(name, thing);
  howlPageHandles.set(thing, handle);
  return handle;
}

/**
 * A page's text can hold half of a surrogate pair, which is no code point.
 * @param {string} text
 */
function howlWellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

/**
 * @param {string} text
 * @param {number} at
 */
export function howlPageString(text, at) {
  return howlStringOf(howlAdmitText(howlWellFormed(text), at));
}

/**
 * An argument that a script gave to the global `caller`.
 * @param {unknown} given
 * @param {string} caller
 * @param {number} at
 * @param {number} depth
 * @returns {HowlValue}
 */
export function howlFromScript(given, caller, at, depth = 0) {
  if (given === undefined || given === null) return null;
  if (typeof given === "boolean") return given;
  if (typeof given === "string") return howlPageString(given, at);
  if (typeof given === "number" || typeof given === "bigint") return howlNumberFromScript(given, caller, at);
  if (given instanceof Uint8Array) {
    howlAdmitBytes(given.length, at);
    return new HowlBytes(Uint8Array.from(given));
  }
  howlAdmitNesting(depth, at);
  /** @param {unknown} member */
  const convert = (member) => howlFromScript(member, caller, at, depth + 1);
  if (Array.isArray(given)) {
    howlAdmitItems(given.length, at);
    return new HowlList(Array.from(given, convert));
  }
  // Unlike `instanceof`, the tag also knows an object of another frame.
  const tag = Object.prototype.toString.call(given).slice("[object ".length, -1);
  if (tag === "Object") {
    return new HowlDict(new Map(Object.entries(given).map(([key, value]) => [howlWellFormed(key), convert(value)])));
  }
  if (tag.endsWith("Element")) return howlHandleOf("element", given);
  if (tag.endsWith("Event")) return howlHandleOf("event", given);
  throw new HowlError("TYPE_ERROR", `${caller} expected data, an element or an event, got ${tag}`, at);
}

/**
 * @param {number | bigint} given
 * @param {string} caller
 * @param {number} at
 */
function howlNumberFromScript(given, caller, at) {
  if (typeof given === "bigint") {
    if (given === BigInt.asIntN(64, given)) return howlIntOf(given);
  } else if (Number.isFinite(given)) {
    // Adding 0 turns -0 into 0.
    return Number.isSafeInteger(given) ? given + 0 : new HowlFloat(given);
  }
  throw new HowlError("VALUE_ERROR", `${caller} expected a 64-bit int or a finite float, got ${given}`, at);
}

/**
 * A result, as a script would have written it. A function or a store stays inside the program, and is null.
 * @param {HowlValue} value
 * @param {number} at
 * @param {number} depth
 * @returns {unknown}
 */
export function howlToScript(value, at, depth = 0) {
  if (value === null || typeof value !== "object") return value;
  if (value instanceof HowlFloat) return value.value;
  if (value instanceof HowlWide) return value.text;
  if (value instanceof HowlBytes) return Uint8Array.from(value.data);
  if (value instanceof HowlHandle) return howlPageHandles.has(Object(value.payload)) ? value.payload : null;
  howlAdmitNesting(depth, at);
  /** @param {HowlValue | undefined} member */
  const convert = (member) => howlToScript(member ?? null, at, depth + 1);
  if (value instanceof HowlDict) {
    return Object.fromEntries(howlSortedKeys(value).map((key) => [key, convert(value.entries.get(key))]));
  }
  if (value instanceof HowlRecord) {
    const { fields } = value.shape();
    return Object.fromEntries(value.values().map((member, index) => [fields[index], convert(member)]));
  }
  return howlItems(value)?.map(convert) ?? null;
}
