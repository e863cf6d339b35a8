// Environment variables and child processes.

import { howlGiveWay, howlTimeLeft, howlTooLate } from "./budget.js";
import { howlAtExit } from "./ending.js";
import { HowlError, howlMismatch } from "./errors.js";
import { howlAdmitEffect, howlCovered, howlRequire } from "./grants.js";
import { howlReadChunk } from "./input.js";
import { howlAdmitBytes, howlMaxBytes } from "./limits.js";
import { howlFlush } from "./output.js";
import { howlPathBytes, howlProbe, howlResolveGrants, howlResolveScope } from "./paths.js";
import { howlCountBytes, howlStringOf, howlText } from "./string.js";
import { howlErrorCode, howlFailure, howlFileSystem, howlInNode } from "./system.js";
import { howlTextForm } from "./text_form.js";
import { HowlBytes, howlIsString, howlItems, howlSortTexts } from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * The processes that the program is waiting for. None outlives it.
 * @type {Set<import("node:child_process").ChildProcess>}
 */
const howlChildren = new Set();

/**
 * @param {import("./string.js").HowlString} name
 * @param {number} at
 */
export function howlFrameEnv(name, at) {
  const scope = howlText(name);
  howlRequire({ sort: "environment:read", scope }, at);
  // The system would read a name only as far as a NUL or an "=".
  const value = howlInNode && !/[=\0]/.test(scope) ? process.env[scope] : "";
  return typeof value === "string" ? howlStringOf(value) : "";
}

/**
 * @param {HowlValue} program
 * @param {HowlValue[]} operands
 * @param {number} at
 */
export async function howlFrameExec(program, operands, at) {
  const isUnscoped = howlAdmitEffect("process:exec", at);
  howlResolveGrants();
  const [name, ...rest] = howlCommandLine(program, operands, at);
  if (!howlInNode) throw howlFailure("exec failed", "BROWSER", at);
  const path = howlLookUp(name);
  if (isUnscoped) return howlAwaitOutput(path, name, rest, at);
  const wanted = { sort: "process:exec", scope: path, patterns: rest.map((word) => `=${word}`) };
  if (path !== "") howlResolveScope(wanted);
  howlRequire(wanted, at);
  const resolved = howlPathBytes(wanted.scope).toString();
  return howlAwaitOutput(resolved, resolved, rest, at);
}

/**
 * @param {HowlValue} program
 * @param {HowlValue[]} operands
 * @param {number} at
 */
function howlCommandLine(program, operands, at) {
  const first = howlIsString(program) ? [program] : howlItems(program);
  if (first === null) throw howlMismatch("exec expected string, list or array", program, at);
  let total = 0;
  const words = [...first, ...operands].map((value) => {
    const word = howlTextForm(value, at);
    howlAdmitBytes((total += howlCountBytes(word)), at);
    if (word.includes("\0")) throw new HowlError("VALUE_ERROR", "a command may not hold NUL", at);
    return word;
  });
  if (words.length === 0) throw new HowlError("VALUE_ERROR", "exec expected a program to run", at);
  return words;
}

/** @param {string} path */
function howlIsExecutable(path) {
  const files = howlFileSystem();
  return howlProbe(() => {
    files.accessSync(path, files.constants.X_OK);
    return files.statSync(path).isFile();
  });
}

/**
 * A bare name is looked for in the absolute folders of PATH, so never in the current one.
 * @param {string} name
 */
function howlLookUp(name) {
  const { delimiter, isAbsolute, sep } = process.getBuiltinModule("node:path");
  if (name.includes("/") || name.includes(sep)) return name;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => folder + sep + name).find(howlIsExecutable) ?? "";
}

/**
 * Whether this is text with no `#!` line, which the kernel refuses and Node would give to a shell.
 * @param {string} path
 * @param {number} at
 */
function howlNeedsShell(path, at) {
  const files = howlFileSystem();
  const descriptor = howlIsExecutable(path) ? howlProbe(() => files.openSync(path, "r")) : undefined;
  if (descriptor === undefined) return false;
  const start = howlReadChunk(descriptor, 64, at).toString("latin1");
  files.closeSync(descriptor);
  return !start.startsWith("#!") && !start.includes("\0");
}

/**
 * Runs a program, and gives its stdout and then its stderr.
 * @param {string} path
 * @param {string} name
 * @param {string[]} rest
 * @param {number} at
 */
async function howlAwaitOutput(path, name, rest, at) {
  if (path === "") throw howlFailure("exec failed", "ENOENT", at);
  if (howlNeedsShell(path, at)) throw howlFailure("exec failed", "ENOEXEC", at);
  const names = howlSortTexts(Object.keys(process.env)).filter((scope) => howlCovered({ sort: "process:env", scope }));
  howlFlush();
  const timeLeft = howlTimeLeft(at);
  const env = Object.fromEntries(names.map((variable) => [variable, process.env[variable]]));
  const child = await howlStartChild(path, rest, { argv0: name, env }, at);
  const { chunks, length, isLate } = await howlGiveWay(howlWatchChild(child, timeLeft), at);
  howlAdmitBytes(length, at);
  if (isLate) throw howlTooLate(at);
  if (child.exitCode === 0) return new HowlBytes(Buffer.concat(chunks.flat()));
  const { signals } = process.getBuiltinModule("node:os").constants;
  const reason = child.signalCode ? `killed by signal ${signals[child.signalCode]}` : `exit status ${child.exitCode}`;
  throw new HowlError("IO_ERROR", `exec failed: ${reason}`, at);
}

/**
 * Node throws some failures to start, and emits the others.
 * @param {string} path
 * @param {string[]} rest
 * @param {{ argv0: string, env: NodeJS.ProcessEnv }} options
 * @param {number} at
 */
async function howlStartChild(path, rest, options, at) {
  const { spawn } = process.getBuiltinModule("node:child_process");
  try {
    const child = spawn(path, rest, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    if (child.pid === undefined) await new Promise((_, reject) => child.on("error", reject));
    return child;
  } catch (thrown) {
    throw howlFailure("exec failed", howlErrorCode(thrown), at);
  }
}

/**
 * Gathers what a child writes to each stream until it ends. It is killed if it says too much, or is late.
 * @param {Awaited<ReturnType<typeof howlStartChild>>} child
 * @param {number} timeLeft
 */
async function howlWatchChild(child, timeLeft) {
  const streams = [child.stdout, child.stderr];
  const outcome = { chunks: streams.map(() => /** @type {Buffer[]} */ ([])), length: 0, isLate: false };
  const stop = () => {
    child.kill("SIGKILL");
    for (const stream of streams) stream.destroy();
  };
  for (const [index, stream] of streams.entries()) {
    stream.on("data", (chunk) => {
      outcome.chunks[index].push(chunk);
      if ((outcome.length += chunk.length) > howlMaxBytes) stop();
    });
  }
  const expire = () => {
    outcome.isLate = true;
    stop();
  };
  const timer = timeLeft === Infinity ? undefined : setTimeout(expire, timeLeft);
  if (!howlAtExit.includes(howlKillChildren)) howlAtExit.push(howlKillChildren);
  howlChildren.add(child);
  await new Promise((resolve) => child.on("close", resolve));
  howlChildren.delete(child);
  clearTimeout(timer);
  return outcome;
}

function howlKillChildren() {
  for (const child of howlChildren) child.kill("SIGKILL");
}
