// Runs an automaton over a text, in time proportional to the text.

import { HowlRegexAutomaton } from "./regex_automaton.js";

export class HowlRegexSearch {
  /**
   * @param {import("./regex_program.js").HowlRegexProgram} program
   * @param {import("./regex_alphabet.js").HowlRegexAlphabet} alphabet
   * @param {number} width How many slots to fill: none, the two of the match, or its groups' too.
   */
  constructor(program, alphabet, width) {
    this.automaton = new HowlRegexAutomaton(program, alphabet, width);
    const mostThreads = 1 + program.instructions.filter((instruction) => instruction.kind === "take").length;
    /** The slots of each thread in turn. */
    this.slots = new Int32Array(mostThreads * width);
    this.spareSlots = new Int32Array(mostThreads * width);
    /** The slots of the latest match, as UTF-16 offsets; -1 for a group not taken. */
    this.found = new Int32Array(width);
  }

  /**
   * Looks for the first match that starts at or after an offset.
   * @param {string} text
   * @param {number} offset
   */
  run(text, offset) {
    const { automaton } = this;
    const { alphabet } = automaton;
    const { ascii } = alphabet;
    let matched = false;
    let idle = true;
    for (let row = 0; ; ) {
      if (idle) {
        const { prefix } = automaton.program;
        if (prefix !== "") offset = text.indexOf(prefix, offset);
        if (offset < 0) return false;
        for (let slot = 0; slot < automaton.width; slot++) this.slots[slot] = -1;
        row = automaton.start(alphabet.sides[alphabet.symbolAt(text, offset - 1)]);
        idle = false;
      }

      // Most of a search is spent here, on ASCII that changes nothing but the state.
      const { table } = automaton;
      for (; offset < text.length; offset++) {
        const unit = text.charCodeAt(offset);
        const next = unit < 0x80 ? table[row + ascii[unit]] : 0;
        if (next <= 0) break;
        row = next;
      }

      const symbol = alphabet.symbolAt(text, offset);
      row = table[row + symbol] || automaton.learn(row, symbol);
      if (row < 0) {
        const move = automaton.moves[~row];
        if (move.match !== null) {
          if (automaton.width === 0) return true;
          this.copySlots(move.match, offset, this.found, 0);
          matched = true;
        }
        if (move.row === 0) return matched;
        if (move.origins !== null) this.moveSlots(move.origins, offset);
        ({ row, idle } = move);
      }
      offset += (text.charCodeAt(offset) & 0xfc00) === 0xd800 ? 2 : 1;
    }
  }

  /**
   * @param {import("./regex_automaton.js").HowlRegexOrigin[]} origins
   * @param {number} offset
   */
  moveSlots(origins, offset) {
    const moved = this.spareSlots;
    for (let thread = 0; thread < origins.length; thread++) this.copySlots(origins[thread], offset, moved, thread);
    this.spareSlots = this.slots;
    this.slots = moved;
  }

  /**
   * @param {import("./regex_automaton.js").HowlRegexOrigin} origin
   * @param {number} offset
   * @param {Int32Array} target
   * @param {number} thread
   */
  copySlots(origin, offset, target, thread) {
    const { width } = this.automaton;
    const { slots } = this;
    const from = origin.source * width;
    const to = thread * width;
    for (let slot = 0; slot < width; slot++) target[to + slot] = slots[from + slot];
    for (let save = origin.saves; save !== null; save = save.earlier) target[to + save.slot] = offset;
  }
}
