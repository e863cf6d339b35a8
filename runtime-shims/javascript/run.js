// The start and the end of a program: what the runner asks for, and how an error is reported.

import { howlSetDeadline, howlSetSteps, howlTooDeep } from "./budget.js";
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
  const reportsJson = howlTakeVariable("HOWLFRAME_ERROR_FORMAT") === "json";
  /** @param {unknown} thrown */
  const end = (thrown) => howlEnd(thrown, program, reportsJson);
  try {
    howlSetGrants(howlTakeVariable("HOWLFRAME_ALLOW_CAPS"));
    howlSetDeadline(howlTakeVariable("HOWLFRAME_DEADLINE_MS"));
    howlSetSteps(Number(program.maxSteps));
    const result = main();
    if (result instanceof Promise) result.then(() => end(new HowlExit(0)), end);
    else howlExit(0);
  } catch (thrown) {
    end(thrown);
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
 * @param {unknown} thrown
 * @param {HowlProgram} program
 * @param {boolean} reportsJson
 */
function howlEnd(thrown, program, reportsJson) {
  try {
    howlFlush();
  } catch (closed) {
    thrown = closed;
  }
  // A browser's stack may run out before the limit on call depth is reached.
  if (thrown instanceof Error && /call stack|too much recursion/.test(thrown.message)) thrown = howlTooDeep(-1);
  if (thrown instanceof HowlExit) howlWriteError(thrown.report);
  const isClean = howlCleanUp();
  if (thrown instanceof HowlError) howlWriteError(howlReport(thrown, program, reportsJson));
  else if (!(thrown instanceof HowlExit)) throw thrown;
  if (howlInNode) process.exit(thrown instanceof HowlExit ? Math.max(thrown.code, isClean ? 0 : 1) : 1);
}

/**
 * @param {HowlError} error
 * @param {HowlProgram} program
 * @param {boolean} reportsJson
 */
function howlReport({ errorClass: code, message, at }, program, reportsJson) {
  const [file, line, column] = program.sites[at] ?? ["", 0, 0];
  if (reportsJson) return `${JSON.stringify({ phase: "runtime", code, message, file, line, column })}\n`;
  return `error[${code}]: ${message}\n${line === 0 ? "" : `  at ${file}:${line}:${column}\n`}`;
}
