// Type checks and failures.

import { HowlError, howlMismatch } from "./errors.js";
import { howlStringOf, howlText } from "./string.js";
import {
  HowlDict,
  HowlFloat,
  HowlFunction,
  HowlHandle,
  HowlList,
  HowlRecord,
  howlIntOf,
  howlIsInt,
  howlIsString,
  howlKind,
  howlTypeName,
} from "./value.js";

/** @import { HowlInt, HowlString, HowlValue } from "./value.js" */

/**
 * The int that is exactly `value`, if there is one.
 * @param {number} value
 * @returns {HowlInt | null}
 */
export function howlWhole(value) {
  if (Number.isSafeInteger(value)) return value + 0;
  return Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 63
    ? howlIntOf(BigInt(value))
    : null;
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectBool(value, what, at) {
  if (typeof value === "boolean") return value;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 * @returns {HowlInt}
 */
export function howlExpectInt(value, what, at) {
  if (howlIsInt(value)) return value;
  const whole = value instanceof HowlFloat ? howlWhole(value.value) : null;
  if (whole !== null) return whole;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectFloat(value, what, at) {
  if (value instanceof HowlFloat) return value.value;
  if (howlIsInt(value)) return Number(value);
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectString(value, what, at) {
  if (howlIsString(value)) return value;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectList(value, what, at) {
  if (value instanceof HowlList) return value;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectArray(value, what, at) {
  if (Array.isArray(value)) return value;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectDict(value, what, at) {
  if (value instanceof HowlDict) return value;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {HowlString} what
 * @param {number} at
 * @returns {HowlString}
 */
export function howlExpectKey(value, what, at) {
  if (howlIsString(value)) return value;
  if (typeof value !== "object") return `${value}`;
  if (value === null) return "";
  if (value instanceof HowlFloat) return `${value.value}`;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * @param {HowlValue} value
 * @param {number} kinds
 * @param {HowlString} what
 * @param {number} at
 */
export function howlExpectKinds(value, kinds, what, at) {
  if (howlHasKind(value, kinds)) return value;
  throw howlMismatch(howlText(what), value, at);
}

/**
 * The payload of a handle of the type `name`, for the function `caller`.
 * @param {HowlValue} value
 * @param {string} name
 * @param {string} caller
 * @param {number} at
 */
export function howlPayload(value, name, caller, at) {
  if (value instanceof HowlHandle && value.name === name) return value.payload;
  throw howlMismatch(`${caller} expected ${name}`, value, at);
}

/**
 * @param {HowlValue} value
 * @param {number} arity
 * @param {number} at
 */
export function howlExpectFunction(value, arity, at) {
  if (value instanceof HowlFunction && value.arity === arity) return value;
  throw howlUncallable(value, arity, at);
}

/**
 * @param {HowlValue} value
 * @param {number} given
 * @param {number} at
 */
function howlUncallable(value, given, at) {
  if (!(value instanceof HowlFunction)) return howlMismatch("call expected function", value, at);
  const plural = value.arity === 1 ? "" : "s";
  return new HowlError(
    "ARITY_ERROR",
    `function expected ${value.arity} argument${plural}, got ${given}`,
    at,
  );
}

/**
 * @param {HowlValue} value
 * @param {number} kinds
 */
export function howlHasKind(value, kinds) {
  return ((kinds >> howlKind(value)) & 1) === 1;
}

/** @param {HowlValue} value */
export function howlIsNil(value) {
  return value === null;
}

/** @param {HowlValue} value */
export function howlTypeOf(value) {
  return value instanceof HowlRecord ? howlStringOf(howlTypeName(value)) : howlTypeName(value);
}

/**
 * @param {HowlString} errorClass
 * @param {HowlString} message
 * @param {number} at
 * @returns {never}
 */
export function howlFail(errorClass, message, at) {
  throw new HowlError(howlText(errorClass), howlText(message), at);
}
