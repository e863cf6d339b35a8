// Files and folders, under the `filesystem` grants.

import { howlTimeLeft } from "./budget.js";
import { HowlError } from "./errors.js";
import { howlAdmitEffect, howlCovered, howlRequire } from "./grants.js";
import { howlReadChunk } from "./input.js";
import { howlAdmitBytes, howlAdmitItems } from "./limits.js";
import { howlFlush } from "./output.js";
import { howlPathBytes, howlResolve } from "./paths.js";
import { howlStringOf, howlText } from "./string.js";
import { howlErrorCode, howlFailure, howlFileSystem, howlInNode } from "./system.js";
import { howlContents } from "./utf8.js";
import { HowlBytes, HowlList, howlSortTexts } from "./value.js";

/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * Hands `action` the path that the grants allow for the use that `verb` names.
 * @template Result
 * @param {string} sort
 * @param {string} verb
 * @param {HowlString} written
 * @param {number} at
 * @param {(files: typeof import("node:fs"), path: string | Buffer) => Result} action
 */
function howlWithPath(sort, verb, written, at, action) {
  const isUnscoped = howlAdmitEffect(sort, at);
  const text = howlText(written);
  if (text.includes("\0")) throw new HowlError("VALUE_ERROR", "a path may not hold NUL", at);
  let path = "";
  // Only the kernel can follow a link such as /dev/stdin, so it has the path where no check is
  // needed. But libraries differ on how to make "missing/../folder".
  if (text !== "" && (!isUnscoped || verb === "make")) {
    const { resolved, deadEnd } = howlResolve(text, verb === "remove");
    howlRequire({ sort, scope: resolved }, at);
    // Failing at a dead end outside the grants would tell what exists there.
    path = verb !== "make" && howlCovered({ sort, scope: deadEnd }) ? `${deadEnd}/.` : resolved;
  }
  howlFlush();
  howlTimeLeft(at);
  let code = "BROWSER";
  try {
    if (howlInNode) return action(howlFileSystem(), path === "" ? text : howlPathBytes(path));
  } catch (thrown) {
    code = howlErrorCode(thrown);
  }
  throw howlFailure(`cannot ${verb} "${text}"`, code, at);
}

/**
 * @param {HowlString} path
 * @param {number} at
 */
export function howlFrameReadFile(path, at) {
  return howlWithPath("filesystem:read", "read", path, at, (files, path) => {
    const descriptor = files.openSync(path, "r");
    try {
      const { size } = files.fstatSync(descriptor);
      howlAdmitBytes(size, at);
      const chunks = [];
      // A device or a pipe holds more than its size says.
      for (let total = 0; ; ) {
        const chunk = howlReadChunk(descriptor, total < size ? size - total : 65536, at);
        if (chunk.length === 0) return new HowlBytes(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
        howlAdmitBytes((total += chunk.length), at);
        chunks.push(chunk);
      }
    } finally {
      files.closeSync(descriptor);
    }
  });
}

/**
 * @param {HowlString} path
 * @param {number} at
 */
export function howlFrameListDir(path, at) {
  const names = howlWithPath("filesystem:read", "list", path, at, (files, path) => files.readdirSync(path));
  howlAdmitItems(names.length, at);
  return new HowlList(howlSortTexts(names).map(howlStringOf));
}

/**
 * @param {HowlString} path
 * @param {number} at
 */
export function howlFrameFileExists(path, at) {
  return howlWithPath("filesystem:read", "look for", path, at, (files, path) => {
    try {
      return files.statSync(path, { throwIfNoEntry: false }) !== undefined;
    } catch (thrown) {
      if (howlErrorCode(thrown) !== "ENOTDIR") throw thrown;
      return false;
    }
  });
}

/**
 * @param {HowlString} path
 * @param {HowlValue} data
 * @param {number} at
 */
export function howlFrameWriteFile(path, data, at) {
  howlWithPath("filesystem:write", "write", path, at, (files, path) => {
    files.writeFileSync(path, howlContents("write_file", data, at));
  });
}

/**
 * @param {HowlString} path
 * @param {HowlValue} data
 * @param {number} at
 */
export function howlFrameAppendFile(path, data, at) {
  howlWithPath("filesystem:write", "write", path, at, (files, path) => {
    files.appendFileSync(path, howlContents("append_file", data, at));
  });
}

/**
 * @param {HowlString} path
 * @param {number} at
 */
export function howlFrameMkdir(path, at) {
  howlWithPath("filesystem:write", "make", path, at, (files, path) => files.mkdirSync(path, { recursive: true }));
}

/**
 * @param {HowlString} path
 * @param {number} at
 */
export function howlFrameRemoveFile(path, at) {
  howlWithPath("filesystem:write", "remove", path, at, (files, path) => files.unlinkSync(path));
}
