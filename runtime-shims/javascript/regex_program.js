// Compiles a pattern's tree into a graph of instructions, which threads walk in order of preference.

import { howlRegexMaxCodePoint } from "./regex_set.js";

/** @typedef {import("./regex_set.js").HowlRegexRange} HowlRegexRange */
/** @typedef {import("./regex_tree.js").HowlRegexNode} HowlRegexNode */

/**
 * `take` reads a code point of its set. `fork` prefers `next` to `other`. `save` puts the position
 * in a slot: 2n and 2n + 1 bound group n. Instructions refer to each other by index.
 * @typedef {{ kind: "take", set: HowlRegexRange[], next: number }
 *   | { kind: "assert", assertion: import("./regex_tree.js").HowlRegexAssertion, next: number }
 *   | { kind: "save", slot: number, next: number }
 *   | { kind: "fork", next: number, other: number }
 *   | { kind: "accept" }} HowlRegexInstruction
 */

/** A longer prefix finds matches no sooner, and can make `indexOf` slow. */
const howlRegexMaxPrefix = 16;

export class HowlRegexProgram {
  /** @type {HowlRegexInstruction[]} */
  instructions = [];

  /** @param {HowlRegexNode} root */
  constructor(root) {
    const start = this.capture(0, root, this.emit({ kind: "accept" }));
    const { anchored, prefix } = this.opening(start);
    /** Text that every match starts with, if a search has to look for the start. */
    this.prefix = anchored ? "" : prefix;
    /** Unless the pattern is anchored, the entry skips as few code points as it can. */
    this.entry = anchored ? start : this.loop(false, start, (again) => this.skip(again)).fork;
  }

  /** @param {HowlRegexInstruction} instruction */
  emit(instruction) {
    return this.instructions.push(instruction) - 1;
  }

  /**
   * Compiles a node that goes on to `next`, and gives its first instruction.
   * @param {HowlRegexNode} node
   * @param {number} next
   * @returns {number}
   */
  compile({ form }, next) {
    switch (form.kind) {
      case "set":
        return this.emit({ kind: "take", set: form.set, next });
      case "assertion":
        return this.emit({ kind: "assert", assertion: form.assertion, next });
      case "sequence":
        return form.parts.reduceRight((rest, part) => this.compile(part, rest), next);
      case "choice":
        return form.parts
          .map((part) => this.compile(part, next))
          .reduceRight((other, first) => this.emit(howlRegexFork(true, first, other)));
      case "group":
        return form.number === 0 ? this.compile(form.body, next) : this.capture(form.number, form.body, next);
      case "repeat":
        return this.repeat(form.count, form.body, next);
    }
  }

  /** @param {number} next */
  skip(next) {
    return this.emit({ kind: "take", set: [[0, howlRegexMaxCodePoint]], next });
  }

  /**
   * @param {number} number
   * @param {HowlRegexNode} body
   * @param {number} next
   */
  capture(number, body, next) {
    const close = this.emit({ kind: "save", slot: 2 * number + 1, next });
    return this.emit({ kind: "save", slot: 2 * number, next: this.compile(body, close) });
  }

  /**
   * A body, and after it a fork that goes round again or on to `next`.
   * @param {boolean} greedy
   * @param {number} next
   * @param {(again: number) => number} compileBody
   */
  loop(greedy, next, compileBody) {
    const fork = this.emit({ kind: "accept" });
    const body = compileBody(fork);
    this.instructions[fork] = howlRegexFork(greedy, body, next);
    return { fork, body };
  }

  /**
   * Where a loop can go round without advancing, its layout decides which match is preferred. This
   * is the layout of the other hosts: such an `x*` is `(?:x+)?`.
   * @param {import("./regex_tree.js").HowlRegexCount} count
   * @param {HowlRegexNode} body
   * @param {number} next
   */
  repeat({ min, max, greedy }, body, next) {
    let start = next;
    let required = min;
    if (max === Infinity) {
      const loop = this.loop(greedy, next, (again) => this.compile(body, again));
      if (min === 0) return body.advances ? loop.fork : this.emit(howlRegexFork(greedy, loop.body, next));
      start = loop.body;
      required--;
    } else {
      for (let copy = min; copy < max; copy++) {
        start = this.emit(howlRegexFork(greedy, this.compile(body, start), next));
      }
    }
    for (; required > 0; required--) start = this.compile(body, start);
    return start;
  }

  /**
   * What every path from `start` meets before its first fork.
   * @param {number} start
   */
  opening(start) {
    let prefix = "";
    for (let step = this.instructions[start]; step.kind !== "fork" && step.kind !== "accept"; ) {
      if (step.kind === "assert" && step.assertion === "\\A") return { anchored: prefix === "", prefix };
      if (step.kind === "take") {
        const [low, high] = step.set.length === 1 ? step.set[0] : [0, howlRegexMaxCodePoint];
        const surrogate = low >= 0xd800 && low <= 0xdfff;
        if (low !== high || surrogate || prefix.length >= howlRegexMaxPrefix) break;
        prefix += String.fromCodePoint(low);
      }
      step = this.instructions[step.next];
    }
    return { anchored: false, prefix };
  }
}

/**
 * @param {boolean} greedy
 * @param {number} more
 * @param {number} enough
 * @returns {HowlRegexInstruction}
 */
function howlRegexFork(greedy, more, enough) {
  return greedy ? { kind: "fork", next: more, other: enough } : { kind: "fork", next: enough, other: more };
}
