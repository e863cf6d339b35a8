// Reads the structure of a pattern: alternatives, groups, flags and repeats.

import { HowlError } from "./errors.js";
import { howlRegexBracketClass, howlRegexCodePoint, howlRegexPerlClass } from "./regex_class.js";
import { HowlRegexCursor } from "./regex_cursor.js";
import { howlRegexSetOf } from "./regex_set.js";
import {
  howlRegexAdmit,
  howlRegexMaxCopies,
  howlRegexMaxDepth,
  howlRegexMaxGroupedSize,
  howlRegexMaxSize,
  howlRegexMeasure,
  howlRegexTooDeep,
  howlRegexTooLarge,
  howlRegexTooManyGroups,
} from "./regex_tree.js";
import { howlText } from "./string.js";

/** @typedef {import("./regex_tree.js").HowlRegexCount} HowlRegexCount */
/** @typedef {import("./regex_tree.js").HowlRegexForm} HowlRegexForm */
/** @typedef {import("./regex_tree.js").HowlRegexNode} HowlRegexNode */

/**
 * The tree of a pattern and the number of its capturing groups. Raises INVALID_REGEX.
 * @param {import("./string.js").HowlString} pattern
 * @param {number} at
 */
export function howlRegexParse(pattern, at) {
  if (pattern.length > howlRegexMaxSize) throw new HowlError("INVALID_REGEX", howlRegexTooLarge, at);
  const parser = new HowlRegexParser(howlText(pattern), at);
  const root = parser.choice();
  if (parser.eat(")")) throw parser.fault("unmatched", parser.position - 1);
  if (root.size * parser.groups > howlRegexMaxGroupedSize) throw parser.refusal(howlRegexTooManyGroups);
  return { root, groups: parser.groups };
}

class HowlRegexParser extends HowlRegexCursor {
  flags = { i: false, m: false, s: false, U: false };
  groups = 0;
  openGroups = 0;

  /** @param {HowlRegexForm} form */
  node(form) {
    return howlRegexAdmit(howlRegexMeasure(form), this);
  }

  /** @returns {HowlRegexNode} */
  choice() {
    const parts = [this.sequence()];
    while (this.eat("|")) parts.push(this.sequence());
    return parts.length === 1 ? parts[0] : this.node({ kind: "choice", parts });
  }

  sequence() {
    /** @type {HowlRegexNode[]} */
    const parts = [];
    let afterRepeat = false;
    while (!["", "|", ")"].includes(this.peek(0))) {
      const start = this.position;
      const count = this.count();
      if (count !== null) {
        if (afterRepeat) throw this.fault("a repeat cannot be followed by", start);
        parts.push(this.repeat(count, parts.pop(), start));
      } else if (this.eat("\\Q")) {
        while (!this.eat("\\E") && this.peek(0) !== "") {
          parts.push(this.node(this.literal(Number(this.take().codePointAt(0)))));
        }
      } else {
        const part = this.eat("(") ? this.group(start) : this.node(this.atom());
        if (part !== null) parts.push(part);
      }
      afterRepeat = count !== null;
    }
    return this.node({ kind: "sequence", parts });
  }

  /**
   * Reads a repeat operator, if one comes next. A `{` that starts none is plain text.
   * @returns {HowlRegexCount | null}
   */
  count() {
    const start = this.position;
    const bounds = this.bounds();
    if (bounds !== null) return { ...bounds, greedy: this.eat("?") === this.flags.U };
    this.position = start;
    return null;
  }

  bounds() {
    if (this.eat("*")) return { min: 0, max: Infinity };
    if (this.eat("+")) return { min: 1, max: Infinity };
    if (this.eat("?")) return { min: 0, max: 1 };
    const min = this.eat("{") ? this.number() : null;
    if (min === null) return null;
    if (this.eat(",}")) return { min, max: Infinity };
    const max = this.eat(",") ? this.number() : min;
    return max !== null && this.eat("}") ? { min, max } : null;
  }

  number() {
    if (this.eat("0")) return 0;
    const { value, count } = this.digits(10, Infinity);
    return count > 0 ? value : null;
  }

  /**
   * @param {HowlRegexCount} count
   * @param {HowlRegexNode | undefined} body
   * @param {number} start
   */
  repeat(count, body, start) {
    if (body === undefined) throw this.fault("nothing to repeat before", start);
    if (count.max < count.min) throw this.fault("backward repeat count", start);
    const repeat = howlRegexMeasure({ kind: "repeat", count, body });
    if (repeat.copies > howlRegexMaxCopies) throw this.fault("more than 1000 copies from", start);
    return howlRegexAdmit(repeat, this);
  }

  /**
   * @param {number} code
   * @returns {HowlRegexForm}
   */
  literal(code) {
    return { kind: "set", set: howlRegexSetOf([[code, code]], this.flags.i, false) };
  }

  /** @returns {HowlRegexForm} */
  atom() {
    const { position: start, flags } = this;
    if (this.eat("[")) return { kind: "set", set: howlRegexBracketClass(this, start, flags.i) };
    if (this.eat(".")) return { kind: "set", set: howlRegexSetOf(flags.s ? [] : [[0x0a, 0x0a]], false, true) };
    if (this.eat("^")) return { kind: "assertion", assertion: flags.m ? "^" : "\\A" };
    if (this.eat("$")) return { kind: "assertion", assertion: flags.m ? "$" : "\\z" };
    for (const assertion of /** @type {const} */ (["\\A", "\\z", "\\b", "\\B"])) {
      if (this.eat(assertion)) return { kind: "assertion", assertion };
    }
    const set = howlRegexPerlClass(this, flags.i);
    return set === null ? this.literal(howlRegexCodePoint(this)) : { kind: "set", set };
  }

  /**
   * Reads a group whose `(` at `start` has been read. Gives null for one like `(?i)`, whose flags
   * hold to the end of the enclosing group.
   * @param {number} start
   */
  group(start) {
    const outerFlags = { ...this.flags };
    if (["?=", "?!", "?<=", "?<!"].some((opening) => this.eat(opening))) {
      throw this.fault("unsupported look-around", start);
    }
    let captures = true;
    if (this.eat("?P<") || this.eat("?<")) {
      this.groupName(start);
    } else if (this.eat("?")) {
      captures = false;
      if (this.changeFlags(start) === ")") return null;
    }
    const number = captures ? ++this.groups : 0;

    if (++this.openGroups > howlRegexMaxDepth) throw this.refusal(howlRegexTooDeep);
    const body = this.choice();
    if (!this.eat(")")) throw this.fault("unclosed group", start);
    this.openGroups--;
    this.flags = outerFlags;
    return this.node({ kind: "group", number, body });
  }

  /**
   * Groups are only ever known by number, so a name is checked and forgotten.
   * @param {number} start
   */
  groupName(start) {
    const first = this.position;
    while (/\w/.test(this.peek(0))) this.position++;
    if (this.take() !== ">" || this.position === first + 1) throw this.fault("invalid group name", start);
  }

  /**
   * Reads flags like `im-s`, and gives the `:` or `)` that ends them.
   * @param {number} start
   */
  changeFlags(start) {
    for (let setting = true; ; ) {
      const letter = this.take();
      if (letter === ":" || letter === ")") return letter;
      if (letter === "i" || letter === "m" || letter === "s" || letter === "U") this.flags[letter] = setting;
      else if (letter === "-" && setting && !/[:)]/.test(this.peek(0))) setting = false;
      else throw this.fault("invalid flags", start);
    }
  }
}
