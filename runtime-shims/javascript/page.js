// The calls that a page makes into its program: events, and globals. Each runs as a task.

import { howlHooks } from "./budget.js";
import { howlExpectFunction, howlPayload } from "./checks.js";
import { howlElement } from "./dom.js";
import { HowlError } from "./errors.js";
import { howlGrants } from "./grants.js";
import { howlWriteError } from "./output.js";
import { howlFromScript, howlHandleOf, howlPageString, howlToScript } from "./page_values.js";
import { howlHasEnded } from "./run.js";
import {
  howlContainErrors,
  howlFailTask,
  howlHoldOpen,
  howlIndependentTask,
  howlRunTask,
  howlUseScheduler,
} from "./scheduler.js";
import { howlText } from "./string.js";
import { howlInNode } from "./system.js";
import { HowlFunction } from "./value.js";

/** @typedef {import("./grants.js").HowlGrant} HowlGrant */
/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/** From now on the program lasts as long as its page, and an error ends only the task that raised it. */
function howlServePage() {
  if (howlHooks.mainFailed !== null) return;
  howlHooks.mainFailed = howlFailTask;
  howlUseScheduler();
  howlHoldOpen();
  howlContainErrors();
}

/**
 * Runs `call` as a task, and then `finish` on its result, in the same turn. Gives what `finish` does,
 * or undefined if the task failed; and a promise of that if the task has had to wait.
 * @param {(depth: number) => HowlValue | Promise<HowlValue>} call
 * @param {(result: HowlValue) => unknown} finish
 * @param {HowlGrant[]} grants
 */
function howlTakeTurn(call, finish, grants) {
  if (howlHasEnded) return undefined;
  /** @type {unknown} */
  let outcome;
  /** @param {HowlValue} result */
  const keep = (result) => void (outcome = finish(result));
  const body = new HowlFunction(0, (/** @type {number} */ depth) => {
    const result = call(depth);
    return result instanceof Promise ? result.then(keep) : keep(result);
  });
  const task = howlIndependentTask(grants);
  let isDone = false;
  task.onEnd = () => (isDone = true);
  howlRunTask(task, body, -1);
  return isDone ? outcome : new Promise((resolve) => (task.onEnd = () => resolve(outcome)));
}

/**
 * @param {HowlString} name
 * @param {HowlFunction} callee
 */
export function howlExportGlobal(name, callee) {
  if (howlInNode) return;
  howlServePage();
  const [key, grants, { arity, code }] = [howlText(name), howlGrants, callee];
  /** @param {unknown[]} given */
  const operands = (given) => {
    if (given.length < arity) {
      const message = `${key} expected ${arity} argument${arity === 1 ? "" : "s"}, got ${given.length}`;
      throw new HowlError("ARITY_ERROR", message, -1);
    }
    // A browser passes a callback more than most want.
    return given.slice(0, arity).map((each) => howlFromScript(each, key, -1));
  };
  /** @param {unknown[]} given */
  const value = (...given) =>
    howlTakeTurn((depth) => code(depth, -1, ...operands(given)), (result) => howlToScript(result, -1), grants);
  // Assigning would call the setter of a property such as `name`, which turns a function into text.
  const property = { value, writable: true, enumerable: true, configurable: true };
  if (key === "globalThis" || !Reflect.defineProperty(globalThis, key, property)) {
    howlWriteError(`warning: the page keeps the name \`${key}\` for itself; give the function another with (export "name" f)`);
  }
}

/**
 * @param {HowlValue} element
 * @param {HowlString} name
 * @param {HowlFunction} handler
 * @param {number} at
 */
export function howlOnEvent(element, name, handler, at) {
  const [target, grants] = [howlElement(element, "on_event", at), howlGrants];
  const { code } = howlExpectFunction(handler, 1, at);
  howlServePage();
  target.addEventListener(howlText(name), (event) => {
    howlTakeTurn((depth) => code(depth, at, howlHandleOf("event", event)), () => {}, grants);
  });
}

/**
 * @param {HowlValue} value
 * @param {string} caller
 * @param {number} at
 */
function howlEvent(value, caller, at) {
  return /** @type {Event & { key?: string }} */ (howlPayload(value, "event", caller, at));
}

/**
 * @param {HowlValue} event
 * @param {number} at
 */
export function howlEventKey(event, at) {
  return howlPageString(howlEvent(event, "event_key", at).key ?? "", at);
}

/**
 * @param {HowlValue} event
 * @param {HowlString} name
 * @param {number} at
 */
export function howlEventAttr(event, name, at) {
  // The target can also be text, the document or the window, which have no attributes.
  let node = /** @type {Partial<Element> | null | undefined} */ (howlEvent(event, "event_attr", at).target);
  for (; node; node = node.parentElement) {
    const value = node.getAttribute?.(howlText(name));
    if (typeof value === "string") return howlPageString(value, at);
  }
  return null;
}

/**
 * @param {HowlValue} event
 * @param {number} at
 */
export function howlEventPrevent(event, at) {
  howlEvent(event, "event_prevent", at).preventDefault();
}
