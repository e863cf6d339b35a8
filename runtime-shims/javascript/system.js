// The operating system's descriptors and errors, as every host presents them.

import { HowlError } from "./errors.js";

/** The end of the program, which `try_let` lets pass. */
export class HowlExit {
  /**
   * @param {number} code
   * @param {string} report What stderr is told.
   */
  constructor(code, report = "") {
    this.code = code;
    this.report = report;
  }
}

/** Where there is a document, the program is a page, even if Node is at hand. */
export const howlInNode = typeof globalThis.process?.versions?.node === "string" && typeof document === "undefined";

export function howlFileSystem() {
  return process.getBuiltinModule("node:fs");
}

/**
 * The end of a run that was asked for wrongly, before it starts.
 * @param {string} message
 */
export function howlRefusal(message) {
  return new HowlExit(2, `error: ${message}\n`);
}

/**
 * The system's name for an error, such as ENOENT. Anything else is thrown again.
 * @param {unknown} thrown
 */
export function howlErrorCode(thrown) {
  if (!(thrown instanceof Error && "code" in thrown)) throw thrown;
  return String(thrown.code);
}

/** @param {number} milliseconds */
export function howlPause(milliseconds) {
  if (howlInNode) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    return;
  }
  // A browser's own thread may not block.
  for (const end = performance.now() + milliseconds; performance.now() < end; );
}

/**
 * Repeats a read or a write for as long as its descriptor, being non-blocking, is not ready.
 * @param {() => number} transfer
 * @param {(milliseconds: number) => void} pause
 */
export function howlRetry(transfer, pause) {
  for (let delay = 0.05; ; delay = Math.min(2 * delay, 10)) {
    try {
      return transfer();
    } catch (thrown) {
      if (!["EAGAIN", "EINTR"].includes(howlErrorCode(thrown))) throw thrown;
    }
    pause(delay);
  }
}

/**
 * Only `mkdir` minds that something exists, and only if that is not a folder.
 * @type {Record<string, string>}
 */
const howlReasons = {
  ENOENT: "no such file",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "is a folder",
  ENOTDIR: "not a folder",
  EEXIST: "not a folder",
  ELOOP: "too many symbolic links",
  ENAMETOOLONG: "name too long",
  ENOSPC: "no space left",
  EDQUOT: "no space left",
  EFBIG: "file too large",
  EROFS: "read-only file system",
  E2BIG: "arguments too long",
  ENOEXEC: "not a program",
  EADDRINUSE: "it is in use",
  EADDRNOTAVAIL: "this machine has no such address",
  EAFNOSUPPORT: "this machine has no such address",
  BROWSER: "not possible in a browser",
};

/**
 * The IO_ERROR "what: why".
 * @param {string} what
 * @param {string} code
 * @param {number} at
 */
export function howlFailure(what, code, at) {
  return new HowlError("IO_ERROR", `${what}: ${howlReasons[code] ?? "input/output error"}`, at);
}
