// Where a path leads, worked out one component at a time as the kernel does it.
//
// A resolved path is text with one character for each byte, because a name need not be UTF-8.

import { HowlError } from "./errors.js";
import { howlCovered, howlGrants, howlParseGrant, howlTrimBlanks } from "./grants.js";
import { howlExcerpt } from "./json_encode.js";
import { howlText } from "./string.js";
import { howlErrorCode, howlFileSystem, howlInNode } from "./system.js";

const howlMaxLinks = 40;

const howlMaxPathBytes = 4095;

let howlGrantsResolved = false;

/**
 * What the system takes for a resolved path.
 * @param {string} path
 */
export function howlPathBytes(path) {
  return Buffer.from(path, "latin1");
}

/**
 * The answer to a question about the file system, or undefined if the system refuses it.
 * @template Answer
 * @param {() => Answer} ask
 */
export function howlProbe(ask) {
  try {
    return ask();
  } catch (thrown) {
    howlErrorCode(thrown);
    return undefined;
  }
}

/**
 * Gives an absolute path with forward slashes and no ".", ".." or link in it, but for a last link
 * that is kept. It is "" for a path that is too long or whose links go round. `deadEnd` is the first
 * place that the walk treated as a folder though it is none: the kernel stops there.
 * @param {string} text
 * @param {boolean} keepsLastLink
 */
export function howlResolve(text, keepsLastLink) {
  const nowhere = { resolved: "", deadEnd: "" };
  howlResolveGrants();
  if (!howlInNode || Buffer.byteLength(text) > howlMaxPathBytes) return nowhere;
  const files = howlFileSystem();
  const { isAbsolute, join, parse, sep } = process.getBuiltinModule("node:path");
  let current = isAbsolute(text) ? sep : (howlProbe(() => files.realpathSync.native(".", "latin1")) ?? "");
  if (current === "") return nowhere;

  /** @type {string[]} */
  const pending = [];
  /** @param {string} path */
  const enter = (path) => {
    const { root } = parse(path);
    current = root || current;
    pending.push(...path.slice(root.length).replaceAll(sep, "/").split("/").reverse());
  };
  enter(Buffer.from(text).toString("latin1"));
  let deadEnd = "";
  for (let name, links = 0; (name = pending.pop()) !== undefined; ) {
    const next = join(current, name);
    if (name === "" || name === "." || name === "..") {
      if (!howlProbe(() => files.statSync(howlPathBytes(current)).isDirectory())) deadEnd ||= current;
    } else if (!keepsLastLink || pending.length > 0) {
      const target = howlLinkTarget(howlPathBytes(next));
      if (target !== undefined) {
        if (++links > howlMaxLinks) return nowhere;
        enter(target);
        continue;
      }
    }
    current = next;
  }
  return { resolved: current.replaceAll(sep, "/"), deadEnd: deadEnd.replaceAll(sep, "/") };
}

/**
 * It asks first whether this is a link, because a failing call is slow.
 * @param {Buffer} path
 */
function howlLinkTarget(path) {
  const files = howlFileSystem();
  const isLink = howlProbe(() => files.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  return isLink ? howlProbe(() => files.readlinkSync(path, "latin1")) : undefined;
}

/**
 * Resolves the paths of the grants, once. It comes before the first look at a path and before the
 * first child, so the program cannot have changed any link.
 */
export function howlResolveGrants() {
  if (howlGrantsResolved) return;
  howlGrantsResolved = true;
  howlGrants.forEach(howlResolveScope);
}

/** @param {import("./grants.js").HowlGrant} grant */
export function howlResolveScope(grant) {
  // Links to one file can be different programs, so the last one is part of a program's identity.
  const isProgram = grant.sort === "process:exec";
  if (isProgram || grant.sort.startsWith("filesystem:")) grant.scope = howlResolve(grant.scope, isProgram).resolved;
}

/**
 * @param {import("./string.js").HowlString} entry
 * @param {number} at
 */
export function howlGranted(entry, at) {
  const wanted = howlParseGrant(howlTrimBlanks(howlText(entry)));
  if (wanted === null) {
    throw new HowlError("VALUE_ERROR", `granted expected a grant, got ${howlExcerpt(howlText(entry))}`, at);
  }
  howlResolveScope(wanted);
  return howlCovered(wanted);
}
