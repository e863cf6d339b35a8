// The operations that the library's stores are made of. Each checks the grants for itself.

import { howlWait } from "./budget.js";
import { howlPayload } from "./checks.js";
import { howlAtExit } from "./ending.js";
import { HowlError, howlMismatch } from "./errors.js";
import { howlRequire } from "./grants.js";
import { howlExcerpt } from "./json_encode.js";
import { howlFlush } from "./output.js";
import { howlProbe, howlResolve } from "./paths.js";
import { HowlDisk, howlJournalSuffix } from "./store_disk.js";
import { howlText } from "./string.js";
import { howlErrorCode, howlFailure, howlFileSystem, howlInNode } from "./system.js";
import { HowlBytes, HowlDict, HowlHandle } from "./value.js";

/** @import { HowlInt, HowlString, HowlValue } from "./value.js" */

/**
 * The payload of a store handle. A store in memory has no disk.
 * @typedef {{ state: HowlDict, disk: HowlDisk | null }} HowlStore
 */

/**
 * Each store under its URIs and under its resolved path.
 * @type {Map<string, HowlHandle>}
 */
const howlStores = new Map();

/**
 * @param {HowlString} uri
 * @param {number} at
 */
export function howlFrameStoreFind(uri, at) {
  howlRequire({ sort: "database", scope: "" }, at);
  const text = howlText(uri);
  let handle = howlStores.get(`uri ${text}`);
  if (handle !== undefined) return handle;
  if (text.startsWith("file://") && text !== "file://") {
    handle = howlFindStoreFile(text.slice("file://".length), at);
  } else if (text.startsWith("memory://")) {
    handle = howlNewStore(null);
  } else {
    throw new HowlError("VALUE_ERROR", `store_open expected memory://name or file://path, got ${howlExcerpt(text)}`, at);
  }
  howlStores.set(`uri ${text}`, handle);
  return handle;
}

/**
 * @param {string} written
 * @param {number} at
 */
function howlFindStoreFile(written, at) {
  if (written.includes("\0")) throw new HowlError("VALUE_ERROR", "a path may not hold NUL", at);
  const path = howlResolve(written, false).resolved;
  howlRequire({ sort: "filesystem:read", scope: path }, at);
  if (!howlInNode) throw howlFailure(`cannot read "${written}"`, "BROWSER", at);
  if (path === "") throw new HowlError("IO_ERROR", `cannot resolve "${written}"`, at);
  let handle = howlStores.get(path);
  if (handle === undefined) {
    const disk = new HowlDisk(written, path);
    handle = howlNewStore(disk);
    howlStores.set(path, handle);
    howlAtExit.push(() => disk.close(at));
  }
  return handle;
}

/** @param {HowlDisk | null} disk */
function howlNewStore(disk) {
  return new HowlHandle("store", { state: new HowlDict(), disk });
}

/**
 * The store behind a handle, if the grants let the function `caller` use it so.
 * @param {HowlValue} handle
 * @param {string} caller
 * @param {boolean} writes
 * @param {number} at
 */
function howlAdmitStore(handle, caller, writes, at) {
  howlRequire({ sort: "database", scope: "" }, at);
  const store = /** @type {HowlStore} */ (howlPayload(handle, "store", caller, at));
  if (store.disk !== null) {
    howlRequire({ sort: "filesystem:read", scope: store.disk.path }, at);
    if (writes) howlRequire({ sort: "filesystem:write", scope: store.disk.path }, at);
  }
  return store;
}

/**
 * A store's files, with stdout flushed first.
 * @param {HowlValue} handle
 * @param {string} operation
 * @param {number} at
 */
function howlDiskOf(handle, operation, at) {
  const { disk } = howlAdmitStore(handle, operation, operation !== "store_read", at);
  if (disk === null) throw howlMismatch(`${operation} expected store`, handle, at);
  howlFlush();
  return disk;
}

/**
 * @param {HowlValue} store
 * @param {HowlString} caller
 * @param {boolean} writes
 * @param {number} at
 */
export function howlFrameStoreState(store, caller, writes, at) {
  return howlAdmitStore(store, howlText(caller), writes, at).state;
}

/**
 * @param {HowlValue} store
 * @param {boolean} journal
 * @param {number} at
 */
export function howlFrameStoreRead(store, journal, at) {
  return new HowlBytes(howlDiskOf(store, "store_read", at).read(journal ? howlJournalSuffix : "", at));
}

/**
 * @param {HowlValue} store
 * @param {HowlString} text
 * @param {number} at
 */
export function howlFrameStoreClaim(store, text, at) {
  return new HowlBytes(howlDiskOf(store, "store_claim", at).claim(howlText(text), at));
}

/**
 * @param {HowlValue} store
 * @param {HowlString} text
 * @param {number} at
 */
export function howlFrameStoreOwn(store, text, at) {
  howlDiskOf(store, "store_own", at).own(howlText(text), at);
}

/**
 * @param {HowlValue} store
 * @param {HowlDict} lines
 * @param {number} at
 */
export function howlFrameStoreAdopt(store, lines, at) {
  howlDiskOf(store, "store_adopt", at).lines = lines;
}

/**
 * @param {HowlValue} store
 * @param {HowlInt} offset
 * @param {HowlString} text
 * @param {number} at
 */
export function howlFrameStoreAppend(store, offset, text, at) {
  howlDiskOf(store, "store_append", at).append(Math.max(Number(offset), 0), howlText(text), at);
}

/**
 * @param {HowlValue} store
 * @param {number} at
 */
export function howlFrameStoreFold(store, at) {
  howlDiskOf(store, "store_fold", at).fold(at);
}

/**
 * @param {HowlValue} store
 * @param {number} at
 */
export function howlFrameStoreClose(store, at) {
  howlDiskOf(store, "store_close", at).close(at);
}

/**
 * @param {HowlInt} id
 * @param {number} at
 */
export function howlFrameStoreProcess(id, at) {
  howlRequire({ sort: "database", scope: "" }, at);
  const pid = Number(id) || process.pid;
  try {
    process.kill(pid, 0);
  } catch (thrown) {
    if (howlErrorCode(thrown) !== "EPERM") return "";
  }
  const status = howlProbe(() => howlFileSystem().readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "";
  // These follow the command's name, which may hold anything.
  const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
  if (fields.length < 20) return `${pid}`;
  // A zombie's other threads may still be finishing a write.
  const [state, threads] = [fields[0], fields[17]];
  return state === "Z" && threads === "1" ? "" : `${pid} ${fields[19]}`;
}

/** @param {number} at */
export function howlStorePause(at) {
  howlWait(10, at);
}
