// A position in a pattern's code points, and errors that point at it.

import { HowlError } from "./errors.js";
import { howlRegexMaxCodePoint } from "./regex_set.js";

/** The most code points of a pattern that an error quotes. */
const howlRegexMaxExcerpt = 24;

export class HowlRegexCursor {
  /**
   * @param {string} pattern
   * @param {number} at
   */
  constructor(pattern, at) {
    this.text = [...pattern];
    this.position = 0;
    /** Where the last `:]` starts, so that many a `[:` does not each search for one in vain. */
    this.lastNameEnd = [...pattern.slice(0, Math.max(pattern.lastIndexOf(":]"), 0))].length;
    this.at = at;
  }

  /**
   * A code point, or "" past the end.
   * @param {number} ahead
   */
  peek(ahead) {
    return this.text[this.position + ahead] ?? "";
  }

  take() {
    return this.position < this.text.length ? this.text[this.position++] : "";
  }

  /**
   * Moves past `expected`, which is ASCII, if it comes next.
   * @param {string} expected
   */
  eat(expected) {
    for (let ahead = 0; ahead < expected.length; ahead++) {
      if (this.peek(ahead) !== expected[ahead]) return false;
    }
    this.position += expected.length;
    return true;
  }

  /**
   * Reads up to `limit` digits. Their value stops growing once it is past every code point.
   * @param {number} radix
   * @param {number} limit
   */
  digits(radix, limit) {
    let value = 0;
    let count = 0;
    for (; count < limit && !Number.isNaN(parseInt(this.peek(0), radix)); count++) {
      value = Math.min(value * radix + parseInt(this.take(), radix), howlRegexMaxCodePoint + 1);
    }
    return { value, count };
  }

  /**
   * An error about the text from `start` up to the cursor.
   * @param {string} problem
   * @param {number} start
   */
  fault(problem, start) {
    const end = Math.min(this.position, start + howlRegexMaxExcerpt);
    const excerpt = this.text.slice(start, end).join("") + (end < this.position ? "..." : "");
    return this.refusal(`${problem} \`${excerpt}\` at character ${start + 1} of the pattern`);
  }

  /** @param {string} message */
  refusal(message) {
    return new HowlError("INVALID_REGEX", message, this.at);
  }
}
