// The start and the end of a program: what the runner asks for, and how an error is reported.

import { howlHooks, howlSetDeadline, howlSetSteps, howlTooDeep } from "./budget.js";
import { howlCleanUp } from "./ending.js";
import { HowlError } from "./errors.js";
import { howlSetGrants } from "./grants.js";
import { howlFlush, howlWriteError } from "./output.js";
import { HowlExit, howlInNode } from "./system.js";

/**
 * @typedef {object} HowlProgram
 * @property {[file: string, line: number, column: number][]} sites
 * @property {number | bigint} maxSteps 0 in a program that is not metered.
 * @property {number} stackMegabytes 0 if the usual stack will do.
 * @property {Function} app The whole script, for a worker to evaluate again.
 * @property {boolean} [inWorker]
 */

/** @type {{ sites: HowlProgram["sites"], reportsJson: boolean }} */
const howlReporting = { sites: [], reportsJson: false };

/** Where the runner wants a server to listen. */
export const howlListening = { host: "", port: "" };

/** A page goes on after its program has ended. */
export let howlHasEnded = false;

/**
 * Runs `main` under the runner's policy and, in Node, ends the process.
 * @param {HowlProgram} program
 * @param {() => unknown} main
 */
export function howlRun(program, main) {
  if (howlInNode && !program.inWorker) {
    // This makes reads of stdin fail where they would block, so that they can mind the deadline.
    if (process.env.HOWLFRAME_DEADLINE_MS) void process.stdin;
    if (program.stackMegabytes !== 0) {
      howlStartWorker(program);
      return;
    }
  }
  howlReporting.sites = program.sites;
  howlReporting.reportsJson = howlTakeVariable("HOWLFRAME_ERROR_FORMAT") === "json";
  howlListening.host = howlTakeVariable("HOWLFRAME_LISTEN_HOST");
  howlListening.port = howlTakeVariable("HOWLFRAME_PORT");
  const afterMain = () => (howlHooks.afterMain === null ? howlEnd(new HowlExit(0)) : howlHooks.afterMain());
  /** @param {unknown} thrown */
  const mainFailed = (thrown) => (howlHooks.mainFailed ?? howlEnd)(thrown);
  try {
    howlSetGrants(howlTakeVariable("HOWLFRAME_ALLOW_CAPS"));
    howlSetDeadline(howlTakeVariable("HOWLFRAME_DEADLINE_MS"));
    howlSetSteps(Number(program.maxSteps));
    const result = main();
    if (result instanceof Promise) result.then(afterMain, mainFailed);
    else afterMain();
  } catch (thrown) {
    mainFailed(thrown);
  }
}

/**
 * Only a worker can be given a larger stack.
 * @param {HowlProgram} program
 */
function howlStartWorker(program) {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const worker = new Worker(`(${program.app})(true)`, {
    eval: true,
    argv: process.argv.slice(2),
    resourceLimits: { stackSizeMb: program.stackMegabytes },
    // The worker writes to the descriptors itself. Piping its streams would make them non-blocking.
    stdout: true,
    stderr: true,
  });
  // Only this thread gets signals. The worker names those that it wants passed on.
  worker.on("message", (signal) => {
    process.on(signal, () => worker.postMessage(signal));
    worker.postMessage("watching");
  });
  worker.on("exit", (code) => process.exit(code));
}

/**
 * Reads a variable of the runner's, and hides it from the program and its children.
 * @param {string} name
 */
function howlTakeVariable(name) {
  if (!howlInNode) return String(Reflect.get(globalThis, name) ?? "");
  const value = process.env[name] ?? "";
  delete process.env[name];
  return value;
}

/**
 * @param {import("./value.js").HowlInt} code
 * @returns {never}
 */
export function howlExit(code) {
  throw new HowlExit(Number(BigInt(code) & 255n));
}

/**
 * Ends the program with an error or an exit.
 * @param {unknown} thrown
 */
export function howlEnd(thrown) {
  howlHasEnded = true;
  try {
    howlFlush();
  } catch (closed) {
    thrown = closed;
  }
  const error = howlAsError(thrown);
  if (thrown instanceof HowlExit) howlWriteError(thrown.report);
  const isClean = howlCleanUp();
  if (error !== null) howlWriteError(howlReport(error));
  else if (!(thrown instanceof HowlExit)) throw thrown;
  if (howlInNode) process.exit(thrown instanceof HowlExit ? Math.max(thrown.code, isClean ? 0 : 1) : 1);
}

/**
 * The program's error that was thrown, or null if that is something else.
 * @param {unknown} thrown
 */
export function howlAsError(thrown) {
  // A browser's stack may run out before the limit on call depth is reached.
  if (thrown instanceof Error && /call stack|too much recursion/.test(thrown.message)) return howlTooDeep(-1);
  return thrown instanceof HowlError ? thrown : null;
}

/** @param {HowlError} error */
export function howlReport({ errorClass: code, message, at }) {
  const { sites, reportsJson } = howlReporting;
  const [file, line, column] = sites[at] ?? ["", 0, 0];
  if (reportsJson) return `${JSON.stringify({ phase: "runtime", code, message, file, line, column })}\n`;
  return `error[${code}]: ${message}\n${line === 0 ? "" : `  at ${file}:${line}:${column}\n`}`;
}
