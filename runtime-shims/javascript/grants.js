// What the runner allows: the list of grants, and the question that each effect asks of it.

import { HowlError } from "./errors.js";
import { howlRefusal } from "./system.js";
import { howlParseAuthority } from "./url.js";

/**
 * @typedef {object} HowlGrant
 * @property {string} sort The entry up to its "=", such as "network" or "filesystem:read".
 * @property {string} scope A name, a host or a path. A path that cannot be resolved becomes "".
 * @property {number} [port] Left out for the scheme's own.
 * @property {string[]} [patterns] Each is "*", "**", or a literal behind "=".
 */

/**
 * Those of the running task.
 * @type {HowlGrant[]}
 */
export let howlGrants = [];

const howlAcceptedForms = `
  environment, environment:read=NAME
  filesystem, filesystem:read=PATH, filesystem:write=PATH
  network, network:fetch=HOST[:PORT], network:listen
  process, process:exec=/abs/path [pattern...], process:env=NAME, process:spawn
  database`;

/** @param {string} list */
export function howlSetGrants(list) {
  for (const entry of list.split(",").map(howlTrimBlanks)) {
    if (entry === "") continue;
    const grant = howlParseGrant(entry);
    if (grant === null) throw howlRefusal(`\`${entry}\` is not a grant; the accepted forms are:${howlAcceptedForms}`);
    howlGrants.push(grant);
  }
}

/** @param {HowlGrant[]} grants */
export function howlAdoptGrants(grants) {
  howlGrants = grants;
}

/** @param {string} text */
export function howlTrimBlanks(text) {
  const start = text.search(/[^ \t\r\n]|$/);
  let end = text.length;
  while (end > start && " \t\r\n".includes(text[end - 1])) end--;
  return text.slice(start, end);
}

/**
 * @param {string} entry
 * @returns {HowlGrant | null}
 */
export function howlParseGrant(entry) {
  if (/^(environment|filesystem|network(:listen)?|process(:spawn)?|database)$/.test(entry)) {
    return { sort: entry, scope: "" };
  }
  const [, sort, scope] = /^([a-z:]+)=([^,\0]+)$/.exec(entry) ?? [];
  switch (sort) {
    case "environment:read":
    case "process:env":
      return scope.includes("=") ? null : { sort, scope: howlUnescape(scope) };
    case "filesystem:read":
    case "filesystem:write":
      return { sort, scope: howlUnescape(scope) };
    case "network:fetch": {
      const authority = howlParseAuthority(scope);
      return authority && { sort, scope: authority.host, port: authority.port };
    }
    case "process:exec": {
      const [program, ...words] = scope.split(" ").filter((word) => word !== "");
      if (!program?.startsWith("/") || words.slice(0, -1).includes("**")) return null;
      const patterns = words.map((word) => (word === "*" || word === "**" ? word : `=${howlUnescape(word)}`));
      return { sort, scope: howlUnescape(program), patterns };
    }
    default:
      return null;
  }
}

/** @param {string} scope */
function howlUnescape(scope) {
  return scope.replace(/%2[Cc05]/g, decodeURIComponent);
}

/** @param {string} sort */
export function howlFamily(sort) {
  return sort.split(":")[0];
}

/**
 * It names the family and nothing else, so that a denial gives nothing away.
 * @param {string} sort
 * @param {number} at
 */
function howlDenied(sort, at) {
  return new HowlError("CAPABILITY_DENIED", `capability denied: ${howlFamily(sort)}`, at);
}

/**
 * The first check of an effect, made before its operands are looked at: some grant must be of its
 * sort. It tells whether that is the whole family, which needs no more checks.
 * @param {string} sort
 * @param {number} at
 */
export function howlAdmitEffect(sort, at) {
  const isUnscoped = howlCovered({ sort: howlFamily(sort), scope: "" });
  if (!isUnscoped && !howlGrants.some((grant) => grant.sort === sort)) throw howlDenied(sort, at);
  return isUnscoped;
}

/**
 * @param {HowlGrant} wanted
 * @param {number} at
 */
export function howlRequire(wanted, at) {
  if (!howlCovered(wanted)) throw howlDenied(wanted.sort, at);
}

/**
 * Whether some grant allows all that `wanted` does. A path in `wanted` comes from `howlResolve`,
 * which has by then resolved those of the grants.
 * @param {HowlGrant} wanted
 */
export function howlCovered(wanted) {
  return howlGrants.some(({ sort, scope, port, patterns }) => {
    if (sort !== wanted.sort) return sort === howlFamily(wanted.sort);
    if (sort.startsWith("filesystem:")) {
      return scope !== "" && wanted.scope !== "" && `${wanted.scope}/`.startsWith(scope.replace(/\/?$/, "/"));
    }
    if (patterns) return scope !== "" && scope === wanted.scope && howlPatternsCover(patterns, wanted.patterns ?? []);
    return scope === wanted.scope && port === wanted.port;
  });
}

/**
 * @param {string[]} patterns
 * @param {string[]} wanted
 */
function howlPatternsCover(patterns, wanted) {
  for (const [index, pattern] of patterns.entries()) {
    if (pattern === "**") return true;
    const isOperand = pattern === "*" && /^=(?!-)/.test(wanted[index] ?? "");
    if (!isOperand && pattern !== wanted[index]) return false;
  }
  return patterns.length === wanted.length;
}
