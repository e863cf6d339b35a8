// A lazy DFA whose states are the thread lists of a Pike VM. Each step of the VM is worked out once
// and remembered, along with what it does to the threads' slots, so one pass also finds the groups.

import { howlRegexHolds } from "./regex_alphabet.js";
import { howlRegexHas } from "./regex_set.js";

/** @typedef {{ slot: number, earlier: HowlRegexSaves } | null} HowlRegexSaves */

/**
 * Which thread a later one comes from, and the slots that it saved on the way.
 * @typedef {{ source: number, saves: HowlRegexSaves }} HowlRegexOrigin
 */

/**
 * @typedef {object} HowlRegexMove
 * @property {number} row The state it leads to, or 0 if no thread is left.
 * @property {HowlRegexOrigin | null} match The match that ends before the symbol, if one does.
 * @property {HowlRegexOrigin[] | null} origins Those of the new threads, unless all slots stay as they are.
 * @property {boolean} idle Whether the search can now skip to the program's prefix.
 */

/**
 * The instruction of each thread, the most preferred first, and how the last symbol looked.
 * @typedef {{ threads: number[], before: number }} HowlRegexState
 */

/** When about this many numbers are remembered, all are forgotten. */
const howlRegexMaxRemembered = 1 << 19;

export class HowlRegexAutomaton {
  /** @type {HowlRegexState[]} */
  states = [];
  /** @type {Map<string, number>} */
  rows = new Map();
  /** @type {HowlRegexMove[]} */
  moves = [];
  /** The row that a search starts in, for each way the symbol before it can look; 0 if unknown. */
  starts = [0, 0, 0, 0];
  /**
   * At a state's row plus a symbol: 0 if unknown, the next row if there is nothing else to do, and
   * otherwise the complement of an index into `moves`. No state has row 0.
   */
  table = new Int32Array(0);
  remembered = 0;

  /**
   * @param {import("./regex_program.js").HowlRegexProgram} program
   * @param {import("./regex_alphabet.js").HowlRegexAlphabet} alphabet
   * @param {number} width How many slots to keep track of.
   */
  constructor(program, alphabet, width) {
    this.program = program;
    this.alphabet = alphabet;
    this.width = width;
    /** For each instruction, the last step that came to it. */
    this.visits = new Float64Array(program.instructions.length);
    this.steps = 0;
  }

  /** @param {number} before */
  start(before) {
    return (this.starts[before] ||= this.rowOf({ threads: [this.program.entry], before }));
  }

  /** @param {HowlRegexState} state */
  rowOf(state) {
    const key = `${state.before} ${state.threads}`;
    let row = this.rows.get(key);
    if (row === undefined) {
      const symbols = this.alphabet.firsts.length;
      row = this.states.push(state) * symbols;
      this.rows.set(key, row);
      this.remembered += symbols;
      if (row + symbols > this.table.length) {
        const table = new Int32Array(2 * (row + symbols));
        table.set(this.table);
        this.table = table;
      }
    }
    return row;
  }

  /**
   * Works out an unknown entry of the table, and gives it. Every row known before may now be void.
   * @param {number} row
   * @param {number} symbol
   */
  learn(row, symbol) {
    const state = this.states[row / this.alphabet.firsts.length - 1];
    if (this.remembered > howlRegexMaxRemembered) {
      this.forget();
      row = this.rowOf(state);
    }
    const { threads, origins, match } = this.step(state, symbol);
    const target = threads.length === 0 ? 0 : this.rowOf({ threads, before: this.alphabet.sides[symbol] });
    const still = this.width === 0 || origins.every(({ source, saves }, index) => source === index && saves === null);
    const idle = this.program.prefix !== "" && threads[0] === this.program.entry;
    const plain = target !== 0 && match === null && still && !idle;
    const entry = plain ? target : -this.moves.push({ row: target, match, origins: still ? null : origins, idle });
    this.table[row + symbol] = entry;
    return entry;
  }

  forget() {
    this.states = [];
    this.rows.clear();
    this.moves = [];
    this.starts.fill(0);
    this.table.fill(0);
    this.remembered = 0;
  }

  /**
   * Takes each thread, depth first, to the instructions that read the symbol. Only the first to come
   * to an instruction goes on, and a match drops all that it is preferred to.
   * @param {HowlRegexState} state
   * @param {number} symbol
   */
  step(state, symbol) {
    const code = this.alphabet.firsts[symbol];
    const after = this.alphabet.sides[symbol];
    const visit = ++this.steps;
    /** @type {Map<number, HowlRegexOrigin>} */
    const reached = new Map();
    /** @type {HowlRegexOrigin | null} */
    let match = null;
    /** @type {(HowlRegexOrigin & { index: number })[]} */
    const pending = state.threads.map((index, source) => ({ index, source, saves: null })).reverse();
    for (let path = pending.pop(); path !== undefined && match === null; path = pending.pop()) {
      const { index, source, saves } = path;
      if (this.visits[index] === visit) continue;
      this.visits[index] = visit;
      this.remembered++;
      const instruction = this.program.instructions[index];
      switch (instruction.kind) {
        case "take":
          if (!reached.has(instruction.next) && howlRegexHas(instruction.set, code)) {
            reached.set(instruction.next, path);
          }
          break;
        case "assert":
          if (howlRegexHolds(instruction.assertion, state.before, after)) {
            pending.push({ index: instruction.next, source, saves });
          }
          break;
        case "save": {
          const { slot, next } = instruction;
          pending.push({ index: next, source, saves: slot < this.width ? { slot, earlier: saves } : saves });
          break;
        }
        case "fork":
          pending.push({ index: instruction.other, source, saves }, { index: instruction.next, source, saves });
          break;
        case "accept":
          match = path;
      }
    }
    return { threads: [...reached.keys()], origins: [...reached.values()], match };
  }
}
