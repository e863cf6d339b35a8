// Raising and catching errors.

import { howlStringOf } from "./string.js";
import { howlTypeName } from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/** It does not extend Error, whose stack trace would cost more than all the rest of a throw. */
export class HowlError {
  /**
   * @param {string} errorClass
   * @param {string} message
   * @param {number} at An index into the program's table of source positions.
   */
  constructor(errorClass, message, at) {
    this.errorClass = errorClass;
    this.message = message;
    this.at = at;
  }
}

/**
 * The TYPE_ERROR "expectation, got TYPE", or the expectation with the type for its `{}`.
 * @param {string} expectation
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlMismatch(expectation, value, at) {
  const [before, after] = expectation.includes("{}") ? expectation.split("{}") : [`${expectation}, got `, ""];
  return new HowlError("TYPE_ERROR", before + howlTypeName(value) + after, at);
}

/**
 * The TYPE_ERROR "expectation, got TYPE and TYPE".
 * @param {string} expectation
 * @param {HowlValue} left
 * @param {HowlValue} right
 * @param {number} at
 */
export function howlMismatchedPair(expectation, left, right, at) {
  return new HowlError(
    "TYPE_ERROR",
    `${expectation}, got ${howlTypeName(left)} and ${howlTypeName(right)}`,
    at,
  );
}

/**
 * What `try_let` binds, `CLASS: message`. Whatever a program cannot catch is thrown again.
 * @param {unknown} thrown
 */
export function howlCatch(thrown) {
  if (!(thrown instanceof HowlError) || thrown.errorClass === "LIMIT_EXCEEDED") throw thrown;
  return howlStringOf(`${thrown.errorClass}: ${thrown.message}`);
}
