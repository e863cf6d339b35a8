// The queue of turns: a binary heap, ordered by the time at which each is ready and then by arrival.

/**
 * @typedef {object} HowlTurn
 * @property {number} ready A sleeper's time is still to come.
 * @property {number} number
 * @property {() => void} begin
 */

export class HowlQueue {
  /** @type {HowlTurn[]} */
  turns = [];
  count = 0;

  /** When the first turn is ready, or Infinity. */
  earliest() {
    return this.turns.length === 0 ? Infinity : this.turns[0].ready;
  }

  /**
   * @param {number} ready
   * @param {() => void} begin
   */
  add(ready, begin) {
    const { turns } = this;
    let index = turns.length;
    // Being the latest to arrive, it loses every tie.
    for (let parent; index > 0 && ready < turns[(parent = (index - 1) >> 1)].ready; index = parent) {
      turns[index] = turns[parent];
    }
    turns[index] = { ready, number: this.count++, begin };
  }

  /** Removes the first turn, of which there must be one. */
  take() {
    const { turns } = this;
    const [first, last] = [turns[0], turns[turns.length - 1]];
    let index = 0;
    for (let child; (child = 2 * index + 1) < turns.length - 1; index = child) {
      if (howlPrecedes(turns[child + 1], turns[child])) child++;
      if (!howlPrecedes(turns[child], last)) break;
      turns[index] = turns[child];
    }
    turns[index] = last;
    turns.pop();
    return first;
  }
}

/**
 * @param {HowlTurn} left
 * @param {HowlTurn} right
 */
function howlPrecedes(left, right) {
  return left.ready === right.ready ? left.number < right.number : left.ready < right.ready;
}
