// What a program takes in without a grant: stdin, its arguments, the clock and chance.

import { howlHooks, howlLongestTimer, howlTimeLeft, howlWait } from "./budget.js";
import { HowlError } from "./errors.js";
import { howlAdmitBytes } from "./limits.js";
import { howlFlush } from "./output.js";
import { howlStringOf } from "./string.js";
import { howlErrorCode, howlFailure, howlFileSystem, howlInNode, howlRetry } from "./system.js";
import { howlAdmitText } from "./utf8.js";
import { HowlList } from "./value.js";

/** @typedef {import("./value.js").HowlInt} HowlInt */

/**
 * What has been read from stdin and not yet given to the program: `text` from `offset`, which is
 * whole lines unless stdin has ended, and then the bytes of `tail`.
 * @type {{ text: string, offset: number, tail: Buffer[], hasBegun: boolean, hasEnded: boolean }}
 */
const howlInput = { text: "", offset: 0, tail: [], hasBegun: false, hasEnded: false };

/** @param {number} at */
export function howlNextLine(at) {
  if (howlInput.offset === howlInput.text.length) howlReadInput(true, at);
  const { text, offset } = howlInput;
  if (offset === text.length) return null;
  const lineFeed = text.indexOf("\n", offset);
  howlInput.offset = lineFeed < 0 ? text.length : lineFeed + 1;
  const end = lineFeed < 0 ? text.length : lineFeed - Number(text.charCodeAt(lineFeed - 1) === 13);
  return howlStringOf(howlAdmitText(text.slice(offset, end), at));
}

/** @param {number} at */
export function howlReadStdin(at) {
  howlReadInput(false, at);
  const { text } = howlInput;
  howlInput.text = "";
  return howlStringOf(howlAdmitText(text, at));
}

/**
 * Extends the text to the end of stdin, or only until it holds a whole line.
 * @param {boolean} oneLine
 * @param {number} at
 */
function howlReadInput(oneLine, at) {
  if (!howlInNode) return;
  const chunks = howlInput.tail;
  let length = chunks[0]?.length ?? 0;
  howlInput.tail = [];
  while (!howlInput.hasEnded && howlInput.tail.length === 0) {
    // A byte-order mark and a carriage return may yet be dropped.
    howlAdmitBytes(length - 4, at);
    const chunk = howlReadStdinChunk(at);
    const linesEnd = oneLine ? chunk.lastIndexOf(10) + 1 : 0;
    if (linesEnd > 0) howlInput.tail = [chunk.subarray(linesEnd)];
    chunks.push(linesEnd > 0 ? chunk.subarray(0, linesEnd) : chunk);
    length += chunk.length;
    howlInput.hasEnded = chunk.length === 0;
  }
  const text = Buffer.concat(chunks).toString();
  const hasMark = !howlInput.hasBegun && text.startsWith("\ufeff");
  howlInput.text = howlInput.text.slice(howlInput.offset) + text.slice(Number(hasMark));
  howlInput.offset = 0;
  howlInput.hasBegun = true;
}

/** @param {number} at */
function howlReadStdinChunk(at) {
  howlFlush();
  try {
    return howlReadChunk(0, 65536, at);
  } catch (thrown) {
    throw howlFailure("cannot read stdin", howlErrorCode(thrown), at);
  }
}

/**
 * Up to `length` bytes from a descriptor, and none at its end.
 * @param {number} descriptor
 * @param {number} length
 * @param {number} at
 */
export function howlReadChunk(descriptor, length, at) {
  howlTimeLeft(at);
  const chunk = Buffer.allocUnsafe(length);
  const read = () => howlFileSystem().readSync(descriptor, chunk, 0, length, null);
  const count = howlRetry(read, (milliseconds) => howlWait(milliseconds, at));
  // A few bytes are copied, so that they do not keep the whole buffer.
  return count < length / 2 ? Buffer.from(chunk.subarray(0, count)) : chunk.subarray(0, count);
}

/** @type {HowlList | undefined} */
let howlArgumentList;

export function howlArguments() {
  return (howlArgumentList ??= new HowlList(howlInNode ? process.argv.slice(2).map(howlStringOf) : []));
}

export function howlTimeNow() {
  return Math.floor(Date.now() / 1000);
}

export function howlTimeMs() {
  return Date.now();
}

/**
 * @param {HowlInt} milliseconds
 * @param {number} at
 */
export async function howlSleep(milliseconds, at) {
  const delay = Math.max(Number(milliseconds), 0);
  if (howlHooks.standAside !== null) {
    await howlHooks.standAside(delay, at);
    return;
  }
  howlFlush();
  for (let left = delay, end = performance.now() + delay; left > 0; left = end - performance.now()) {
    const length = Math.min(Math.ceil(left), howlTimeLeft(at), howlLongestTimer);
    await new Promise((resolve) => setTimeout(resolve, length));
  }
}

/**
 * `sleep` in a program that has nothing else to do meanwhile.
 * @param {HowlInt} milliseconds
 * @param {number} at
 */
export function howlBlockingSleep(milliseconds, at) {
  if (milliseconds <= 0) return;
  howlFlush();
  howlWait(Number(milliseconds), at);
}

/**
 * @param {HowlInt} count
 * @param {number} at
 */
export function howlRandHex(count, at) {
  if (count < 1 || count > 64) {
    throw new HowlError("VALUE_ERROR", `rand_hex expected a count from 1 to 64, got ${count}`, at);
  }
  const random = crypto.getRandomValues(new Uint8Array(Number(count)));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
