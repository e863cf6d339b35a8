// Reading strict JSON (RFC 8259). The native parser cannot tell 1 from 1.0, and rounds large ints.

import { howlExactInt } from "./conversions.js";
import { HowlError } from "./errors.js";
import { howlExcerpt } from "./json_encode.js";
import { howlAdmitEntries, howlAdmitItems, howlAdmitNesting } from "./limits.js";
import { howlOccurrences } from "./search.js";
import { howlCountCodePoints, howlStringOf, howlText } from "./string.js";
import { HowlDict, HowlFloat, HowlList } from "./value.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @param {import("./string.js").HowlString} text
 * @param {number} at
 */
export function howlJsonParse(text, at) {
  const whole = howlText(text);
  const parser = new HowlJsonParser(whole.startsWith("\ufeff") ? whole.slice(1) : whole, at);
  const value = parser.value(0);
  if (parser.nextToken() >= 0) throw parser.expected("the end of the text");
  return value;
}

class HowlJsonParser {
  /**
   * @param {string} text
   * @param {number} at
   */
  constructor(text, at) {
    this.text = text;
    this.offset = 0;
    this.at = at;
    /** Whether the last string that was read may hold a code point above U+FFFF. */
    this.wide = false;
  }

  /** The next UTF-16 unit, or -1 at the end. */
  peek() {
    return this.offset < this.text.length ? this.text.charCodeAt(this.offset) : -1;
  }

  /** @param {string} character */
  take(character) {
    if (this.peek() !== character.charCodeAt(0)) return false;
    this.offset++;
    return true;
  }

  /** Skips white space, and gives the unit after it. */
  nextToken() {
    for (; ; this.offset++) {
      const unit = this.peek();
      if (unit !== 0x20 && unit !== 0x0a && unit !== 0x09 && unit !== 0x0d) return unit;
    }
  }

  /** @param {string} character */
  takeToken(character) {
    this.nextToken();
    return this.take(character);
  }

  /**
   * @param {number} depth
   * @returns {HowlValue}
   */
  value(depth) {
    const unit = this.nextToken();
    if (unit === 0x2d || (unit >= 0x30 && unit <= 0x39)) return this.number();
    if (this.take('"')) {
      const text = this.string();
      return this.wide ? howlStringOf(text) : text;
    }
    if (this.take("[")) return this.array(depth);
    if (this.take("{")) return this.object(depth);
    if (this.takeWord("true")) return true;
    if (this.takeWord("false")) return false;
    if (this.takeWord("null")) return null;
    throw this.expected("a value");
  }

  /** @param {string} word */
  takeWord(word) {
    if (this.peek() !== word.charCodeAt(0) || !this.text.startsWith(word, this.offset)) return false;
    this.offset += word.length;
    return true;
  }

  /**
   * Whether a comma comes next, rather than the closing bracket.
   * @param {string} closing
   */
  continues(closing) {
    if (this.takeToken(",")) return true;
    if (this.take(closing)) return false;
    throw this.expected(`"," or "${closing}"`);
  }

  /** @param {number} depth */
  array(depth) {
    howlAdmitNesting(depth, this.at);
    const items = [];
    for (let more = !this.takeToken("]"); more; more = this.continues("]")) {
      howlAdmitItems(items.length + 1, this.at);
      items.push(this.value(depth + 1));
    }
    return new HowlList(items);
  }

  /** @param {number} depth */
  object(depth) {
    howlAdmitNesting(depth, this.at);
    const entries = new Map();
    for (let more = !this.takeToken("}"), members = 1; more; more = this.continues("}"), members++) {
      howlAdmitEntries(members, this.at);
      if (!this.takeToken('"')) throw this.expected("a string key");
      const key = this.string();
      if (!this.takeToken(":")) throw this.expected('":"');
      entries.set(key, this.value(depth + 1));
    }
    return new HowlDict(entries);
  }

  number() {
    const start = this.offset;
    const negative = this.take("-");
    const magnitude = this.take("0") ? 0 : this.digits();
    const integerEnd = this.offset;
    if (this.take(".")) this.digits();
    if (this.take("e") || this.take("E")) {
      if (!this.take("+")) this.take("-");
      this.digits();
    }
    const whole = this.offset === integerEnd;
    if (whole && magnitude < 1e15) return negative ? 0 - magnitude : magnitude;
    const token = this.text.slice(start, this.offset);
    const nearest = Number(token);
    if (!Number.isFinite(nearest)) throw this.fail(start, "number is too large");
    return (whole ? howlExactInt(token) : null) ?? new HowlFloat(nearest);
  }

  /** Reads one or more digits. Their value is exact if there are at most 15. */
  digits() {
    const start = this.offset;
    let value = 0;
    for (let unit; (unit = this.peek()) >= 0x30 && unit <= 0x39; this.offset++) value = value * 10 + (unit - 0x30);
    if (this.offset === start) throw this.expected("a digit");
    return value;
  }

  /**
   * Reads what follows an opening quote, as native text.
   * @returns {string}
   */
  string() {
    const { text, offset: start } = this;
    let bits = 0;
    for (let escaped = false; ; escaped = true) {
      let end = this.offset;
      for (let unit; (unit = text.charCodeAt(end)) >= 0x20 && unit !== 0x22 && unit !== 0x5c; end++) bits |= unit;
      this.offset = end;
      if (this.take('"')) {
        this.wide = escaped || bits >= 0xd800;
        if (!escaped) return text.slice(start, end);
        return JSON.parse(text.slice(start - 1, this.offset)).replace(/\p{Surrogate}/gu, "\ufffd");
      }
      if (!this.take("\\")) throw this.expected("a closing quote");
      this.escape();
    }
  }

  /** Checks what follows a backslash. */
  escape() {
    if (this.take("u")) {
      for (let count = 0; count < 4; count++) this.skipOneOf("0123456789abcdefABCDEF", "a hex digit");
    } else {
      this.skipOneOf('"\\/bfnrt', "an escape");
    }
  }

  /**
   * @param {string} characters
   * @param {string} what
   */
  skipOneOf(characters, what) {
    if (this.peek() < 0 || !characters.includes(this.text[this.offset])) throw this.expected(what);
    this.offset++;
  }

  /** @param {string} what */
  expected(what) {
    const code = this.text.codePointAt(this.offset);
    const found = code === undefined ? "the end of the text" : howlExcerpt(String.fromCodePoint(code));
    return this.fail(this.offset, `expected ${what}, got ${found}`);
  }

  /**
   * @param {number} offset
   * @param {string} reason
   */
  fail(offset, reason) {
    const before = this.text.slice(0, offset);
    const line = howlOccurrences(before, "\n") + 1;
    const column = howlCountCodePoints(before, before.lastIndexOf("\n") + 1, offset) + 1;
    return new HowlError("CONVERSION_ERROR", `invalid JSON at line ${line}, column ${column}: ${reason}`, this.at);
  }
}
