// A pattern as a tree, and the limits that keep it within reach of every host's engine.

/** @typedef {import("./regex_cursor.js").HowlRegexCursor} HowlRegexCursor */
/** @typedef {import("./regex_set.js").HowlRegexRange} HowlRegexRange */

/** @typedef {"\\A" | "\\z" | "^" | "$" | "\\b" | "\\B"} HowlRegexAssertion Here `^` and `$` are a line's. */

/** @typedef {{ min: number, max: number, greedy: boolean }} HowlRegexCount `max` may be Infinity. */

/**
 * A group that does not capture has the number 0.
 * @typedef {{ kind: "set", set: HowlRegexRange[] }
 *   | { kind: "assertion", assertion: HowlRegexAssertion }
 *   | { kind: "sequence" | "choice", parts: HowlRegexNode[] }
 *   | { kind: "group", number: number, body: HowlRegexNode }
 *   | { kind: "repeat", count: HowlRegexCount, body: HowlRegexNode }} HowlRegexForm
 */

/**
 * @typedef {object} HowlRegexNode
 * @property {HowlRegexForm} form
 * @property {number} size One for each range of a set, assertion, group, alternative and repeat, in every copy.
 * @property {number} depth The longest chain of groups and repeats from here down.
 * @property {number} copies The largest product of repeat counts from here down.
 * @property {boolean} advances Whether every match takes at least one code point.
 */

/** The most groups and repeats that may lie inside one another. It bounds all recursion on a tree. */
export const howlRegexMaxDepth = 250;

/** The largest size of a node, and the most code points in a pattern. */
export const howlRegexMaxSize = 200000;

/** The largest size times the number of capturing groups, which a matcher's memory grows with. */
export const howlRegexMaxGroupedSize = 2000000;

/** The most copies that counted repeats may make of anything, alone or nested. */
export const howlRegexMaxCopies = 1000;

export const howlRegexTooDeep = `the pattern nests groups and repeats more than ${howlRegexMaxDepth} deep`;

export const howlRegexTooLarge = `the pattern's size, with its repeats written out, is over ${howlRegexMaxSize}`;

export const howlRegexTooManyGroups = `the pattern's size times its groups is over ${howlRegexMaxGroupedSize}`;

/**
 * @param {HowlRegexForm} form
 * @returns {HowlRegexNode}
 */
export function howlRegexMeasure(form) {
  switch (form.kind) {
    case "set":
      return { form, size: Math.max(form.set.length, 1), depth: 0, copies: 1, advances: true };
    case "assertion":
      return { form, size: 1, depth: 0, copies: 1, advances: false };
    case "sequence":
    case "choice": {
      const { parts } = form;
      const chooses = form.kind === "choice";
      return {
        form,
        size: parts.reduce((size, part) => size + part.size, chooses ? parts.length : 0),
        depth: parts.reduce((depth, part) => Math.max(depth, part.depth), 0),
        copies: parts.reduce((copies, part) => Math.max(copies, part.copies), 1),
        advances: chooses ? parts.every((part) => part.advances) : parts.some((part) => part.advances),
      };
    }
    case "group":
      return { ...form.body, form, size: form.body.size + 1, depth: form.body.depth + 1 };
    case "repeat": {
      const { count, body } = form;
      const written = Math.max(count.max === Infinity ? count.min : count.max, 1);
      return {
        form,
        size: (body.size + 1) * written,
        depth: body.depth + 1,
        copies: count.max === 0 ? 1 : body.copies * written,
        advances: count.min > 0 && body.advances,
      };
    }
  }
}

/**
 * Refuses a node that is past the limits.
 * @param {HowlRegexNode} node
 * @param {HowlRegexCursor} cursor
 */
export function howlRegexAdmit(node, cursor) {
  if (node.depth > howlRegexMaxDepth) throw cursor.refusal(howlRegexTooDeep);
  if (node.size > howlRegexMaxSize) throw cursor.refusal(howlRegexTooLarge);
  return node;
}
