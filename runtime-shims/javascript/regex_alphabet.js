// Divides the code points into symbols: the runs whose members a program cannot tell apart.

import { howlRegexSpelled, howlRegexWordPairs } from "./regex_class.js";
import { howlRegexHas } from "./regex_set.js";

/** This and the next three are what an assertion can see on one side of a position. */
const howlRegexOther = 0;

const howlRegexEdge = 1;

const howlRegexNewline = 2;

const howlRegexWord = 3;

export class HowlRegexAlphabet {
  /** @param {import("./regex_program.js").HowlRegexInstruction[]} instructions */
  constructor(instructions) {
    const asserts = instructions.some((instruction) => instruction.kind === "assert");
    const word = howlRegexSpelled(howlRegexWordPairs, false, false);
    const sets = instructions.flatMap((instruction) => (instruction.kind === "take" ? instruction.set : []));
    const ranges = asserts ? [...sets, ...word, [0x0a, 0x0a]] : sets;
    /** The first code point of each symbol. The last symbol stands for either end of the text. */
    this.firsts = Int32Array.from(new Set([0, 0x110000, ...ranges.flatMap(([low, high]) => [low, high + 1])])).sort();
    this.edge = this.firsts.length - 1;
    this.ascii = Uint8Array.from({ length: 0x80 }, (_, code) => this.search(code));
    /** How each symbol looks to an assertion. Without assertions all look alike, which saves states. */
    this.sides = Uint8Array.from(this.firsts, (code, symbol) => {
      if (!asserts) return howlRegexOther;
      if (symbol === this.edge) return howlRegexEdge;
      if (code === 0x0a) return howlRegexNewline;
      return howlRegexHas(word, code) ? howlRegexWord : howlRegexOther;
    });
  }

  /** @param {number} code */
  search(code) {
    let low = 0;
    for (let high = this.edge; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (this.firsts[middle] <= code) low = middle;
      else high = middle;
    }
    return low;
  }

  /**
   * @param {string} text
   * @param {number} offset It may lie just outside the text.
   */
  symbolAt(text, offset) {
    if (offset < 0 || offset >= text.length) return this.edge;
    const unit = text.charCodeAt(offset);
    return unit < 0x80 ? this.ascii[unit] : this.search(Number(text.codePointAt(offset)));
  }
}

/**
 * @param {import("./regex_tree.js").HowlRegexAssertion} assertion
 * @param {number} before
 * @param {number} after
 */
export function howlRegexHolds(assertion, before, after) {
  switch (assertion) {
    case "\\A":
      return before === howlRegexEdge;
    case "\\z":
      return after === howlRegexEdge;
    case "^":
      return before === howlRegexEdge || before === howlRegexNewline;
    case "$":
      return after === howlRegexEdge || after === howlRegexNewline;
    case "\\b":
      return (before === howlRegexWord) !== (after === howlRegexWord);
    case "\\B":
      return (before === howlRegexWord) === (after === howlRegexWord);
  }
}
