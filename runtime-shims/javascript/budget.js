// The limits on steps, call depth, time and collections.

import { HowlError } from "./errors.js";
import { howlPause, howlRefusal } from "./system.js";
import { HowlDict, HowlList } from "./value.js";

const howlMaxCallDepth = 16000;

/** A slice of steps is small enough to be counted without boxing. */
const howlSlice = 1000000000;

/** The steps between two looks at the clock. */
const howlTimedSlice = 64;

/**
 * `fuel` is what is left of the current slice of steps, and `stepsLeft` what no slice has been given
 * yet. `deadline` is the wall time that the program may take, in milliseconds from `started`.
 */
export const howlBudget = { fuel: 0, stepsLeft: 0, maxSteps: 0, deadline: Infinity, started: 0 };

/** A timer that is set for longer than this goes off at once. */
export const howlLongestTimer = 2147483647;

/**
 * The scheduler fills these in, so that a program without tasks need not carry it. `standAside` is
 * null while no other task can be let run.
 * @type {{
 *   standAside: ((until: number | Promise<unknown>, at: number) => Promise<void>) | null,
 *   afterMain: (() => void) | null,
 *   mainFailed: ((thrown: unknown) => void) | null,
 * }}
 */
export const howlHooks = { standAside: null, afterMain: null, mainFailed: null };

/** @param {number} maxSteps */
export function howlSetSteps(maxSteps) {
  howlBudget.maxSteps = howlBudget.stepsLeft = maxSteps;
}

/** @param {number} at */
export function howlStep(at) {
  if (--howlBudget.fuel < 0) howlRefuel(at);
}

/**
 * Takes the next slice of steps, and spends one of them.
 * @param {number} at
 */
function howlRefuel(at) {
  if (howlBudget.stepsLeft === 0) {
    const message = `step limit of ${howlBudget.maxSteps} exceeded; raise it with --max-instructions`;
    throw new HowlError("LIMIT_EXCEEDED", message, at);
  }
  const slice = Math.min(howlBudget.stepsLeft, howlTimeLeft(at) === Infinity ? howlSlice : howlTimedSlice);
  howlBudget.stepsLeft -= slice;
  howlBudget.fuel = (slice - 1) | 0;
}

/**
 * @param {number} depth
 * @param {number} at
 */
export function howlCheckDepth(depth, at) {
  if (depth > howlMaxCallDepth) throw howlTooDeep(at);
}

/** @param {number} at */
export function howlTooDeep(at) {
  return new HowlError("LIMIT_EXCEEDED", `call depth limit of ${howlMaxCallDepth} exceeded`, at);
}

/** @param {string} text */
export function howlSetDeadline(text) {
  if (text === "") return;
  const milliseconds = /^\d+$/.test(text) ? Number(text) : 0;
  if (milliseconds < 1 || milliseconds > howlLongestTimer) {
    throw howlRefusal("HOWLFRAME_DEADLINE_MS takes a whole number of milliseconds from 1 to 2147483647");
  }
  howlBudget.deadline = milliseconds;
  howlBudget.started = performance.now();
}

/**
 * The whole milliseconds until the deadline, or Infinity. It fails if there are none left.
 * @param {number} at
 */
export function howlTimeLeft(at) {
  if (howlBudget.deadline === Infinity) return Infinity;
  const left = Math.ceil(howlBudget.started + howlBudget.deadline - performance.now());
  if (left <= 0) throw howlTooLate(at);
  return left;
}

/** @param {number} at */
export function howlTooLate(at) {
  return new HowlError("LIMIT_EXCEEDED", `deadline of ${howlBudget.deadline} ms exceeded; raise it with --deadline`, at);
}

/**
 * Blocks, but not past the deadline.
 * @param {number} milliseconds
 * @param {number} at
 */
export function howlWait(milliseconds, at) {
  const left = howlTimeLeft(at);
  howlPause(Math.min(milliseconds, left));
  if (left <= milliseconds) throw howlTooLate(at);
}

/**
 * Lets the other tasks run until the work is done. Meanwhile the grants in force are theirs.
 * @template Outcome
 * @param {Promise<Outcome>} work
 * @param {number} at
 */
export async function howlGiveWay(work, at) {
  if (howlHooks.standAside !== null) await howlHooks.standAside(work, at);
  return work;
}

/**
 * Compiled in only under --no-collections.
 * @param {import("./value.js").HowlValue} value
 * @param {number} at
 */
export function howlAdmitCollection(value, at) {
  if (value instanceof HowlList || Array.isArray(value)) {
    const message = "[boxes/array_unavailable] --no-collections forbids making a list or an array";
    throw new HowlError("CAPABILITY_DENIED", message, at);
  }
  if (value instanceof HowlDict) {
    throw new HowlError("CAPABILITY_DENIED", "[boxes/map_unavailable] --no-collections forbids making a dict", at);
  }
}
