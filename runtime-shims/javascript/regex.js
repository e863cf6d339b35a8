// The regular-expression operations, over a cache of compiled patterns.

import { howlAdmitItems } from "./limits.js";
import { HowlRegexAlphabet } from "./regex_alphabet.js";
import { howlRegexParse } from "./regex_parser.js";
import { HowlRegexProgram } from "./regex_program.js";
import { HowlRegexSearch } from "./regex_search.js";
import { howlStringOf, howlText } from "./string.js";
import { HowlList } from "./value.js";

/** @typedef {import("./string.js").HowlString} HowlString */

/** A compiled pattern. Each kind of search is set up when it is first wanted. */
class HowlRegex {
  /** @type {HowlRegexSearch | null} */
  #test = null;
  /** @type {HowlRegexSearch | null} */
  #bounds = null;
  /** @type {HowlRegexSearch | null} */
  #groups = null;

  /**
   * @param {HowlString} pattern
   * @param {number} at
   */
  constructor(pattern, at) {
    const { root, groups } = howlRegexParse(pattern, at);
    this.source = howlText(pattern);
    this.weight = root.size + pattern.length;
    this.width = 2 * (groups + 1);
    this.program = new HowlRegexProgram(root);
    this.alphabet = new HowlRegexAlphabet(this.program.instructions);
  }

  get test() {
    return (this.#test ??= new HowlRegexSearch(this.program, this.alphabet, 0));
  }

  get bounds() {
    return (this.#bounds ??= new HowlRegexSearch(this.program, this.alphabet, 2));
  }

  get groups() {
    return (this.#groups ??= new HowlRegexSearch(this.program, this.alphabet, this.width));
  }
}

/** The most patterns that the cache holds. */
const howlRegexMaxCached = 1024;

/** The most that their sizes and lengths add up to, before one more. */
const howlRegexMaxCachedWeight = 1000000;

/**
 * It is emptied when it is full. A loop over one pattern finds it in `last`, without hashing.
 * @type {{ compiled: Map<string, HowlRegex>, weight: number, last: HowlRegex | null }}
 */
const howlRegexCache = { compiled: new Map(), weight: 0, last: null };

/**
 * @param {HowlString} pattern
 * @param {number} at
 */
function howlRegexOf(pattern, at) {
  const cache = howlRegexCache;
  const source = howlText(pattern);
  if (cache.last !== null && cache.last.source === source) return cache.last;
  let regex = cache.compiled.get(source);
  if (regex === undefined) {
    regex = new HowlRegex(pattern, at);
    if (cache.compiled.size === howlRegexMaxCached || cache.weight > howlRegexMaxCachedWeight) {
      cache.compiled.clear();
      cache.weight = 0;
    }
    cache.compiled.set(source, regex);
    cache.weight += regex.weight;
  }
  return (cache.last = regex);
}

/**
 * @param {HowlString} whole
 * @param {number} start A UTF-16 offset, as is `end`.
 * @param {number} end
 */
function howlRegexPiece(whole, start, end) {
  return typeof whole === "string" ? whole.slice(start, end) : howlStringOf(whole.text.slice(start, end));
}

/**
 * Lists a match and its groups, given the start and end of each.
 * @param {HowlString} text
 * @param {Int32Array} found
 */
function howlRegexGroups(text, found) {
  const groups = [];
  for (let slot = 0; slot < found.length; slot += 2) {
    groups.push(found[slot] < 0 ? null : howlRegexPiece(text, found[slot], found[slot + 1]));
  }
  return new HowlList(groups);
}

/**
 * @param {HowlString} pattern
 * @param {HowlString} text
 * @param {number} at
 */
export function howlRegexMatch(pattern, text, at) {
  return howlRegexOf(pattern, at).test.run(howlText(text), 0);
}

/**
 * @param {HowlString} pattern
 * @param {HowlString} text
 * @param {number} at
 */
export function howlRegexFind(pattern, text, at) {
  const search = howlRegexOf(pattern, at).groups;
  return search.run(howlText(text), 0) ? howlRegexGroups(text, search.found) : null;
}

/**
 * @param {HowlString} pattern
 * @param {HowlString} text
 * @param {boolean} groups
 * @param {number} at
 */
export function howlRegexScan(pattern, text, groups, at) {
  const regex = howlRegexOf(pattern, at);
  const search = groups ? regex.groups : regex.bounds;
  const native = howlText(text);
  const cuts = [];
  let cut = 0;
  for (let from = 0; from <= native.length && search.run(native, from); ) {
    const start = search.found[0];
    const end = search.found[1];
    // An empty match at the end of the match before it is skipped.
    if (end > cut || cuts.length === 0) {
      howlAdmitItems(cuts.length + 3, at);
      cuts.push(howlRegexPiece(text, cut, start));
      cuts.push(groups ? howlRegexGroups(text, search.found) : howlRegexPiece(text, start, end));
      cut = end;
    }
    from = start < end ? end : end + (Number(native.codePointAt(end)) > 0xffff ? 2 : 1);
  }
  cuts.push(howlRegexPiece(text, cut, native.length));
  return new HowlList(cuts);
}
