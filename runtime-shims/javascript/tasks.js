// Tasks, and the narrowing of grants.

import { howlExpectFunction, howlPayload } from "./checks.js";
import { HowlError, howlMismatch } from "./errors.js";
import { howlAdoptGrants, howlFamily, howlGrants, howlParseGrant, howlRequire, howlTrimBlanks } from "./grants.js";
import { howlExcerpt } from "./json_encode.js";
import { howlResolveGrants, howlResolveScope } from "./paths.js";
import { HowlTask, howlRunTask, howlTurns, howlUseScheduler } from "./scheduler.js";
import { howlText } from "./string.js";
import { HowlHandle, howlIsString } from "./value.js";

/** @typedef {import("./grants.js").HowlGrant} HowlGrant */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @param {import("./value.js").HowlFunction} body
 * @param {HowlValue} grants
 * @param {number} at
 */
export function howlFrameSpawn(body, grants, at) {
  howlRequire({ sort: "process:spawn", scope: "" }, at);
  howlExpectFunction(body, 0, at);
  const task = new HowlTask(howlOpenGrants(grants, "spawn", at), howlTurns.current.steps);
  howlUseScheduler();
  howlRunTask(task, body, at);
}

/** @param {number} at */
export function howlFrameSpawnAgent(at) {
  howlRequire({ sort: "process:spawn", scope: "" }, at);
}

export function howlCurrentGrants() {
  return new HowlHandle("grants", howlGrants);
}

/**
 * @param {HowlValue[]} entries
 * @param {number} at
 */
export function howlNarrowedGrants(entries, at) {
  // Only the runner's own list may be left to be resolved later.
  howlResolveGrants();
  const kept = entries.flatMap((entry) => {
    if (!howlIsString(entry)) throw howlMismatch("grants expected string", entry, at);
    const text = howlTrimBlanks(howlText(entry));
    const family = /^inherit:([a-z]+)$/.exec(text)?.[1];
    const wanted = howlParseGrant(family ?? text);
    if (wanted === null) {
      throw new HowlError("VALUE_ERROR", `grants expected a grant, got ${howlExcerpt(howlText(entry))}`, at);
    }
    if (family) return howlGrants.filter((grant) => howlFamily(grant.sort) === family);
    howlResolveScope(wanted);
    howlRequire(wanted, at);
    return wanted;
  });
  return new HowlHandle("grants", kept);
}

/**
 * @param {HowlValue} grants
 * @param {number} at
 */
export function howlUseGrants(grants, at) {
  howlAdoptGrants(howlOpenGrants(grants, "use_grants", at));
}

/**
 * @param {HowlValue} grants
 * @param {string} caller
 * @param {number} at
 */
function howlOpenGrants(grants, caller, at) {
  return /** @type {HowlGrant[]} */ (howlPayload(grants, "grants", caller, at));
}
