// Sets of code points for regular expressions, with complement and case folding.

import { howlFoldRuns } from "./case_table.js";

/**
 * The first and the last of some consecutive code points.
 * @typedef {[number, number]} HowlRegexRange
 */

export const howlRegexMaxCodePoint = 0x10ffff;

/**
 * Ranges that ascend and neither overlap nor touch. Folding comes before negation, so that
 * `(?i)[^a]` leaves out `A` too.
 * @param {HowlRegexRange[]} ranges
 * @param {boolean} fold
 * @param {boolean} negated
 */
export function howlRegexSetOf(ranges, fold, negated) {
  let set = howlRegexMerge(ranges);
  if (fold) set = howlRegexWithImages(howlRegexWithImages(set, false), true);
  return negated ? howlRegexComplement(set) : set;
}

/**
 * @param {HowlRegexRange[]} set
 * @param {number} code
 */
export function howlRegexHas(set, code) {
  return set.some((range) => range[0] <= code && code <= range[1]);
}

/** @param {HowlRegexRange[]} ranges */
function howlRegexMerge(ranges) {
  /** @type {HowlRegexRange[]} */
  const set = [];
  for (const [low, high] of ranges.sort((left, right) => left[0] - right[0])) {
    const last = set.at(-1);
    if (last !== undefined && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else set.push([low, high]);
  }
  return set;
}

/** @param {HowlRegexRange[]} set */
function howlRegexComplement(set) {
  /** @type {HowlRegexRange[]} */
  const gaps = [];
  let next = 0;
  for (const [low, high] of set) {
    if (next < low) gaps.push([next, low - 1]);
    next = high + 1;
  }
  if (next <= howlRegexMaxCodePoint) gaps.push([next, howlRegexMaxCodePoint]);
  return gaps;
}

/**
 * Adds what the members fold to or, backwards, whatever folds to them.
 * @param {HowlRegexRange[]} set
 * @param {boolean} backwards
 */
function howlRegexWithImages(set, backwards) {
  const ranges = [...set];
  for (const run of howlFoldRuns) {
    const shift = backwards ? run[3] : 0;
    const first = run[0] + shift;
    const last = run[1] + shift;
    const delta = backwards ? -run[3] : run[3];
    for (const [low, high] of set) {
      for (let code = Math.max(low, first); code <= Math.min(high, last); code++) {
        const image = code + delta;
        if ((image < low || image > high) && (code - first) % run[2] === 0) ranges.push([image, image]);
      }
    }
  }
  return howlRegexMerge(ranges);
}
